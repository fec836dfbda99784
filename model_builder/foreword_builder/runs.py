"""Stage 5: turn each chunk into a sorted run of n-grams, and plan how to merge the runs.

An n-gram is filed under its *pivot*, the token just before the predicted one. Its context's other
followers and all its shorter forms have the same pivot, so a shard of pivots can be counted,
smoothed and pruned with no sight of the others.
"""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword.vocabulary import START_ID, Ids, Lexicon, Vocabulary
from foreword_builder.chunks import Chunk
from foreword_builder.workshop import Workshop, load_arrays, save_arrays

Keys = NDArray[np.int64]
Spans = NDArray[np.int64]  # where a slice starts and stops in each run

_BYTES_PER_ROW_AND_ORDER = 60
_LARGEST_SLICE = 1_500_000  # rows; larger ones sort more slowly
_SAMPLE_STEP = 1000


@dataclass(frozen=True)
class Shard:
    """A range of pivots. One too common to fit in memory is sliced by the token before it."""

    stem: Path
    pivots: range
    slices: tuple[Spans, ...]

    def file(self, kind: str) -> Path:
        return self.stem.with_suffix(f".{kind}")


def sort_chunks(
    chunks: Sequence[Chunk], lexicon: Lexicon, order: int, workshop: Workshop
) -> list[Shard]:
    lexicon_file = workshop.scratch / "lexicon"
    lexicon_file.write_bytes(pickle.dumps(lexicon))
    samples = list(workshop.run("Sorting", partial(write_run, lexicon_file, order), chunks))
    for chunk in chunks:
        chunk.file("numbers").unlink()
    rows = min(workshop.working_memory // (_BYTES_PER_ROW_AND_ORDER * order), _LARGEST_SLICE)
    plan = _plan_shards(np.sort(np.concatenate(samples)), rows, len(lexicon.tokens))
    all_cuts = np.unique(np.concatenate(list(plan.values())))
    places = np.array(list(workshop.run("Dividing", partial(_places_in_run, all_cuts), chunks)))
    shards = []
    for pivots, cuts in plan.items():
        slices = tuple(places[:, at : at + 2] for at in all_cuts.searchsorted(cuts[:-1]))
        shards.append(Shard(workshop.scratch / f"shard{pivots.start}", pivots, slices))
    return shards


def _plan_shards(sample: Keys, rows: int, size: int) -> dict[range, list[int]]:
    """Each shard's pivots, and the keys that bound its slices of about so many rows."""
    step = max(rows // _SAMPLE_STEP, 1)
    splits = sample[step::step]
    # Cut before each pivot that a split falls in, and also after it if it fills a slice.
    edges = {0, size, *(splits // size).tolist()}
    spans = sample.searchsorted(np.arange(size + 1) * size)
    edges.update((np.flatnonzero(np.diff(spans) > step // 4) + 1).tolist())
    plan = {}
    for low, high in pairwise(sorted(edges)):
        inner = sample[spans[low] : spans[high]][step::step] if high - low == 1 else sample[:0]
        plan[range(low, high)] = sorted({low * size, *inner.tolist(), high * size})
    return plan


def _places_in_run(cuts: Keys, chunk: Chunk) -> Keys:
    return np.fromfile(chunk.file("keys"), np.int64).searchsorted(cuts)


def write_run(lexicon_file: Path, order: int, chunk: Chunk) -> Keys:
    """Write a chunk's `keys`, `rows` and token `times`, and return a sample of the keys.

    A key holds the pivot and the token before it; a row, the predicted token and any older ones.
    """
    vocabulary = _vocabulary_in(lexicon_file)
    ids = _encode(chunk, vocabulary)
    save_arrays(chunk.file("times"), [np.bincount(ids, minlength=len(vocabulary)).astype(np.int32)])
    predicted, history = ids[1:], [ids[:-1]]
    for _ in range(max(order - 2, 1)):
        history.append(np.where(history[-1] == START_ID, START_ID, np.roll(history[-1], 1)))
    # Nothing precedes a paragraph's start, so the spare place spreads those many rows out.
    second = np.where(history[0] == START_ID, predicted, history[1])
    keys, places = sort_with_places(history[0].astype(np.int64) * len(vocabulary) + second)
    chunk.file("keys").write_bytes(keys.data)
    rows = np.stack([predicted, *history[2:]], axis=1).take(places, 0)
    chunk.file("rows").write_bytes(rows.tobytes())
    return keys[_SAMPLE_STEP // 2 :: _SAMPLE_STEP].copy()


def read_slice(
    chunks: Sequence[Chunk], spans: Spans, order: int
) -> tuple[Keys, Ids, NDArray[np.float64]]:
    """The keys, rows and weights that all runs hold of a slice."""

    def part(path: Path, row: np.dtype[Any], start: int, stop: int) -> NDArray[Any]:
        return np.fromfile(path, row, stop - start, offset=start * row.itemsize)

    key, row = np.dtype(np.int64), np.dtype((np.int32, (max(order - 2, 1),)))
    keys, rows = [], []
    for chunk, (start, stop) in zip(chunks, spans.tolist(), strict=True):
        keys.append(part(chunk.file("keys"), key, start, stop))
        rows.append(part(chunk.file("rows"), row, start, stop))
    weights = np.repeat([chunk.weight for chunk in chunks], list(map(len, keys)))
    return np.concatenate(keys), np.concatenate(rows), weights


def delete_runs(chunks: Sequence[Chunk]) -> None:
    for chunk in chunks:
        chunk.file("keys").unlink()
        chunk.file("rows").unlink()


def sort_with_places(keys: Keys) -> tuple[Keys, Keys]:
    """The keys in order, and where each came from."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        places = keys.argsort()
        return keys[places], places
    # Several times as fast as argsort.
    packed = keys << place_bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> place_bits, packed & ((1 << place_bits) - 1)


def _encode(chunk: Chunk, vocabulary: Vocabulary) -> NDArray[Any]:
    """The chunk's ids, with one START between paragraphs and at either end."""
    tokens = chunk.tokens()
    (numbers,) = load_arrays(chunk.file("numbers"))
    ids = vocabulary.encode_numbered(tokens, numbers)
    return ids[(ids != START_ID) | (np.append(-1, ids[:-1]) != START_ID)]


@lru_cache(maxsize=1)
def _vocabulary_in(lexicon_file: Path) -> Vocabulary:
    return Vocabulary(pickle.loads(lexicon_file.read_bytes()))
