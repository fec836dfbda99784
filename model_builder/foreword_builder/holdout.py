"""Which part of a corpus is read, and which of that is kept out to score the model on."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from foreword_builder.corpus import Warn, text_bytes
from foreword_builder.recipe import Recipe

_BLANK_LINE = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n\s*\S")
_OPENING, _PASSAGE = 500_000, 50_000  # characters


class Passage(NamedTuple):
    text: str  # whole lines
    is_drawn: bool = True


def files_to_hold_out(
    files: Sequence[Sequence[Path]], recipe: Recipe, warn: Warn
) -> frozenset[Path]:
    """Whole files that make up about the share asked for, or none if there are too few for that."""
    if not recipe.holdout:
        return frozenset()
    sizes = {file: text_bytes(file) for found in files for file in found}
    # A file that was named beside folders, or given a weight, is wanted in the model.
    is_glob = all(len(found) == 1 for found in files)
    pairs = zip(recipe.sources, files, strict=True)
    spared = {found[0] for s, found in pairs if len(found) == 1 and (s.weight != 1 or not is_glob)}
    wanted = recipe.holdout * sum(sizes.values())
    most = min(2.5 * wanted, 0.95 * sum(sizes.values()))
    chosen: set[Path] = set()
    size = 0
    for file in random.Random(recipe.seed).sample(list(sizes), len(sizes)):
        if file not in spared and size < wanted and size + sizes[file] <= most:
            chosen.add(file)
            size += sizes[file]
    if size > wanted / 4:
        warn(f"Holding out {len(chosen):,} of {len(sizes):,} files.")
        return frozenset(chosen)
    warn(
        "There are too few files to hold whole ones out, so parts of them are. "
        "The model will score lower on a file that it has seen none of."
    )
    return frozenset()


def drawn_passages(
    stretches: Iterable[str], share: float, dice: random.Random
) -> Iterator[Passage]:
    """The opening, and of the rest a share, drawn at even steps from a random start.

    That spares reading most lines of a large file. A small one is all opening.
    """
    passages = _passages(stretches)
    yield Passage(next(passages))
    owed = _PASSAGE * dice.random()  # characters
    for text in passages:
        owed += share * len(text)
        is_drawn = owed >= _PASSAGE
        if is_drawn:
            owed -= len(text)
        yield Passage(text, is_drawn)


def _passages(stretches: Iterable[str]) -> Iterator[str]:
    size, rest = _OPENING, ""
    for stretch in stretches:
        text, start = rest + stretch, 0
        while end := text.find("\n", start + size) + 1:
            yield text[start:end]
            start, size = end, _PASSAGE
        rest = text[start:]
    yield rest


def divide(
    stretches: Iterator[str], share: float, held_share: float, dice: random.Random
) -> Iterator[tuple[str, str]]:
    """Sample lines, and hold out documents: runs of lines between blank ones, or else lines."""
    if share == 1 and not held_share:
        yield from ((stretch, "") for stretch in stretches)
        return
    has_documents = held = None
    for stretch in stretches:
        if has_documents is None:
            has_documents = bool(_BLANK_LINE.search(stretch))
        training: list[str] = []
        held_out: list[str] = []
        for line in stretch.split("\n")[:-1]:
            if not line.strip():
                if held:
                    held_out.append("\n")
                held = None
                continue
            if held is None or not has_documents:
                held = dice.random() < held_share
            if dice.random() < share:
                (held_out if held else training).append(line + "\n")
        yield "".join(training), "".join(held_out)
