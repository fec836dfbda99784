"""Simulated typing with a list of suggestions or with ghost text, from any predictor."""

import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

_LETTER = r"[^\W\d_]"
# Words as the word-prediction literature counts them, whatever our tokeniser makes of them.
# They are runs of letters, which apostrophes may join, as in `don't`.
WORD = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)*")
_WORD_CONTINUES = re.compile(rf"['’]?{_LETTER}")
_LIST_LENGTH = 3
_SHORTEST_TAKEN = 4  # characters; shorter ghost text is quicker to type than to accept

# Given how many characters have been typed, it returns what each suggestion would append.
SuggestionsAt = Callable[[int], Sequence[str]]


class TypedWord(NamedTuple):
    """The result of typing one word with a list of suggestions."""

    first_rank: int | None  # its rank in the list before any letter was typed, if it was listed
    keys: int  # to type it and its space unaided
    keys_saved: int  # when one key picks a word and its space
    seconds: list[float]  # the time that each list took


def type_word(text: str, word: re.Match[str], suggestions_at: SuggestionsAt) -> TypedWord:
    """Type a word of `text` letter by letter, until it is among the first three suggestions."""
    keys = len(word[0]) + 1
    seconds = []
    for letters, at in enumerate(range(*word.span())):
        began = time.perf_counter()
        suggestions = suggestions_at(at)[:_LIST_LENGTH]
        seconds.append(time.perf_counter() - began)
        for rank, suggestion in enumerate(suggestions):
            if is_right(suggestion, text, at):
                return TypedWord(None if letters else rank, keys, keys - letters - 1, seconds)
    return TypedWord(None, keys, 0, seconds)


def is_right(suggestion: str, text: str, at: int) -> bool:
    """Tell whether a suggestion continues `text` exactly from `at`, up to the end of a word."""
    is_next = bool(suggestion) and text.startswith(suggestion, at)
    return is_next and not _WORD_CONTINUES.match(text, at + len(suggestion))


class FluentTally(NamedTuple):
    """The totals from typing a text with ghost text."""

    characters: int
    words: int
    keys_saved: int
    glances: int  # new ghost texts shown; what is left of the last one is not new
    taken: int  # ghost texts accepted

    @classmethod
    def total(cls, tallies: Sequence["FluentTally"]) -> "FluentTally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    def figures(self) -> dict[str, float]:
        """Return the keys saved in 100 characters, glances in 100 words, and percentage taken."""
        return {
            "saved": 100 * self.keys_saved / self.characters,
            "glances": 100 * self.glances / self.words,
            "taken": 100 * self.taken / max(self.glances, 1),
        }


def type_fluently(text: str, ghost_at: Callable[[int, str], str]) -> FluentTally:
    """Type `text`, pressing Tab whenever the ghost text is right and long enough to be worth it.

    `ghost_at` is given how many characters have been typed, and what is left of the last ghost
    text.
    """
    at = keys_saved = glances = taken = 0
    left_over = ""
    while at < len(text):
        ghost = ghost_at(at, left_over)
        glances += bool(ghost) and ghost != left_over
        is_taken = len(ghost) >= _SHORTEST_TAKEN and is_right(ghost, text, at)
        step = ghost if is_taken else text[at]
        left_over = ghost[len(step) :] if ghost.startswith(step) else ""
        at += len(step)
        keys_saved += len(step) - 1
        taken += is_taken
    return FluentTally(len(text), len(WORD.findall(text)), keys_saved, glances, taken)
