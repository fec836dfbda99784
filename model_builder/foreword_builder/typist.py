"""Typing a word with a list of suggestions at hand, whichever predictor makes the list."""

import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

# Words as the word-prediction literature counts them, whatever our tokeniser makes of them.
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_WORD_GOES_ON = re.compile(r"['’]?[^\W\d_]")
_OFFERED = 3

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
