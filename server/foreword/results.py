"""What the engine gives back."""

from typing import NamedTuple

_LONGEST_LABEL = 60  # characters


class Suggestion(NamedTuple):
    """Text that would replace the word begun, if there is one; and how likely it is to be meant."""

    text: str
    probability: float

    @property
    def label(self) -> str:
        """The text on one short line."""
        line = " ".join(self.text.split())
        return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"


class Completion(NamedTuple):
    prefix: str  # the text before the cursor that each suggestion replaces
    suggestions: list[Suggestion]
    is_pending: bool = False  # a stage is still at work, so asking again may give a better answer

    @property
    def shown(self) -> list[str]:
        return [suggestion.label for suggestion in self.suggestions]


class Ghost(NamedTuple):
    text: str  # to show after the cursor; it may be empty
    is_pending: bool = False

    @property
    def shown(self) -> str:
        return self.text


class Pick(NamedTuple):
    """A word of the strip, as the edit that picking it makes."""

    label: str
    probability: float
    replaced: str  # before the cursor
    text: str  # with its spaces
    passed: str = ""  # after the cursor, and replaced too
    takes_space_back: str = ""  # characters that, typed next, remove the space at its end


class Strip(NamedTuple):
    picks: list[Pick]
    is_pending: bool = False

    @property
    def shown(self) -> list[str]:
        return [pick.label for pick in self.picks]
