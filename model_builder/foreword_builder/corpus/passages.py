"""Cutting a text file into passages of whole lines, so that a sample can skip most of them."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreword.text.secrets.seed_phrases import may_go_on_after

_FIRST_PASSAGE, _PASSAGE, _LONGEST_PARAGRAPH = 500_000, 50_000, 2000  # characters
_MOST_LINES_OF_A_SEED_PHRASE = 48


class Passage(NamedTuple):
    """Some whole lines of a file, and whether they are in the sample."""

    text: str
    is_sampled: bool = True


def passages_of(segments: Iterable[str]) -> Iterator[str]:
    """Yield the text in passages. The first is long, so a small file is a single passage."""
    size, rest = _FIRST_PASSAGE, ""
    for segment in segments:
        text, start = rest + segment, 0
        while end := text.find("\n", start + size) + 1:
            # Prefer a nearby paragraph break, which does not part a label from its secret.
            end = text.rfind("\n\n", end - _LONGEST_PARAGRAPH, end) + 1 or end
            end = _before_any_seed_phrase(text, start, end)
            yield text[start:end]
            start, size = end, _PASSAGE
        rest = text[start:]
    yield rest


def sample_passages(passages: Iterator[str], share: float, rng: random.Random) -> Iterator[Passage]:
    """Yield every passage, marking as sampled the first and `share` of the rest.

    The sampled passages are evenly spaced, from a random start.
    """
    yield Passage(next(passages))
    owed = _PASSAGE * rng.random()  # characters
    for text in passages:
        owed += share * len(text)
        is_sampled = owed >= _PASSAGE
        if is_sampled:
            owed -= len(text)
        yield Passage(text, is_sampled)


def _before_any_seed_phrase(text: str, start: int, end: int) -> int:
    """Return a line end, at or shortly before `end`, that is not inside a seed phrase.

    Half of a wallet's seed phrase would pass for prose. If no line end is safe, return `end`.
    """
    cut = end
    for _ in range(_MOST_LINES_OF_A_SEED_PHRASE):
        if not (line_start := text.rfind("\n", start, cut - 1) + 1):
            break
        line = text[line_start:cut]
        if line.strip() and not may_go_on_after(line):
            return cut
        cut = line_start
    return end
