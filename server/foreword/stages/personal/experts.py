"""The experts of the personal stage: eleven distributions over the next token, and the n-gram one.

The current document and the writer's other text ("elsewhere") each give these:

- `after_one`, `after_two` and `after_more` predict what followed the last one, two or more tokens
  before. These are cache language models.
- `words` predicts any word that the text uses, whatever the context.
- `topic` is the n-gram distribution, rescaled towards the text's words (Kneser, Peters and Klakow,
  1997). The document has a second one, `recent_topic`, for its last few sentences.

This module also computes the features from which the gate weighs the experts.
"""

from math import log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.learning.index import SAMPLE_SIZE
from foreword.model.ids import (
    FIRST_WORD,
    NO_IDS,
    START_ID,
    UNKNOWN_ID,
    AnyIds,
    Distribution,
    ModelIds,
    Positions,
)
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.stages.id_mapping import LEAST_FREQUENCY, Elsewhere
from foreword.stages.personal.matches import (
    HistoryMatches,
    matches_elsewhere,
    matches_in,
    narrow,
    one_off_followers,
)

# These offer the document's words whatever the last token is.
DOCUMENT_WORD_EXPERTS = frozenset({"recent_topic", "document_topic", "document_words"})
_MATCH_EXPERTS = (
    *("document_after_one", "document_after_two", "document_after_more"),
    *("elsewhere_after_one", "elsewhere_after_two", "elsewhere_after_more"),
)
EXPERTS = (
    *("tables", "recent_topic", "document_topic", "document_words"),
    *("elsewhere_topic", "elsewhere_words", *_MATCH_EXPERTS),
)


class _Evidence(NamedTuple):
    """Features of one expert's matches. All but the first are logarithms."""

    has_matches: float = 0
    matches: float = 0
    variety: float = 0
    mean_weight: float = 0
    tables_agree: float = 0  # how well the tables knew the same words anyway


_EVIDENCE_NAMES = {e: [f"{e}.{field}" for field in _Evidence._fields] for e in _MATCH_EXPERTS}
FEATURES = (
    *("tables_best", "tables_unknown", "tables_marks", "last_frequency", "last_is_own"),
    *("last_is_mark", "last_is_start", "opens_sentence", "unknown_share", "document_size"),
    *("elsewhere_size", "document_match_length", "elsewhere_match_length", "recent_topic_fit"),
    *("document_topic_fit", "elsewhere_topic_fit"),
    *(name for names in _EVIDENCE_NAMES.values() for name in names),
)

# Of a passage that stands only once in another document, ghost text gives at most so many words.
_MOST_WORDS_RECITED = 3
# A word that the tables find this likely is common knowledge, whatever passage it goes on.
_COMMON_KNOWLEDGE = 0.3
_LONGEST_MATCH = 10
_LONGER_MATCH_GAIN = 3.0  # for each further token matched
_RECENT, _TOPIC = 250, 3000  # tokens
_HALF_WEIGHT_DISTANCE = 500

_RECENCY = np.exp(np.arange(-_RECENT, 0) / (_RECENT / 4), dtype=np.float32)


class Expert(NamedTuple):
    """One distribution: `weights / total` over `ids`, which may repeat, or over all ids if None."""

    ids: ModelIds | None
    weights: Distribution
    total: float

    def probability(self, token: int) -> float:
        if not self.total:
            return 0.0
        if self.ids is None:
            return float(self.weights[token]) / self.total if token < len(self.weights) else 0.0
        return float(self.weights[self.ids == token].sum()) / self.total

    def add_to(self, mixture: Distribution, share: float) -> None:
        """Add this distribution, scaled by `share`, to a mixture in place."""
        if self.total:
            scaled = self.weights * np.float32(share / self.total)
            if self.ids is None:
                mixture[: len(scaled)] += scaled
            else:
                np.add.at(mixture, self.ids, scaled)


class ExpertPredictions(NamedTuple):
    experts: dict[str, Expert]
    features: dict[str, float]  # from which the gate weighs the experts
    recited: frozenset[int]  # as in `Prediction`


def predict_experts(
    context: Context,
    tables: Distribution,
    near: ModelIds,
    cursor: int,
    elsewhere: Elsewhere,
    vocabulary: Vocabulary,
) -> ExpertPredictions:
    """Return every expert's distribution of the next token, and the features for the gate.

    `tables` is the n-gram distribution. `near` holds the document's tokens around the cursor, and
    `cursor` is the cursor's position among them.
    """
    history = near[max(cursor - _LONGEST_MATCH, 0) : cursor]
    last = int(history[-1])
    own, others = matches_in(near, history, cursor), matches_elsewhere(elsewhere, history)
    one_offs = one_off_followers(own, others, _MOST_WORDS_RECITED)
    recited = frozenset(word for word in one_offs if tables[word] < _COMMON_KNOWLEDGE)
    here, here_length = _document_experts(own, cursor)
    there, there_length = _elsewhere_experts(others)
    experts = {
        "tables": Expert(None, tables, 1.0),
        **_word_experts(tables, near, cursor, elsewhere, vocabulary),
        **here,
        **there,
    }
    last_frequency = float(vocabulary.lexicon.frequencies[vocabulary.fallback_ids[last]])
    features = {
        "tables_best": log(float(tables.max())),
        "tables_unknown": log(float(tables[UNKNOWN_ID]) + 1e-6),
        "tables_marks": float(tables[:FIRST_WORD].sum()),
        "last_frequency": log(last_frequency + 1e-7),
        "last_is_own": float(last >= vocabulary.model_size),
        "last_is_mark": float(last < FIRST_WORD),
        "last_is_start": float(last == START_ID),
        "opens_sentence": float(context.opens_sentence),
        "unknown_share": context.unknown_share,
        "document_size": log(len(near)),
        "elsewhere_size": log1p(elsewhere.total),
        "document_match_length": log1p(here_length),
        "elsewhere_match_length": log1p(there_length),
        "recent_topic_fit": log1p(experts["recent_topic"].total),
        "document_topic_fit": log1p(experts["document_topic"].total),
        "elsewhere_topic_fit": log1p(experts["elsewhere_topic"].total / (elsewhere.total + 1)),
    }
    for expert, names in _EVIDENCE_NAMES.items():
        features.update(zip(names, _evidence(experts[expert], tables), strict=True))
    return ExpertPredictions(experts, features, recited)


