"""Removing inline markup, such as links and code spans, by a table of patterns and actions."""

from enum import Enum, auto

import regex

from foreword.text.markers import OPAQUE_MARKER

_DEEPEST_MARKUP = 5  # levels of inline markup within inline markup


class Action(Enum):
    """What becomes of a piece of markup."""

    UNWRAP = auto()  # the pattern's group `text` is prose, and takes the place of the match
    DELETE = auto()  # nothing takes its place, so the words on either side are adjacent
    HIDE = auto()  # `OPAQUE_MARKER` takes its place, as for code or maths


class InlineMarkup:
    """A format's inline markup. Of the rules that match at one offset, the first wins.

    Many patterns make their closing half optional, since the writer may not have typed it yet.
    """

    def __init__(self, *rules: tuple[Action, str]) -> None:
        # All are joined, so that one pass finds them. To delete is to unwrap an empty text.
        patterns = (
            f"(?:{pattern})(?P<text>)" if action is Action.DELETE else pattern
            for action, pattern in rules
        )
        self._pattern = regex.compile("|".join(patterns), regex.DOTALL)

    def strip(self, text: str, depth: int = 0) -> str:
        """Return a paragraph's text with each rule applied, also inside what is unwrapped."""

        def replacement(found: regex.Match[str]) -> str:
            if found["text"] is None or depth == _DEEPEST_MARKUP:
                return OPAQUE_MARKER
            return self.strip(found["text"], depth + 1)

        return self._pattern.sub(replacement, text)
