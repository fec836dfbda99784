"""The writer's text, from the workspace's ids to one model's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foreword.learning.index import Index
from foreword.learning.token_table import TokenTable
from foreword.model.ids import NO_IDS, Counts, Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.workspace.active_block import ActiveBlock
from foreword.workspace.user_corpus import Surroundings

RAREST = 2e-6  # a rarer word's topical boost would swamp the others'


class MappedIndex:
    """The index is too large to copy, so ids are translated on their way in and out."""

    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self.index = index
        self.to_vocabulary = vocabulary.ids_of(index.words, grow=True)
        # The spare last place is for words that join the vocabulary later.
        self._from_vocabulary = np.full(len(vocabulary) + 1, -1, np.int32)
        self._from_vocabulary[self.to_vocabulary] = np.arange(len(index.words))

    def from_vocabulary(self, ids: ModelIds) -> list[int]:
        return self._from_vocabulary.take(ids, mode="clip").tolist()


@dataclass(frozen=True)
class Elsewhere:
    """The writer's text beyond the neighbourhood of the cursor."""

    files: MappedIndex | None
    open_text: ModelIds
    counts: Counts
    boosts: Distribution  # for the model's words: their count over their usual frequency
    total: float


class MappedText(NamedTuple):
    above: ModelIds
    below: ModelIds
    elsewhere: Elsewhere


class IdMapper:
    """Words that the model lacks join the vocabulary's overlay."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words: TokenTable | None = None
        self._table = NO_IDS
        self._files: MappedIndex | None = None

    def at(self, place: ActiveBlock) -> MappedText:
        around = place.surroundings
        assert around
        return place.keep(self, lambda: self._translate(around))

    def _translate(self, around: Surroundings) -> MappedText:
        files = self._files_for(around.index)
        table = self._table_for(around.words)
        counts = np.zeros(len(self._vocabulary), np.float32)
        counts[table[: len(around.counts)]] = around.counts
        if files:
            counts[files.to_vocabulary] += files.index.counts
        frequencies = self._vocabulary.lexicon.frequencies
        boosts = counts[: len(frequencies)] / np.maximum(frequencies, RAREST)
        open_text = table.take(around.other_buffers)
        elsewhere = Elsewhere(files, open_text, counts, boosts, float(counts.sum()))
        return MappedText(table.take(around.above), table.take(around.below), elsewhere)

    def _files_for(self, index: Index | None) -> MappedIndex | None:
        if not (self._files and self._files.index is index):
            self._files = MappedIndex(index, self._vocabulary) if index else None
        return self._files

    def _table_for(self, words: TokenTable) -> ModelIds:
        if words is not self._words:
            self._words, self._table = words, NO_IDS
        if new := words.tokens[len(self._table) :]:
            self._table = np.append(self._table, self._vocabulary.ids_of(new, grow=True))
        return self._table
