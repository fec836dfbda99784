"""The source of words that match only once an apostrophe, typed or left out, is allowed for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from foreword.model.ids import FIRST_WORD
from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.casing import cased, in_case_of
from foreword.suggest.ranking import Ranker
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import fold, lower
from foreword.text.tokens import normalise, split_elision

_LEAVES_IT_OUT = 0.1  # how often a writer drops a contraction's apostrophe
_RAREST_CONTRACTION = 1e-6
_POSSESSIVE = 0.5  # when nothing known begins with a word and an apostrophe


class ApostropheSource(SuggestionSource):
    """Offers possessives, contractions, and words with or without an elision such as `l'`."""

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker
        self._vocabulary = ranker.vocabulary

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterator[Suggestion]:
        typed = normalise(query.cursor.prefix)
        if "'" in typed:
            yield from self._possessive(query, typed)
            yield from self._after_elision(query, typed, count, is_alone=not earlier)
        elif typed:
            yield from self._contraction(query, typed)
            yield from self._without_elision(query, typed)

    def _possessive(self, query: Query, typed: str) -> Iterator[Suggestion]:
        """Offer `Zorblax's` for `Zorblax'`, if the writer has used the name."""
        owner = self._vocabulary.find(typed.removesuffix("'"))
        if owner is None or not typed.endswith("'") or typed.endswith("s'"):
            return
        is_used = owner >= self._vocabulary.model_size and query.uses(owner) > 0
        if (is_used or typed[0].isupper()) and self._allows(query, owner):
            is_new = self._vocabulary.find(f"{typed}s") is None
            if is_new and not self._begins_contraction(typed):
                yield Suggestion(f"{query.cursor.prefix}s", _POSSESSIVE)

    def _after_elision(
        self, query: Query, typed: str, count: int, is_alone: bool
    ) -> Iterator[Suggestion]:
        """Offer `l'organisation` for `l'orga`."""
        elided, stem = split_elision(typed)
        if elided:
            head = query.cursor.prefix[: len(elided)]
            for word in self._ranker.ranked(query, query.context, stem, count):
                # Forms that are known whole come first.
                yield Suggestion(head + word.text, word.probability if is_alone else 0.0)

    def _contraction(self, query: Query, typed: str) -> Iterator[Suggestion]:
        """Offer `can't` for `cant`."""
        word = self._contractions.get(lower(typed))
        if word is not None and self._allows(query, word):
            text = in_case_of(query.cursor.prefix, self._vocabulary.tokens[word], query.context)
            yield Suggestion(text, self._share(query, typed, word, _LEAVES_IT_OUT))

    def _without_elision(self, query: Query, typed: str) -> Iterator[Suggestion]:
        """Offer `université` for `univ`, if the writer has used `l'université`."""
        words = self._vocabulary.elided_starting_with(typed)
        distribution = query.predict(query.context).distribution
        words = [word for word in words if word < len(distribution) and distribution[word] > 0]
        for word in sorted(words, key=distribution.__getitem__, reverse=True)[:3]:
            if self._allows(query, word):
                _, stem = split_elision(self._vocabulary.tokens[word])
                text = cased(stem, query.cursor.prefix, query.context)
                yield Suggestion(text, self._share(query, typed, word, 1))

    def _share(self, query: Query, typed: str, word: int, odds: float) -> float:
        """Return a word's probability against that of all the words that do begin with `typed`."""
        score = odds * float(query.predict(query.context).distribution[word])
        return score / (score + self._ranker.matches(query, query.context, typed).total)

    def _allows(self, query: Query, word: int) -> bool:
        return self._ranker.word_filter.allows(query, query.context, word, is_begun=True)

    def _begins_contraction(self, typed: str) -> bool:
        span, _ = self._vocabulary.starting_with(typed)
        return span.stop > span.start

    @cached_property
    def _contractions(self) -> dict[str, int]:
        """The ids of contractions, by their letters alone. Of two alike, the commoner is kept."""
        frequencies = self._vocabulary.lexicon.frequencies
        tokens = self._vocabulary.tokens
        common = FIRST_WORD + np.flatnonzero(frequencies[FIRST_WORD:] >= _RAREST_CONTRACTION)
        words = [word for word in common.tolist() if "'" in tokens[word]]
        words.sort(key=frequencies.__getitem__)
        # `dogs` is no typo for `dog's`, but `its` and `lets` may be for theirs.
        return {
            fold(tokens[word]).replace("'", ""): word
            for word in words
            if frequencies[word] > self._vocabulary.frequency(tokens[word].replace("'", "")) / 3
        }
