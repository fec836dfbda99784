"""The likeliest words that fit what was typed, spelled as the writer would spell them."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foreword.context import Context
from foreword.query import Query
from foreword.stage import Distribution
from foreword.suggestions.filters import WordFilter
from foreword.text.case import capitalise, fold, is_shouted, lower
from foreword.text.tokens import normalise
from foreword.vocabulary import FIRST_AFTER_SPACE, FIRST_WORD, UNKNOWN_ID, Ids, Vocabulary

# How likely a writer is to give a word another case than its own in mid-sentence.
_ADDS_CAPITAL, _DROPS_CAPITAL, _SHOUTS = 0.01, 0.01, 0.1
_LEAST_DRAWS, _MOST_DRAWS = 3, 150  # a word's casings may have to be added up
SHORTEST_SLIP = 4


class Word(NamedTuple):
    text: str  # replaces the prefix
    probability: float
    id: int


@dataclass(frozen=True)
class Ranker:
    vocabulary: Vocabulary
    word_filter: WordFilter

    def ranked(self, query: Query, context: Context, prefix: str, count: int) -> list[Word]:
        """The best words that begin with the prefix, accents aside. It may be one itself."""
        distribution = query.predict(context).distribution
        typed = normalise(prefix)
        if typed:
            ids = self.matching(typed, len(distribution))
            scores = distribution[ids] * self._case_odds(context, typed, ids)
            # Unknown words are taken to begin as known ones do.
            unknown = float(distribution[UNKNOWN_ID]) * (len(ids) + 1) / len(distribution)
            total = float(scores.sum()) + unknown
        else:
            ids, scores = None, distribution.copy()
            total = 1 - float(scores[:FIRST_AFTER_SPACE].sum())
            scores[:FIRST_WORD] = 0
        found: dict[str, Word] = {}
        for word, score in self.draw(query, scores, ids):
            spelling = self.vocabulary.tokens[word]
            if is_shouted(typed) and not spelling.startswith(typed):
                score *= _SHOUTS if spelling[0].isupper() else 1
            text = _spell(spelling, prefix, typed, context.opens_sentence)
            earlier = found.get(text, Word(text, 0, word))
            found[text] = earlier._replace(
                probability=earlier.probability + score / max(total, score)
            )
            if len(found) >= max(count, _LEAST_DRAWS):
                break
        return sorted(found.values(), key=lambda word: -word.probability)[:count]

    def matching(self, typed: str, size: int) -> Ids:
        key = fold(typed)
        known, own = self.vocabulary.starting_with(key)
        ids = np.arange(known.start, known.stop, dtype=np.int32)
        if own := [word for word in own if word < size]:
            ids = np.concatenate([ids, own], dtype=np.int32)
        if not typed.isascii() and key != (accented := _decomposed(typed)):
            tokens = self.vocabulary.tokens
            candidates = [i for i in ids.tolist() if not tokens[i].isascii()]
            exact = [i for i in candidates if _decomposed(tokens[i]).startswith(accented)]
            return np.array(exact, np.int32) if exact or len(key) < SHORTEST_SLIP else ids
        return ids

    def _case_odds(self, context: Context, typed: str, ids: Ids) -> Distribution | float:
        if not typed[0].isupper():
            odds = (1.0, _DROPS_CAPITAL)
        elif context.opens_sentence and not is_shouted(typed):
            return 1.0
        else:
            odds = (_ADDS_CAPITAL, 1)
        return np.array(odds, np.float32).take(self.vocabulary.capitalised[ids].view(np.uint8))

    def draw(
        self, query: Query, scores: Distribution, ids: Ids | None
    ) -> Iterator[tuple[int, float]]:
        """Words that may be offered, best first. A few `argmax` calls beat any partial sort."""
        for _ in range(min(_MOST_DRAWS, len(scores))):
            place = int(scores.argmax())
            if (score := float(scores[place])) <= 0:
                return
            scores[place] = 0
            word = place if ids is None else int(ids[place])
            if self.word_filter.allows(query, word, is_begun=ids is not None):
                yield word, score


def _spell(word: str, prefix: str, typed: str, opens_sentence: bool) -> str:
    """The word, beginning with exactly what was typed unless their accents differ."""
    if not typed:
        return capitalise(word) if opens_sentence else word
    if word.startswith(typed):
        return prefix + word[len(typed) :]
    if lower(word) == lower(typed):
        return prefix
    if not lower(word).startswith(lower(typed)):
        return in_case_of(prefix, word)
    rest = word[len(typed) :]
    return prefix + (rest.upper() if is_shouted(typed) else rest.lower())


def in_case_of(prefix: str, word: str) -> str:
    if is_shouted(prefix):
        return word.upper()
    return capitalise(word) if prefix[0].isupper() else word


def _decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", lower(word))
