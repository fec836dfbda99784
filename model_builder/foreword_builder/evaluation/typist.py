"""Typing with a list or with ghost text at hand, whichever predictor makes them."""

import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

# Words as the word-prediction literature counts them, whatever our tokeniser makes of them.
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_WORD_GOES_ON = re.compile(r"['’]?[^\W\d_]")
_OFFERED = 3
_SHORTEST_TAKEN = 4  # characters

# From how much of the text has been typed, to what each suggestion would append.
Offers = Callable[[int], Sequence[str]]


class TypedWord(NamedTuple):
    first_rank: int | None  # where it was listed before its first letter
    keys: int  # to type it and its space unaided
    keys_saved: int  # when one key picks a word and its space
    seconds: list[float]  # for each list


def type_word(text: str, word: re.Match[str], offers_at: Offers) -> TypedWord:
    keys = len(word[0]) + 1
    seconds = []
    for letters, at in enumerate(range(*word.span())):
        began = time.perf_counter()
        offers = offers_at(at)[:_OFFERED]
        seconds.append(time.perf_counter() - began)
        for rank, offer in enumerate(offers):
            if is_right(offer, text, at):
                return TypedWord(None if letters else rank, keys, keys - letters - 1, seconds)
    return TypedWord(None, keys, 0, seconds)


def is_right(offer: str, text: str, at: int) -> bool:
    """Whether it continues the text exactly, up to the end of a word."""
    is_next = bool(offer) and text.startswith(offer, at)
    return is_next and not _WORD_GOES_ON.match(text, at + len(offer))


class FluentTally(NamedTuple):
    characters: int
    words: int
    keys_saved: int
    glances: int  # new ghost texts; what is left of the last one is not new
    taken: int

    @classmethod
    def total(cls, tallies: Sequence["FluentTally"]) -> "FluentTally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    def figures(self) -> dict[str, float]:
        return {
            "saved": 100 * self.keys_saved / self.characters,
            "glances": 100 * self.glances / self.words,
            "taken": 100 * self.taken / max(self.glances, 1),
        }


def type_fluently(text: str, ghost_at: Callable[[int, str], str]) -> FluentTally:
    """Press Tab whenever ghost text is right, and too long to be typed more quickly.

    `ghost_at` is given how much has been typed, and what is left of the last ghost text.
    """
    at = keys_saved = glances = taken = 0
    left_over = ""
    while at < len(text):
        ghost = ghost_at(at, left_over)
        glances += bool(ghost) and ghost != left_over
        is_taken = len(ghost) >= _SHORTEST_TAKEN and is_right(ghost, text, at)
        step = ghost if is_taken else text[at]
        left_over = ghost[len(step) :] if ghost.startswith(step) else ""
        at, keys_saved, taken = at + len(step), keys_saved + len(step) - 1, taken + is_taken
    return FluentTally(len(text), len(WORD.findall(text)), keys_saved, glances, taken)
