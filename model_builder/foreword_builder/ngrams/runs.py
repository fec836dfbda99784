"""The sorting step: turn each chunk into a sorted run of n-grams, and plan how to merge the runs.

This is the first half of an external merge sort, and `count.py` is the second.

An n-gram is sorted by its *pivot*, the token just before the predicted one. All n-grams with the
same context have the same pivot, and so have their suffixes down to the bigram. A *shard*, which is
a range of pivots, can therefore be counted, smoothed and pruned independently of the others.

For example, at order 3 the paragraphs `a b c`, `a b d` and `b c` give this run, with a record for
each token. `<s>` marks both ends of a paragraph, and pads a context that is too short.

    n-gram       key (pivot, token before it)   row (predicted token)
    <s> <s> a    <s>, a                         a       twice
    <s> <s> b    <s>, b                         b
    <s> a b      a, <s>                         b       twice
    <s> b c      b, <s>                         c
    a b c        b, a                           c
    a b d        b, a                           d
    b c <s>      c, b                           <s>     twice
    b d <s>      d, b                           <s>

The three records with the pivot `b` are all that it takes to count what follows `b`, `<s> b` and `a
b`. Under the pivot `<s>`, the key repeats the predicted token: see `write_run`.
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

from foreword.model.ids import START_ID, AnyIds, ModelIds
from foreword.model.vocabulary import Lexicon, Vocabulary
from foreword_builder.corpus.chunks import Chunk
from foreword_builder.execution.task_runner import TaskRunner, load_arrays, save_arrays

# Two numbers packed into one, as `first * vocabulary_size + second`, so that one sort orders both.
NgramKeys = NDArray[np.int64]

_BYTES_PER_ROW_AND_ORDER = 60
_LARGEST_SLICE = 1_500_000  # rows; larger ones sort more slowly
_SAMPLE_STEP = 1000  # one key in so many is sampled from each run, to plan the shards


class ShardSlice(NamedTuple):
    """A range of one shard's keys, whose records fit in a worker's memory together."""

    low: int  # its first key
    high: int  # the next slice's first key
    # For each run, how many of its sampled keys are below `low`, and how many below `high`.
    sample_ranges: NDArray[np.int64]


@dataclass(frozen=True)
class Shard:
    """A range of pivots whose n-grams one task processes.

    A pivot that is too common to fit in memory has a shard of its own, which is divided into slices
    by the token before the pivot. Any other shard is a single slice.
    """

    stem: Path  # of its scratch files
    pivots: range
    slices: tuple[ShardSlice, ...]

    def file(self, kind: str) -> Path:
        return self.stem.with_suffix(f".{kind}")


def sort_chunks(
    chunks: Sequence[Chunk], lexicon: Lexicon, order: int, runner: TaskRunner
) -> list[Shard]:
    """Write a sorted run for each chunk, and return the shards that divide up the runs' keys."""
    lexicon_file = runner.scratch / "lexicon"
    lexicon_file.write_bytes(pickle.dumps(lexicon))
    samples = list(runner.run("Sorting", partial(write_run, lexicon_file, order), chunks))
    for chunk in chunks:
        chunk.file("numbers").unlink()
    rows = min(runner.working_memory // (_BYTES_PER_ROW_AND_ORDER * order), _LARGEST_SLICE)
    plan = _plan_shards(np.sort(np.concatenate(samples)), rows, len(lexicon.tokens))
    all_cuts = np.unique(np.concatenate(list(plan.values())))
    samples_below = np.array([sample.searchsorted(all_cuts) for sample in samples])
    shards = []
    for pivots, cuts in plan.items():
        first_cut = int(all_cuts.searchsorted(cuts[0]))
        slices = tuple(
            ShardSlice(low, high, samples_below[:, cut : cut + 2])
            for cut, (low, high) in enumerate(pairwise(cuts), first_cut)
        )
        shards.append(Shard(runner.scratch / f"shard{pivots.start}", pivots, slices))
    return shards


def _plan_shards(sample: NgramKeys, rows: int, vocabulary_size: int) -> dict[range, list[int]]:
    """Map each shard's pivots to the keys that bound its slices, of about `rows` rows each."""
    step = max(rows // _SAMPLE_STEP, 1)  # sampled keys for each slice
    pivots_at_steps = sample[step::step] // vocabulary_size
    pivot_starts = sample.searchsorted(np.arange(vocabulary_size + 1) * vocabulary_size)
    common_pivots = np.flatnonzero(np.diff(pivot_starts) > step // 4)
    # Cut before each pivot that a step falls in, and after any that fills a quarter of a slice.
    edges = {0, vocabulary_size, *pivots_at_steps.tolist(), *(common_pivots + 1).tolist()}
    plan = {}
    for low, high in pairwise(sorted(edges)):
        cuts = {low * vocabulary_size, high * vocabulary_size}
        if high - low == 1:  # only a shard of one pivot is sliced
            own_keys = sample[pivot_starts[low] : pivot_starts[high]]
            cuts.update(own_keys[step::step].tolist())
        plan[range(low, high)] = sorted(cuts)
    return plan


def write_run(lexicon_file: Path, order: int, chunk: Chunk) -> NgramKeys:
    """Write a chunk's `run` file and its token `counts`, and return a sample of the keys.

    Each record of the run has a key, which holds the pivot and the token before it, and a row,
    which holds the predicted token and then any older tokens of the context.
    """
    vocabulary = _vocabulary_in(lexicon_file)
    ids = _encode(chunk, vocabulary)
    save_arrays(
        chunk.file("counts"), [np.bincount(ids, minlength=len(vocabulary)).astype(np.int32)]
    )
    predicted, history = ids[1:], [ids[:-1]]
    for _ in range(max(order - 2, 1)):
        history.append(np.where(history[-1] == START_ID, START_ID, np.roll(history[-1], 1)))
    # Nothing precedes a paragraph's start, so its key takes the predicted token in that position.
    # That lets its many rows be divided among slices.
    second = np.where(history[0] == START_ID, predicted, history[1])
    keys, indexes = sort_with_indexes(history[0].astype(np.int64) * len(vocabulary) + second)
    run = np.empty(len(keys), _record_type(order))
    run["key"] = keys
    run["row"] = np.stack([predicted, *history[2:]], axis=1).take(indexes, 0)
    chunk.file("run").write_bytes(run.data)
    return keys[_SAMPLE_STEP // 2 :: _SAMPLE_STEP].copy()


def read_slice(
    chunks: Sequence[Chunk], wanted: ShardSlice, order: int
) -> tuple[NgramKeys, AnyIds, NDArray[np.float64]]:
    """Return the keys, rows and source weights of a slice's records, from every chunk's run."""
    record = _record_type(order)
    keys, rows = [], []
    for chunk, (first, last) in zip(chunks, wanted.sample_ranges.tolist(), strict=True):
        # Read from the last sampled key before the slice to the first after it, and then trim.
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


def _record_type(order: int) -> np.dtype[Any]:
    return np.dtype([("key", np.int64), ("row", np.int32, (max(order - 2, 1),))])


def sort_with_indexes(keys: NgramKeys) -> tuple[NgramKeys, NDArray[np.int64]]:
    """Return the keys in sorted order, and the index that each had before."""
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        indexes = keys.argsort()
        return keys[indexes], indexes
    # Sorting keys with their indexes in the low bits is several times as fast as argsort.
    packed = keys << index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> index_bits, packed & ((1 << index_bits) - 1)


def _encode(chunk: Chunk, vocabulary: Vocabulary) -> ModelIds:
    """Return the chunk's token ids, with one START between paragraphs and at either end."""
    tokens = chunk.tokens()
    (numbers,) = load_arrays(chunk.file("numbers"))
    ids = vocabulary.encode_indexed(tokens, numbers)
    return ids[(ids != START_ID) | (np.append(-1, ids[:-1]) != START_ID)]


@lru_cache(maxsize=1)
def _vocabulary_in(lexicon_file: Path) -> Vocabulary:
    return Vocabulary(pickle.loads(lexicon_file.read_bytes()))
