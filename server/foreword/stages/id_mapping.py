"""Mapping the writer's text into one model's ids.

The open documents and the index of files number their tokens without regard to any model. A stage
needs them in its own model's numbering.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foreword.learning.index import Index
from foreword.learning.token_table import TokenTable
from foreword.model.ids import NO_IDS, Counts, Distribution, ModelIds, appended
from foreword.model.vocabulary import Vocabulary
from foreword.workspace.active_block import ActiveBlock, BlockMemo
from foreword.workspace.user_corpus import Surroundings

LEAST_FREQUENCY = 2e-6  # a rarer word counts as this common, or its boost would swamp the others'


class MappedIndex:
    """The index of files, which is too large to copy, with tables for mapping ids in and out."""

    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self.index = index
        self.to_vocabulary = vocabulary.ids_of(index.words, grow=True)
        # The spare last entry is for words that join the vocabulary later.
        self._from_vocabulary = np.full(len(vocabulary) + 1, -1, np.int32)
        self._from_vocabulary[self.to_vocabulary] = np.arange(len(index.words))

    def from_vocabulary(self, ids: ModelIds) -> list[int]:
        """Return the index's ids for these tokens, with -1 for any that it lacks."""
        return self._from_vocabulary.take(ids, mode="clip").tolist()


@dataclass(frozen=True)
class Elsewhere:
    """The writer's other documents and files, and the word counts of all the writer's text."""

    files: MappedIndex | None
    open_text: ModelIds  # the other open documents, end to end
    counts: Counts
    boosts: Distribution  # for each of the model's words, its count over its usual frequency
    total: float  # of the counts


class MappedText(NamedTuple):
    """The text around the active block, in a model's ids."""

    above: ModelIds
    below: ModelIds
    elsewhere: Elsewhere


class IdMapper:
    """Maps the writer's text for one model, adding the words that it lacks to its vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._table: TokenTable | None = None
        self._to_vocabulary: ModelIds = NO_IDS  # for each of that table's ids
        self._files: MappedIndex | None = None
        self._mapped: BlockMemo[MappedText] = BlockMemo()

    def text_around(self, block: ActiveBlock) -> MappedText:
        """Return the text around a block. Learning must be on."""
        surroundings = block.surroundings
        assert surroundings
        return self._mapped.get(block, lambda: self._map(surroundings))

    def _map(self, surroundings: Surroundings) -> MappedText:
        files = self._mapped_index(surroundings.index)
        to_vocabulary = self._mapping_for(surroundings.table)
        counts = np.zeros(len(self._vocabulary), np.float32)
        counts[to_vocabulary[: len(surroundings.counts)]] = surroundings.counts
        if files:
            counts[files.to_vocabulary] += files.index.counts
        frequencies = self._vocabulary.lexicon.frequencies
        boosts = counts[: len(frequencies)] / np.maximum(frequencies, LEAST_FREQUENCY)
        open_text = to_vocabulary.take(surroundings.other_buffers)
        return MappedText(
            above=to_vocabulary.take(surroundings.above),
            below=to_vocabulary.take(surroundings.below),
            elsewhere=Elsewhere(files, open_text, counts, boosts, float(counts.sum())),
        )

    def _mapped_index(self, index: Index | None) -> MappedIndex | None:
        if not (self._files and self._files.index is index):
            self._files = MappedIndex(index, self._vocabulary) if index else None
        return self._files

    def _mapping_for(self, table: TokenTable) -> ModelIds:
        if table is not self._table:
            self._table, self._to_vocabulary = table, NO_IDS
        if new := table.tokens[len(self._to_vocabulary) :]:
            new_ids = self._vocabulary.ids_of(new, grow=True)
            self._to_vocabulary = appended(self._to_vocabulary, new_ids)
        return self._to_vocabulary
