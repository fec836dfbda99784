"""Deciding which words may be offered at all."""

import re
from collections.abc import Callable, Iterable

import regex

from foreword.model.ids import OPAQUE_ID, UNKNOWN_ID
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.query import Query
from foreword.settings import Settings
from foreword.suggest.spelling_model import SpellingModel
from foreword.text.case import lower
from foreword.text.tokens import normalise, split_elision

_USES_THAT_CONFIRM = 3  # after which the writer surely means a doubtful word
_RAREST_CONTRACTION = 3e-5  # share of all words: `let's` is commoner, and no possessive is
_COMPOUND_BEGUN = regex.compile(r"(?r)(?:[\p{L}\p{M}'’]+-)+")  # `mother-in-`


class WordFilter:
    """Keeps out blocked and profane words, and doubtful ones that the writer has seldom used.

    A word is doubtful if it looks like a typo, if it has digits, as `k8s` has, or if it seldom
    stands alone, as `non` does.
    """

    def __init__(
        self, vocabulary: Vocabulary, spelling_model: SpellingModel, settings: Settings
    ) -> None:
        self._vocabulary = vocabulary
        self._spelling_model = spelling_model
        self._profane = _matcher(vocabulary.lexicon.blocklist)
        self._allowed = _matcher(settings.allowed_words)
        self._blocked = _matcher(settings.blocked_words)
        self._blocked_compounds = _matcher(word for word in settings.blocked_words if "-" in word)
        self._banned: dict[int, bool] = {}
        self._typos: dict[int, bool] = {}

    def allows(self, query: Query, context: Context, word: int, is_begun: bool) -> bool:
        """Tell whether a word may be offered. `is_begun` means that a letter of it is typed."""
        spelling = self._vocabulary.tokens[word]
        if word not in self._banned:
            self._banned[word] = self.is_blocked(spelling) or self._is_profane(spelling)
        if self._banned[word] or self._ends_blocked_compound(context, spelling):
            return False
        fallback_id = self._vocabulary.fallback_ids[word]
        if fallback_id == UNKNOWN_ID:
            # The model cannot judge the spelling of another language.
            return context.is_foreign or _is_confirmed(query, word) or not self._is_typo(word)
        is_term = fallback_id == OPAQUE_ID
        is_affix = not is_begun and self._vocabulary.lexicon.is_affix[fallback_id]
        return not (is_term or is_affix) or _is_confirmed(query, word)

    def is_blocked(self, word: str) -> bool:
        """Tell whether the setting `blockedWords` covers a word.

        Blocking `Sam` blocks `Sam's`, but blocking `won` or `it` leaves `won't` and `it's`.
        """
        _, stem = split_elision(key := lower(word))
        is_contraction = self._vocabulary.frequency(key) >= _RAREST_CONTRACTION
        owner = stem if is_contraction else stem.removesuffix("'s")
        return any(map(self._blocked, {key, stem, owner}))

    def _is_profane(self, word: str) -> bool:
        key = lower(word)
        forms = {key, key.partition("'")[0], split_elision(key)[1]}
        return any(map(self._profane, forms)) and not any(map(self._allowed, forms))

    def _ends_blocked_compound(self, context: Context, word: str) -> bool:
        if not context.prose.endswith("-") or not (begun := _COMPOUND_BEGUN.match(context.prose)):
            return False
        parts = lower(normalise(begun[0] + word)).split("-")
        return any(self._blocked_compounds("-".join(parts[at:])) for at in range(len(parts) - 1))

    def _is_typo(self, word: int) -> bool:
        if word not in self._typos:
            _, stem = split_elision(self._vocabulary.tokens[word].removesuffix("'s"))
            is_known = self._vocabulary.in_model(stem)
            self._typos[word] = not is_known and self._spelling_model.is_likely_typo(stem)
        return self._typos[word]


def _is_confirmed(query: Query, word: int) -> bool:
    return query.uses(word) >= _USES_THAT_CONFIRM


def _matcher(words: Iterable[str]) -> Callable[[str], bool]:
    """Make a test for whole words in lower case. In `words`, a `*` stands for any letters."""
    keys = {lower(normalise(word.strip())) for word in words}
    wildcards = (".*".join(map(re.escape, re.split(r"\*+", key))) for key in keys if "*" in key)
    pattern = re.compile("|".join(wildcards) or "(?!)")
    return lambda word: word in keys or bool(pattern.fullmatch(word))
