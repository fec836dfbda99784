"""Choosing which part of a corpus is read, and which of that is held out for evaluation."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from foreword.text.secrets.seed_phrases import may_go_on_after
from foreword_builder.corpus.sources import Warn, text_bytes
from foreword_builder.recipe import Recipe

# A blank line with text above and below it, as in "one\n\ntwo".
_BLANK_LINE = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n\s*\S")
# Without this limit, a long list of common words would be sampled whole or not at all.
_MOST_LINKED_LINES = 100


def files_to_hold_out(
    files: Sequence[Sequence[Path]], recipe: Recipe, warn: Warn
) -> frozenset[Path]:
    """Choose whole files that make up about `recipe.holdout` of the corpus.

    Return none if there are too few files for that. Parts of files are then held out instead.
    """
    if not recipe.holdout:
        return frozenset()
    sizes = {file: text_bytes(file) for found in files for file in found}
    # A file that was named beside folders, or given a weight, is wanted in the model.
    only_files_named = all(len(found) == 1 for found in files)
    protected = {
        found[0]
        for source, found in zip(recipe.sources, files, strict=True)
        if len(found) == 1 and (source.weight != 1 or not only_files_named)
    }
    wanted = recipe.holdout * sum(sizes.values())
    most = min(2.5 * wanted, 0.95 * sum(sizes.values()))
    chosen: set[Path] = set()
    size = 0
    for file in random.Random(recipe.seed).sample(list(sizes), len(sizes)):
        if file not in protected and size < wanted and size + sizes[file] <= most:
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


def sample_and_hold_out(
    segments: Iterator[str], share: float, held_out_share: float, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Sample `share` of each segment's lines, and yield them as training and held-out text.

    Whole documents are held out. A document is a run of lines between blank ones, or a single line
    if the first segment has no blank lines.
    """
    if share == 1 and not held_out_share:
        yield from ((segment, "") for segment in segments)
        return
    has_documents = None
    is_held_out = is_sampled = is_in_document = is_linked = False
    linked_lines = 0
    for segment in segments:
        if has_documents is None:
            has_documents = bool(_BLANK_LINE.search(segment))
        training: list[str] = []
        held_out: list[str] = []
        for line in segment.split("\n")[:-1]:
            if not line.strip():
                if is_held_out and is_in_document:
                    held_out.append("\n")
                is_in_document = False
                continue
            if not is_linked:
                if not (is_in_document and has_documents):
                    is_held_out = rng.random() < held_out_share
                is_sampled = rng.random() < share
            if is_sampled:
                (held_out if is_held_out else training).append(line + "\n")
            is_in_document = True
            # Half of a seed phrase would pass for prose, so a line that may continue one is
            # linked to the line before: both are sampled, or held out, or neither is.
            linked_lines = linked_lines + 1 if may_go_on_after(line) else 0
            is_linked = linked_lines % _MOST_LINKED_LINES > 0
        yield "".join(training), "".join(held_out)
