"""Finding the likeliest words that begin with what is typed, in the case that suits them."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foreword.model.ids import FIRST_AFTER_SPACE, FIRST_WORD, UNKNOWN_ID, Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.query import Query
from foreword.suggest.casing import cased
from foreword.suggest.filters import WordFilter
from foreword.text.case import is_shouted, lower, plain
from foreword.text.tokens import normalise

# How likely a writer is to give a word another case than its own in mid-sentence.
_ADDS_CAPITAL, _DROPS_CAPITAL, _ALL_CAPITALS = 0.01, 0.01, 0.1
_LEAST_TAKEN = 3  # words, even for a list of one, since a word's casings may have to be added up
_MOST_TRIED = 150  # words
_SHORTEST_WITH_WRONG_ACCENT = 4
_OBSCURE_NAME = 5e-7  # share of all words
_OWNER_SHARE = 0.7  # of a name that has been seen only with `'s`


class RankedWord(NamedTuple):
    text: str  # replaces the prefix
    probability: float
    id: int


class PrefixMatches(NamedTuple):
    ids: ModelIds | None  # None if nothing is typed, and then `scores` covers every id
    scores: Distribution
    total: float  # how likely it is that the next word begins so


@dataclass(frozen=True)
class Ranker:
    """Turns a query's distribution into words that may be offered."""

    vocabulary: Vocabulary
    word_filter: WordFilter

    def ranked(self, query: Query, context: Context, prefix: str, count: int) -> list[RankedWord]:
        """Return the best words that begin with the prefix, ignoring case and accents.

        The prefix itself is among them if it is a word. Each probability is conditional on the
        prefix.
        """
        typed = normalise(prefix)
        matches = self.matches(query, context, typed)
        found: dict[str, RankedWord] = {}
        for word, score in self._best_first(query, context, matches):
            if typed.islower() and self._is_obscure_name(query, word):
                continue
            for spelling, share in self._forms(word, typed):
                if is_shouted(typed) and spelling[0].isupper() and not spelling.startswith(typed):
                    share *= _ALL_CAPITALS
                if not typed and context.may_open_sentence:  # any capital is `cased`'s to add
                    spelling = self.vocabulary.usual_spelling(spelling)
                text = cased(spelling, prefix, context)
                earlier = found.get(text, RankedWord(text, 0, word))
                probability = earlier.probability + share * score / max(matches.total, score)
                found[text] = RankedWord(text, probability, earlier.id)
            if len(found) >= max(count, _LEAST_TAKEN):
                break
        return sorted(found.values(), key=lambda word: -word.probability)[:count]

    def matches(self, query: Query, context: Context, typed: str) -> PrefixMatches:
        """Score every word that begins with `typed`, before any filtering."""
        distribution = query.predict(context).distribution
        if not typed:
            scores = distribution.copy()
            total = 1 - float(scores[:FIRST_AFTER_SPACE].sum())
            scores[:FIRST_WORD] = 0
            return PrefixMatches(None, scores, total)
        ids = self._beginning_with(typed, len(distribution))
        distribution = query.predict_among(context, ids)
        scores = distribution[ids] * self._case_odds(context, typed, ids)
        # Unknown words are taken to begin as known ones do.
        unknown = float(distribution[UNKNOWN_ID]) * (len(ids) + 1) / len(distribution)
        return PrefixMatches(ids, scores, float(scores.sum()) + unknown)

    def _beginning_with(self, typed: str, size: int) -> ModelIds:
        """Return the ids that match. An accent that is typed must match too, if any word has it."""
        run, others = self.vocabulary.starting_with(typed)
        ids = np.arange(run.start, run.stop, dtype=np.int32)
        if others := [word for word in others if word < size]:
            ids = np.concatenate([ids, others], dtype=np.int32)
        if not typed.isascii() and plain(typed) != (accented := _decomposed(typed)):
            tokens = self.vocabulary.tokens
            candidates = [i for i in ids.tolist() if not tokens[i].isascii()]
            exact = [i for i in candidates if _decomposed(tokens[i]).startswith(accented)]
            if exact or len(typed) < _SHORTEST_WITH_WRONG_ACCENT:
                return np.array(exact, np.int32)
        return ids

    def _case_odds(self, context: Context, typed: str, ids: ModelIds) -> Distribution | float:
        """Return how likely each word is to be begun with the case of letter that was typed."""
        if not typed[0].isupper():
            odds = (1.0, _DROPS_CAPITAL)
        elif context.is_all_caps or (context.may_open_sentence and not is_shouted(typed)):
            return 1.0
        else:
            odds = (_ADDS_CAPITAL, 1)
        return np.array(odds, np.float32).take(self.vocabulary.capitalised[ids].view(np.uint8))

    def _best_first(
        self, query: Query, context: Context, matches: PrefixMatches
    ) -> Iterator[tuple[int, float]]:
        """Yield the words that may be offered, best first. A few `argmax` calls beat any sort."""
        ids, scores, _ = matches
        for _ in range(min(_MOST_TRIED, len(scores))):
            best = int(scores.argmax())
            if (score := float(scores[best])) <= 0:
                return
            scores[best] = 0
            word = best if ids is None else int(ids[best])
            if self.word_filter.allows(query, context, word, is_begun=ids is not None):
                yield word, score

    def _is_obscure_name(self, query: Query, word: int) -> bool:
        """Tell whether a word is a rare name, such as `Grammer`, that could pass for a spelling."""
        if word >= self.vocabulary.model_size or not self.vocabulary.capitalised[word]:
            return False
        return self.vocabulary.lexicon.frequencies[word] < _OBSCURE_NAME and not query.uses(word)

    def _forms(self, word: int, typed: str) -> list[tuple[str, float]]:
        """Return a word's spellings and their shares: `Zorblax's` may give `Zorblax` too."""
        spelling = self.vocabulary.tokens[word]
        owner = spelling.removesuffix("'s")
        if owner == spelling or "'" in typed or self.vocabulary.in_model(owner):
            return [(spelling, 1)]
        return [(owner, _OWNER_SHARE), (spelling, 1 - _OWNER_SHARE)]


def _decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", lower(word))
