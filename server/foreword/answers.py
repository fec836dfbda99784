"""What the engine gives back."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    """Text that would replace the word begun, if there is one; and how likely it is to be meant."""

    text: str
    probability: float


class Completion(NamedTuple):
    prefix: str  # the text before the cursor that each suggestion replaces
    suggestions: list[Suggestion]
    is_pending: bool = False  # a stage is still at work, so asking again may give a better answer


class Ghost(NamedTuple):
    text: str  # to show after the cursor; it may be empty
    is_pending: bool = False
