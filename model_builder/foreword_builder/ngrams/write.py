"""The writing step: quantise and pack each shard, and join the shards into a model file.

The sections are described in docs/model-format.md.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from foreword.model.model_file import write_model
from foreword.model.packing import CODES, entry_width, pack_entries
from foreword.model.vocabulary import Lexicon
from foreword_builder.execution.task_runner import load_arrays, save_arrays
from foreword_builder.ngrams.count import FloatArray, IndexArray
from foreword_builder.ngrams.estimate import STUPID_BACKOFF
from foreword_builder.ngrams.prune import PrunedLevel, Pruner
from foreword_builder.ngrams.runs import Shard

# What the 7-bit codes stand for. Steps are finest where most values lie and matter most.
PROBABILITIES = np.exp(-3 * np.expm1(np.arange(CODES) / 66))
BACKOFFS = STUPID_BACKOFF ** (np.sinh(np.arange(-40, CODES - 40) / 26) / np.sinh(1))

_HEADER_AND_DIRECTORY_BYTES = 2000


def section_names(order: int) -> list[str]:
    """Return the names of the sections that hold n-grams, in the order in which they are packed."""
    return [f"{kind}{length}" for length in range(1, order) for kind in ("contexts", "followers")]


def pack_shard(pruner: Pruner, order: int, threshold: int, shard: Shard) -> None:
    """Prune a shard and write its `packed` file: each section's entries and row lengths."""
    width = entry_width(len(pruner.smoother.unigrams))
    entries: dict[str, bytes] = defaultdict(bytes)
    lengths: dict[str, list[IndexArray]] = defaultdict(lambda: [np.zeros(0, np.int64)])

    def add(length: int, level: PrunedLevel) -> None:
        counts, ngrams, contexts = level.counts, level.ngrams, level.contexts
        codes = _nearest_codes(BACKOFFS, level.backoffs[contexts])
        entries[f"contexts{length}"] += pack_entries(counts.oldest[contexts], codes, width)
        codes = _nearest_codes(PROBABILITIES, level.probabilities(ngrams))
        entries[f"followers{length}"] += pack_entries(counts.tokens[ngrams], codes, width)
        rows = np.bincount(counts.contexts[ngrams], minlength=len(counts.parents))
        lengths[f"followers{length}"].append(rows[contexts])

    bigrams, slices = pruner.prune(shard, threshold)
    add(1, bigrams)
    extensions_of_pivots = np.zeros(len(shard.pivots), np.int64)
    for levels in slices:
        for length, (below, level) in enumerate(zip([bigrams, *levels], levels, strict=False), 2):
            add(length, level)
            parents = level.counts.parents[level.contexts]
            rows = np.bincount(parents, minlength=len(below.counts.parents))[below.contexts]
            if below is bigrams:
                extensions_of_pivots += rows
            else:
                lengths[f"contexts{length}"].append(rows)
    # Every slice may extend the same pivot, so these rows are complete only now.
    lengths["contexts2"].append(extensions_of_pivots)
    arrays: list[Any] = []
    for name in section_names(order):
        arrays += [np.frombuffer(entries[name], np.uint8), np.concatenate(lengths[name])]
    save_arrays(shard.file("packed"), arrays)


def fixed_size(unsharded: Mapping[str, bytes], facts: Mapping[str, Any]) -> int:
    """Return an upper bound on the bytes that the file takes however much is pruned."""
    vocabulary_size = len(unsharded["fragments"])  # it has a byte for each token
    # Each token is a context, with an entry, two row offsets and a share of their wraps.
    as_contexts = int(vocabulary_size * (entry_width(vocabulary_size) + 2 + 4 / 256))
    directory = len(json.dumps(facts)) + _HEADER_AND_DIRECTORY_BYTES
    return as_contexts + sum(map(len, unsharded.values())) + directory


def join_shards(
    shards: Sequence[Shard],
    unsharded: Mapping[str, bytes],
    facts: Mapping[str, Any],
    output: Path,
) -> None:
    """Write the model file from the shards' `packed` files and the `unsharded` sections."""
    vocabulary_size = len(unsharded["fragments"])  # it has a byte for each token
    folder = shards[0].stem.parent
    sections: dict[str, Path] = {}
    rows: Counter[str] = Counter()
    totals: Counter[str] = Counter()

    def append(name: str, data: bytes) -> None:
        with sections.setdefault(name, folder / f"section-{name}").open("ab") as file:
            file.write(data)

    def append_rows(name: str, lengths: IndexArray) -> None:
        """Append rows of these lengths to a section, in the form that `Offsets` reads."""
        ends = totals[name] + np.cumsum(lengths)
        wraps = np.diff(ends // 256, prepend=totals[name] // 256)
        wrap_rows = rows[name] + np.repeat(np.arange(len(ends)), wraps)
        append(f"{name}.rows", ends.astype(np.uint8).tobytes())
        append(f"{name}.wraps", wrap_rows.astype("<u4").tobytes())
        rows[name] += len(lengths)
        totals[name] += int(lengths.sum())

    for name, data in unsharded.items():
        append(name, data)
    names = section_names(facts["order"])
    for name in names:
        append_rows(name, np.array([0]))
    append_rows("contexts1", np.array([vocabulary_size]))
    for shard in shards:
        arrays = load_arrays(shard.file("packed"))
        for name in names:
            append(name, next(arrays).tobytes())
            append_rows(name, next(arrays))
    for name in names:
        append(name, b"\0")  # entries are read four bytes at a time
    ngrams = [vocabulary_size, *(totals[name] for name in names if name.startswith("followers"))]
    write_model(output, {**facts, "ngrams": ngrams}, sections)


def word_sections(lexicon: Lexicon, unigrams: FloatArray) -> dict[str, bytes]:
    """Return the sections for the vocabulary, the unigrams and the two codebooks."""
    return {
        "tokens": "\n".join(lexicon.tokens).encode(),
        "frequencies": lexicon.frequencies.astype("<f4").tobytes(),
        "fragments": lexicon.is_affix.tobytes(),
        "unigrams": unigrams.astype("<f4").tobytes(),
        "probabilities": PROBABILITIES.astype("<f4").tobytes(),
        "backoffs": BACKOFFS.astype("<f4").tobytes(),
    }


def _nearest_codes(codebook: FloatArray, values: FloatArray) -> IndexArray:
    """Return the code nearest to each value on a log scale, in a codebook that decreases."""
    boundaries = np.sqrt(codebook[:-1] * codebook[1:])
    return np.searchsorted(-boundaries, -values)
