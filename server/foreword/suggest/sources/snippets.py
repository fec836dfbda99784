"""The writer's own phrases, called up by an abbreviation or by their opening."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from foreword.text.case import lower

_SHORTEST_OPENING = 3  # characters
_LONGEST_OPENING = 200
_WHERE_ONE_MAY_BEGIN = regex.compile(r"""(?<![^\s(\[{"'“‘*_>])(?=\S)""")


class SnippetMatch(NamedTuple):
    typed: str  # the end of the line so far
    text: str  # which takes its place


class Snippets:
    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        self._texts = {short: regex.sub(r"\r\n?", "\n", text) for short, text in phrases}
        self._by_opening: dict[str, list[str]] = {}
        for text in self._texts.values():
            self._by_opening.setdefault(lower(text[:_SHORTEST_OPENING]), []).append(text)

    def begun(self, line_so_far: str, word_begun: str) -> list[SnippetMatch]:
        """Best first. Of an opening, only its last word is replaced, as by any other suggestion."""
        if not self._texts:
            return []
        reach = max(len(line_so_far) - _LONGEST_OPENING, 0)
        starts = _WHERE_ONE_MAY_BEGIN.finditer(line_so_far, reach)
        endings = [line_so_far[start.start() :] for start in starts]
        found = [phrase for typed in endings for phrase in self._abbreviated(typed)]
        found += [phrase for typed in endings for phrase in self._opened(typed, word_begun)]
        return [phrase for phrase in dict.fromkeys(found) if phrase.typed == found[0].typed]

    def _abbreviated(self, typed: str) -> Iterator[SnippetMatch]:
        if text := self._texts.get(typed):
            yield SnippetMatch(typed, text)
        elif text := self._texts.get(lower(typed[0]) + typed[1:]):  # as it opens a sentence
            yield SnippetMatch(typed, _with_capital_of(typed, text))

    def _opened(self, typed: str, word_begun: str) -> Iterator[SnippetMatch]:
        last = typed.rpartition(" ")[2]
        if word_begun and last.endswith(word_begun):
            last = word_begun
        for text in self._by_opening.get(lower(typed[:_SHORTEST_OPENING]), ()):
            is_unfinished = _SHORTEST_OPENING <= len(typed) < len(text)
            if is_unfinished and lower(text[: len(typed)]) == lower(typed):
                yield SnippetMatch(last, _with_capital_of(last, text[len(typed) - len(last) :]))


def _with_capital_of(typed: str, text: str) -> str:
    """Only a plain word takes it: an address or a path keeps its case."""
    first_word = regex.split(r"[\s,]", text)[0].replace("'", "").replace("’", "")
    takes_it = typed[:1].isupper() and first_word.isalpha() and first_word.islower()
    return text[0].title() + text[1:] if takes_it else text
