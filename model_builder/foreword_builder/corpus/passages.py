"""A text file in passages of whole lines, of which a sample draws some."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreword.text.secrets.seed_phrases import may_go_on_after

_OPENING, _PASSAGE, _LONGEST_PARAGRAPH = 500_000, 50_000, 2000  # characters
_MOST_LINES_OF_A_SEED_PHRASE = 48


class Passage(NamedTuple):
    text: str
    is_drawn: bool = True


def passages_of(stretches: Iterable[str]) -> Iterator[str]:
    """The first is long, and a small file has no other."""
    size, rest = _OPENING, ""
    for stretch in stretches:
        text, start = rest + stretch, 0
        while end := text.find("\n", start + size) + 1:
            # Between two paragraphs, if that is near, since a label's sentence may be wrapped.
            end = text.rfind("\n\n", end - _LONGEST_PARAGRAPH, end) + 1 or end
            end = _before_any_seed_phrase(text, start, end)
            yield text[start:end]
            start, size = end, _PASSAGE
        rest = text[start:]
    yield rest


def draw(passages: Iterator[str], share: float, rng: random.Random) -> Iterator[Passage]:
    """The first, and of the rest a share, at even steps from a random start."""
    yield Passage(next(passages))
    owed = _PASSAGE * rng.random()  # characters
    for text in passages:
        owed += share * len(text)
        is_drawn = owed >= _PASSAGE
        if is_drawn:
            owed -= len(text)
        yield Passage(text, is_drawn)


def _before_any_seed_phrase(text: str, start: int, end: int) -> int:
    """Where to cut, at a line's end up to `end`. Half of a phrase would pass for prose."""
    cut = end
    for _ in range(_MOST_LINES_OF_A_SEED_PHRASE):
        if not (line_start := text.rfind("\n", start, cut - 1) + 1):
            break
        line = text[line_start:cut]
        if line.strip() and not may_go_on_after(line):
            return cut
        cut = line_start
    return end
