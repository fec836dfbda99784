"""What the engine returns, for each of the three ways in which suggestions are shown.

The list is the editor's completion menu, ghost text is grey text after the cursor, and the strip is
a row of three words, like the suggestion bar of a phone's keyboard.
"""

from typing import NamedTuple

_LONGEST_LABEL = 60  # characters


class Suggestion(NamedTuple):
    """A text that would replace any partly typed word, and how likely it is to be meant."""

    text: str
    probability: float

    @property
    def label(self) -> str:
        """The text on one short line."""
        line = " ".join(self.text.split())
        return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"


class Completion(NamedTuple):
    """The list of suggestions, best first."""

    prefix: str  # the text before the cursor that each suggestion replaces
    suggestions: list[Suggestion]
    is_pending: bool = False  # the neural model is still at work, so a better answer may follow

    @property
    def shown(self) -> list[str]:
        return [suggestion.label for suggestion in self.suggestions]


class Ghost(NamedTuple):
    """Text to show in grey after the cursor."""

    text: str  # it may be empty
    is_pending: bool = False

    @property
    def shown(self) -> str:
        return self.text


class Pick(NamedTuple):
    """One of the strip's suggestions, as the edit that picking it makes."""

    label: str
    probability: float
    replaced: str  # the text before the cursor that it replaces
    text: str  # with any space that it needs before it or after it
    replaced_after: str = ""  # the text after the cursor that it replaces: a space, or none
    marks_that_remove_space: str = ""  # such as `.,`: typing one next removes the final space


class Strip(NamedTuple):
    """Up to three suggestions, each to be put in by one key."""

    picks: list[Pick]
    is_pending: bool = False

    @property
    def shown(self) -> list[str]:
        return [pick.label for pick in self.picks]
