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
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import START_ID, ModelIds
from foreword.model.vocabulary import Lexicon, Vocabulary
from foreword_builder.corpus.chunks import Chunk
from foreword_builder.execution.task_runner import TaskRunner, load_arrays, save_arrays

Keys = NDArray[np.int64]

_BYTES_PER_ROW_AND_ORDER = 60
_LARGEST_SLICE = 1_500_000  # rows; larger ones sort more slowly
_SAMPLE_STEP = 1000


class Slice(NamedTuple):
    low: int  # its first key
    high: int  # the next slice's
    samples_below: NDArray[np.int64]  # for each run, how many of its sampled keys are below those


@dataclass(frozen=True)
class Shard:
    """A range of pivots. One too common to fit in memory is sliced by the token before it."""

    stem: Path
    pivots: range
    slices: tuple[Slice, ...]

    def file(self, kind: str) -> Path:
        return self.stem.with_suffix(f".{kind}")


def sort_chunks(
    chunks: Sequence[Chunk], lexicon: Lexicon, order: int, runner: TaskRunner
) -> list[Shard]:
    lexicon_file = runner.scratch / "lexicon"
    lexicon_file.write_bytes(pickle.dumps(lexicon))
    samples = list(runner.run("Sorting", partial(write_run, lexicon_file, order), chunks))
    for chunk in chunks:
        chunk.file("numbers").unlink()
    rows = min(runner.working_memory // (_BYTES_PER_ROW_AND_ORDER * order), _LARGEST_SLICE)
    plan = _plan_shards(np.sort(np.concatenate(samples)), rows, len(lexicon.tokens))
    all_cuts = np.unique(np.concatenate(list(plan.values())))
    below = np.array([sample.searchsorted(all_cuts) for sample in samples])
    shards = []
    for pivots, cuts in plan.items():
        bounds = enumerate(pairwise(cuts), int(all_cuts.searchsorted(cuts[0])))
        slices = tuple(Slice(low, high, below[:, at : at + 2]) for at, (low, high) in bounds)
        shards.append(Shard(runner.scratch / f"shard{pivots.start}", pivots, slices))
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


def write_run(lexicon_file: Path, order: int, chunk: Chunk) -> Keys:
    """Write a chunk's `run` and token `times`, and return a sample of the keys.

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
    run = np.empty(len(keys), _record(order))
    run["key"], run["row"] = keys, np.stack([predicted, *history[2:]], axis=1).take(places, 0)
    chunk.file("run").write_bytes(run.data)
    return keys[_SAMPLE_STEP // 2 :: _SAMPLE_STEP].copy()


def read_slice(
    chunks: Sequence[Chunk], wanted: Slice, order: int
) -> tuple[Keys, ModelIds, NDArray[np.float64]]:
    """The keys, rows and weights that all runs hold of a slice."""
    record = _record(order)
    keys, rows = [], []
    for chunk, (first, last) in zip(chunks, wanted.samples_below.tolist(), strict=True):
        # It lies between the sampled key before it and the one after.
        start = max((first - 1) * _SAMPLE_STEP + _SAMPLE_STEP // 2, 0)
        stop = last * _SAMPLE_STEP + _SAMPLE_STEP // 2
        part = np.fromfile(chunk.file("run"), record, stop - start, offset=start * record.itemsize)
        part = part[slice(*part["key"].searchsorted([wanted.low, wanted.high]))]
        keys.append(part["key"])
        rows.append(part["row"])
    weights = np.repeat([chunk.weight for chunk in chunks], list(map(len, keys)))
    return np.concatenate(keys), np.concatenate(rows), weights


def delete_runs(chunks: Sequence[Chunk]) -> None:
    for chunk in chunks:
        chunk.file("run").unlink()


def _record(order: int) -> np.dtype[Any]:
    return np.dtype([("key", np.int64), ("row", np.int32, (max(order - 2, 1),))])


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
