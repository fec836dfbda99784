"""What the engine returns: a list, ghost text or a strip."""

from typing import NamedTuple

_LONGEST_LABEL = 60  # characters


class Suggestion(NamedTuple):
    """A text that would replace the word begun, if any, and how likely it is to be meant."""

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
    is_pending: bool = False  # a stage is still at work, so asking again may give a better answer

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
    text: str  # with its spaces
    passed: str = ""  # the text after the cursor that it replaces
    takes_space_back: str = ""  # characters that, typed next, remove the space at its end


class Strip(NamedTuple):
    """Up to three suggestions, each to be put in by one key."""

    picks: list[Pick]
    is_pending: bool = False

    @property
    def shown(self) -> list[str]:
        return [pick.label for pick in self.picks]
