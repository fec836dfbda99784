"""The opinions that the writer's text offers on the next token, and the evidence for each.

The tables are one expert. The document and the writer's other text each add several: what
followed the last token, the last two, and longer matches; and their words regardless of order,
both plain and as a topic that reshapes the tables (after Kneser, Peters and Klakow, 1997).
"""

from dataclasses import dataclass
from math import log, log1p
from typing import NamedTuple

import numpy as np

from foreword.personal.index import SAMPLE_SIZE, Index
from foreword.stage import Context, Distribution
from foreword.vocabulary import FIRST_WORD, NO_IDS, START_ID, UNKNOWN_ID, Ids, Vocabulary

_LONGEST_MATCH = 10
_LONGER_MATCH_GAIN = 3.0  # for each further token matched
_RECENT, _TOPIC = 250, 3000  # tokens
_HALF_WEIGHT_DISTANCE = 500
_RAREST = 2e-6  # a rarer word's topical boost would swamp the others'

_RECENCY = np.exp(np.arange(-_RECENT, 0) / (_RECENT / 4), dtype=np.float32)


class Expert(NamedTuple):
    """A distribution: `weights / total` over `ids`, which may repeat, or over all ids if None."""

    ids: Ids | None
    weights: Distribution
    total: float

    def probability(self, token: int) -> float:
        if not self.total:
            return 0.0
        if self.ids is None:
            return float(self.weights[token]) / self.total if token < len(self.weights) else 0.0
        return float(self.weights[self.ids == token].sum()) / self.total

    def add_to(self, mixture: Distribution, share: float) -> None:
        if self.total:
            scaled = self.weights * np.float32(share / self.total)
            if self.ids is None:
                mixture[: len(scaled)] += scaled
            else:
                np.add.at(mixture, self.ids, scaled)


class TranslatedIndex:
    """The index, with the ways between its ids and a vocabulary's."""

    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self.index = index
        self.to_vocabulary = vocabulary.ids_of(index.words, grow=True)
        # The spare last place is for words that join the vocabulary later.
        self._from_vocabulary = np.full(len(vocabulary) + 1, -1, np.int32)
        self._from_vocabulary[self.to_vocabulary] = np.arange(len(index.words))

    def from_vocabulary(self, ids: Ids) -> list[int]:
        return self._from_vocabulary.take(ids, mode="clip").tolist()


@dataclass(frozen=True)
class Elsewhere:
    """The writer's text beyond the neighbourhood of the cursor."""

    files: TranslatedIndex | None
    open_text: Ids
    counts: Distribution
    boosts: Distribution  # for the model's words: their count over their usual frequency
    total: float

    @classmethod
    def of(
        cls,
        files: TranslatedIndex | None,
        open_text: Ids,
        counts: Distribution,
        vocabulary: Vocabulary,
    ) -> "Elsewhere":
        frequencies = vocabulary.lexicon.frequencies
        boosts = counts[: len(frequencies)] / np.maximum(frequencies, _RAREST)
        return cls(files, open_text, counts, boosts, float(counts.sum()))


def consult(
    context: Context,
    tables: Distribution,
    near: Ids,
    cursor: int,
    elsewhere: Elsewhere,
    vocabulary: Vocabulary,
) -> tuple[list[Expert], list[float]]:
    """The experts, and the features by which to weigh them. `cursor` is a place in `near`."""
    history = near[max(cursor - _LONGEST_MATCH, 0) : cursor]
    topics = _topics(tables, near, cursor, elsewhere, vocabulary)
    here, here_length = _document_matches(near, cursor, history)
    there, there_length = _other_matches(elsewhere, history)
    features = [
        log(float(tables.max())),
        log(float(tables[UNKNOWN_ID]) + 1e-6),
        float(tables[:FIRST_WORD].sum()),
        log(float(vocabulary.lexicon.frequencies[vocabulary.stand_ins[history[-1]]]) + 1e-7),
        float(history[-1] >= vocabulary.model_size),
        float(history[-1] < FIRST_WORD),
        float(history[-1] == START_ID),
        float(context.opens_sentence),
        context.unknown_share,
        log(len(near)),
        log1p(elsewhere.total),
        log1p(here_length),
        log1p(there_length),
        *(log1p(expert.total) for expert in topics[:2]),
        log1p(topics[3].total / (elsewhere.total + 1)),
    ]
    for expert in (*here, *there):
        features += _evidence(expert, tables)
    return [Expert(None, tables, 1.0), *topics, *here, *there], features


