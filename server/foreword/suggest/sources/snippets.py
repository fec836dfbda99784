"""Snippets: the texts that the writer has saved in the setting `phrases`.

With `{"omw": "On my way!"}`, typing the abbreviation `omw` offers the text, and so does typing its
opening, such as `On m`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower

_SHORTEST_OPENING = 3  # characters
_LONGEST_OPENING = 200
# At the start of a line, or after a space, an opening bracket, a quote or emphasis.
_WHERE_ONE_MAY_BEGIN = regex.compile(r"""(?<![^\s(\[{"'“‘*_>])(?=\S)""")


class SnippetMatch(NamedTuple):
    typed: str  # the text just before the cursor
    text: str  # which would replace it


class Snippets:
    """Finds the snippets that match the end of a line. The request's parser asks it."""

    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        self._texts = {short: regex.sub(r"\r\n?", "\n", text) for short, text in phrases}
        self._by_opening: dict[str, list[str]] = {}
        for text in self._texts.values():
            self._by_opening.setdefault(lower(text[:_SHORTEST_OPENING]), []).append(text)

    def matching(self, line_so_far: str, word_begun: str) -> list[SnippetMatch]:
        """Return the matches, abbreviations first. They all replace the same typed text."""
        if not self._texts:
            return []
        reach = max(len(line_so_far) - _LONGEST_OPENING, 0)
        starts = _WHERE_ONE_MAY_BEGIN.finditer(line_so_far, reach)
        endings = [line_so_far[start.start() :] for start in starts]
        found = [match for typed in endings for match in self._by_abbreviation(typed)]
        found += [match for typed in endings for match in self._beginning_with(typed, word_begun)]
        return [match for match in dict.fromkeys(found) if match.typed == found[0].typed]

    def _by_abbreviation(self, typed: str) -> Iterator[SnippetMatch]:
        if text := self._texts.get(typed):
            yield SnippetMatch(typed, text)
        elif text := self._texts.get(lower(typed[0]) + typed[1:]):  # as it opens a sentence
            yield SnippetMatch(typed, _with_capital_of(typed, text))

    def _beginning_with(self, typed: str, word_begun: str) -> Iterator[SnippetMatch]:
        """Match by opening. Only the last word typed is replaced, as by any other suggestion."""
        last = typed.rpartition(" ")[2]
        if word_begun and last.endswith(word_begun):
            last = word_begun
        for text in self._by_opening.get(lower(typed[:_SHORTEST_OPENING]), ()):
            is_unfinished = _SHORTEST_OPENING <= len(typed) < len(text)
            if is_unfinished and lower(text[: len(typed)]) == lower(typed):
                yield SnippetMatch(last, _with_capital_of(last, text[len(typed) - len(last) :]))


class SnippetSource(SuggestionSource):
    """Offers the snippets that the request has matched."""

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        return [Suggestion(text, 1.0) for text in query.request.snippets]


def _with_capital_of(typed: str, text: str) -> str:
    """Capitalise a text if `typed` is capitalised, unless it begins with an address or a path."""
    first_word = regex.split(r"[\s,]", text)[0].replace("'", "").replace("’", "")
    takes_it = typed[:1].isupper() and first_word.isalpha() and first_word.islower()
    return text[0].title() + text[1:] if takes_it else text