def _word_experts(
    tables: Distribution, near: ModelIds, cursor: int, elsewhere: Elsewhere, vocabulary: Vocabulary
) -> dict[str, Expert]:
    """Return the `words` and `topic` experts, which ignore the order of the writer's words."""
    frequencies = vocabulary.lexicon.frequencies
    start = max(cursor - _TOPIC, 0)
    words = near[start : cursor + _TOPIC // 3]
    fallback_ids = vocabulary.fallback_ids.take(words)
    fit = tables.take(fallback_ids) / np.maximum(frequencies.take(fallback_ids), LEAST_FREQUENCY)
    recent = slice(max(cursor - start - _RECENT, 0), cursor - start)
    nearness = _nearness(np.arange(start, start + len(words), dtype=np.int32), cursor)

    topical = np.empty(len(elsewhere.counts), np.float32)
    size = vocabulary.model_size
    np.multiply(tables[:size], elsewhere.boosts, out=topical[:size])
    unknown_fit = tables[UNKNOWN_ID] / max(frequencies[UNKNOWN_ID], np.float32(LEAST_FREQUENCY))
    np.multiply(elsewhere.counts[size:], unknown_fit, out=topical[size:])
    recency = _RECENCY[recent.start - recent.stop :]
    return {
        "recent_topic": _expert(words[recent], fit[recent] * recency),
        "document_topic": _expert(words, fit * nearness),
        "document_words": _expert(words, nearness),
        "elsewhere_topic": _expert(None, topical),
        "elsewhere_words": Expert(None, elsewhere.counts, elsewhere.total),
    }


def _document_experts(matches: HistoryMatches, cursor: int) -> tuple[dict[str, Expert], int]:
    """Return the document's `after_` experts, and the length of its longest match."""
    near, history, positions, pairs, _ = matches
    middle = int(positions.searchsorted(cursor))
    nearest = positions[max(middle - SAMPLE_SIZE // 2, 0) : middle + SAMPLE_SIZE // 2]
    longer, gains, length = _longer_matches(near, pairs, history)
    return {
        "document_after_one": _expert(near[nearest], _nearness(nearest, cursor)),
        "document_after_two": _expert(near[pairs], _nearness(pairs, cursor)),
        "document_after_more": _expert(near[longer], _nearness(longer, cursor) * gains),
    }, length


def _elsewhere_experts(texts: list[HistoryMatches]) -> tuple[dict[str, Expert], int]:
    """Return the other texts' `after_` experts, and the length of their longest match."""
    followers: list[list[ModelIds]] = [[NO_IDS], [NO_IDS], [NO_IDS]]
    gains = [np.zeros(0, np.float32)]
    longest = 0
    for matches in texts:
        longer, gain, length = _longer_matches(matches.text, matches.after_two, matches.history)
        samples = (p[:: len(p) // SAMPLE_SIZE + 1] for p in (matches.after_one, matches.after_two))
        for found, positions in zip(followers, (*samples, longer), strict=True):
            found.append(matches.tokens_at(positions))
        gains.append(gain)
        longest = max(longest, length)
    singles, pairs, longest_matches = map(np.concatenate, followers)
    return {
        "elsewhere_after_one": Expert(singles, np.ones(len(singles), np.float32), len(singles)),
        "elsewhere_after_two": Expert(pairs, np.ones(len(pairs), np.float32), len(pairs)),
        "elsewhere_after_more": _expert(longest_matches, np.concatenate(gains)),
    }, longest


def _longer_matches(
    text: AnyIds, pairs: Positions, history: list[int]
) -> tuple[Positions, Distribution, int]:
    """Return the matches of three tokens or more, their weights, and the greatest length.

    A position is listed once for each length that it matches, and longer matches weigh more.
    """
    found = [pairs[:0]]
    while len(pairs := narrow(text, pairs, history, len(found) + 2)):
        found.append(pairs[:SAMPLE_SIZE])
    gains = _LONGER_MATCH_GAIN ** np.arange(len(found), dtype=np.float32)
    return np.concatenate(found), gains.repeat(list(map(len, found))), len(found) - 1


def _nearness(positions: NDArray[np.int32], cursor: int) -> Distribution:
    """Weigh positions by their distance from the cursor: 1 at it, and half at 500 tokens."""
    distances = np.abs(positions - cursor).astype(np.float32)
    return 1 / np.sqrt(1 + distances * np.float32(3 / _HALF_WEIGHT_DISTANCE))


def _expert(ids: ModelIds | None, weights: Distribution) -> Expert:
    return Expert(ids, weights, float(weights.sum()))


def _evidence(expert: Expert, tables: Distribution) -> _Evidence:
    if expert.ids is None or not expert.total:
        return _Evidence()
    sample = expert.ids[:: len(expert.ids) // 32 + 1]
    return _Evidence(
        has_matches=1.0,
        matches=log(len(expert.ids)),
        variety=log(len(set(sample.tolist())) / len(sample)),
        mean_weight=log(expert.total / len(expert.ids)),
        tables_agree=log(sum(tables.take(sample).tolist()) / len(sample) + 1e-5),
    )