def _topics(
    tables: Distribution, near: Ids, cursor: int, elsewhere: Elsewhere, vocabulary: Vocabulary
) -> list[Expert]:
    frequencies = vocabulary.lexicon.frequencies
    start = max(cursor - _TOPIC, 0)
    words = near[start : cursor + _TOPIC // 3]
    stand_ins = vocabulary.stand_ins.take(words)
    fit = tables.take(stand_ins) / np.maximum(frequencies.take(stand_ins), _RAREST)
    recent = slice(max(cursor - start - _RECENT, 0), cursor - start)
    nearness = _nearness(np.arange(start, start + len(words), dtype=np.int32), cursor)

    topical = np.empty(len(elsewhere.counts), np.float32)
    size = vocabulary.model_size
    np.multiply(tables[:size], elsewhere.boosts, out=topical[:size])
    unknown_fit = tables[UNKNOWN_ID] / max(frequencies[UNKNOWN_ID], np.float32(_RAREST))
    np.multiply(elsewhere.counts[size:], unknown_fit, out=topical[size:])
    return [
        _expert(words[recent], fit[recent] * _RECENCY[recent.start - recent.stop :]),
        _expert(words, fit * nearness),
        _expert(words, nearness),
        _expert(None, topical),
        Expert(None, elsewhere.counts, elsewhere.total),
    ]


def _document_matches(near: Ids, cursor: int, history: Ids) -> tuple[list[Expert], int]:
    places = np.flatnonzero(near[:-1] == history[-1]) + 1
    places = places[places != cursor]
    pairs = _narrow(near, places, history.tolist(), 2)
    middle = int(places.searchsorted(cursor))
    nearest = places[max(middle - SAMPLE_SIZE // 2, 0) : middle + SAMPLE_SIZE // 2]
    longer, gains, length = _longer_matches(near, pairs, history.tolist())
    return [
        _expert(near[nearest], _nearness(nearest, cursor)),
        _expert(near[pairs], _nearness(pairs, cursor)),
        _expert(near[longer], _nearness(longer, cursor) * gains),
    ], length


def _other_matches(elsewhere: Elsewhere, history: Ids) -> tuple[list[Expert], int]:
    followers: list[list[Ids]] = [[NO_IDS], [NO_IDS], [NO_IDS]]
    gains = [np.zeros(0, np.float32)]
    longest = 0

    def add(text: Ids, singles: Ids, pairs: Ids, tokens: list[int], table: Ids | None) -> None:
        nonlocal longest
        longer, gain, length = _longer_matches(text, pairs, tokens)
        samples = (p[:: len(p) // SAMPLE_SIZE + 1] for p in (singles, pairs))
        for found, places in zip(followers, (*samples, longer), strict=True):
            found.append(text.take(places) if table is None else table.take(text.take(places)))
        gains.append(gain)
        longest = max(longest, length)

    if files := elsewhere.files:
        tokens = files.from_vocabulary(history)
        add(files.index.text, *files.index.places_after(tokens), tokens, files.to_vocabulary)
    if len(text := elsewhere.open_text):
        tokens = history.tolist()
        places = np.flatnonzero(text[:-1] == tokens[-1]) + 1
        add(text, places, _narrow(text, places, tokens, 2), tokens, None)  # type: ignore[arg-type]
    singles, pairs, longer = map(np.concatenate, followers)
    return [
        Expert(singles, np.ones(len(singles), np.float32), len(singles)),
        Expert(pairs, np.ones(len(pairs), np.float32), len(pairs)),
        _expert(longer, np.concatenate(gains)),
    ], longest


def _narrow(text: Ids, places: Ids, history: list[int], length: int) -> Ids:
    """Of places that match one token less, those that match the history's last `length`."""
    if length > len(history) or not len(places):
        return places[:0]
    return places[text.take(places - length, mode="clip") == history[-length]]


def _longer_matches(text: Ids, pairs: Ids, history: list[int]) -> tuple[Ids, Distribution, int]:
    """Places that match three tokens or more, their weights, and the longest match's length."""
    found = [pairs[:0]]
    while len(pairs := _narrow(text, pairs, history, len(found) + 2)):
        found.append(pairs[:SAMPLE_SIZE])
    gains = _LONGER_MATCH_GAIN ** np.arange(len(found), dtype=np.float32)
    return np.concatenate(found), gains.repeat(list(map(len, found))), len(found) - 1


def _nearness(places: Ids, cursor: int) -> Distribution:
    distances = np.abs(places - cursor).astype(np.float32)
    return 1 / np.sqrt(1 + distances * np.float32(3 / _HALF_WEIGHT_DISTANCE))


def _expert(ids: Ids | None, weights: Distribution) -> Expert:
    return Expert(ids, weights, float(weights.sum()))


def _evidence(expert: Expert, tables: Distribution) -> list[float]:
    """Whether it has matches, how many, how varied, and how well the tables knew them anyway."""
    if expert.ids is None or not expert.total:
        return [0.0] * 5
    sample = expert.ids[:: len(expert.ids) // 32 + 1]
    return [
        1.0,
        log(len(expert.ids)),
        log(len(set(sample.tolist())) / len(sample)),
        log(expert.total / len(expert.ids)),
        log(sum(tables.take(sample).tolist()) / len(sample) + 1e-5),
    ]
