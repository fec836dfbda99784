"""Which words may be offered at all."""

import re
from collections.abc import Callable, Iterable

from foreword.query import Query
from foreword.settings import Settings
from foreword.suggestions.slips import Slips
from foreword.text.case import lower
from foreword.text.tokens import normalise
from foreword.vocabulary import UNKNOWN_ID, Vocabulary

_USES_THAT_VOUCH = 3


class WordFilter:
    def __init__(self, vocabulary: Vocabulary, slips: Slips, settings: Settings) -> None:
        self._vocabulary = vocabulary
        self._slips = slips
        self._profane = _matcher(vocabulary.lexicon.blocklist)
        self._allowed = _matcher(settings.allowed_words)
        self._blocked = _matcher(settings.blocked_words)
        self._banned: dict[int, bool] = {}
        self._typos: dict[int, bool] = {}

    def allows(self, query: Query, word: int, is_begun: bool) -> bool:
        if word not in self._banned:
            key = lower(self._vocabulary.tokens[word])
            self._banned[word] = self._blocked(key) or (
                self._profane(key) and not self._allowed(key)
            )
        if self._banned[word]:
            return False
        stand_in = self._vocabulary.stand_ins[word]
        if stand_in != UNKNOWN_ID:
            is_doubtful = not is_begun and self._vocabulary.lexicon.fragments[stand_in]
        else:
            # The model cannot judge the spelling of another language.
            is_doubtful = not query.context.foreign and self._is_likely_typo(word)
        return not is_doubtful or query.uses(word) >= _USES_THAT_VOUCH

    def _is_likely_typo(self, word: int) -> bool:
        if word not in self._typos:
            self._typos[word] = self._slips.is_near_common_word(self._vocabulary.tokens[word])
        return self._typos[word]


def _matcher(words: Iterable[str]) -> Callable[[str], bool]:
    """Matches whole words and their forms with an apostrophe. `*` stands for any letters."""
    keys = {lower(normalise(word.strip())) for word in words}
    wildcards = (".*".join(map(re.escape, re.split(r"\*+", key))) for key in keys if "*" in key)
    pattern = re.compile("|".join(wildcards) or "(?!)")

    def matches(word: str) -> bool:
        return any(form in keys or pattern.fullmatch(form) for form in (word, word.split("'")[0]))

    return matches
