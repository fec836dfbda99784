"""Which part of a corpus is read, and which of that is kept out to score the model on."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from foreword.text.secrets.seed_phrases import may_go_on_after
from foreword_builder.corpus.sources import Warn, text_bytes
from foreword_builder.recipe import Recipe

_BLANK_LINE = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n\s*\S")
_MOST_TIED = 100  # lines, or a list of common words would be drawn whole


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


def divide(
    stretches: Iterator[str], share: float, held_share: float, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Sample lines, and hold out documents: runs of lines between blank ones, or else lines."""
    if share == 1 and not held_share:
        yield from ((stretch, "") for stretch in stretches)
        return
    has_documents = None
    is_held = is_drawn = is_in_document = is_tied = False
    tied_lines = 0
    for stretch in stretches:
        if has_documents is None:
            has_documents = bool(_BLANK_LINE.search(stretch))
        training: list[str] = []
        held_out: list[str] = []
        for line in stretch.split("\n")[:-1]:
            if not line.strip():
                if is_held and is_in_document:
                    held_out.append("\n")
                is_in_document = False
                continue
            if not is_tied:
                if not (is_in_document and has_documents):
                    is_held = rng.random() < held_share
                is_drawn = rng.random() < share
            if is_drawn:
                (held_out if is_held else training).append(line + "\n")
            is_in_document = True
            # Half of a seed phrase would pass for prose, so its lines share one fate.
            tied_lines = tied_lines + 1 if may_go_on_after(line) else 0
            is_tied = tied_lines % _MOST_TIED > 0
        yield "".join(training), "".join(held_out)
