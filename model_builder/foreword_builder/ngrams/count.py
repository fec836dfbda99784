"""Stage 6: merge the runs' n-grams of one shard into counts, for every order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import START_ID
from foreword_builder.corpus.chunks import WEIGHT_STEP, Chunk
from foreword_builder.execution.task_runner import load_arrays, save_arrays
from foreword_builder.ngrams.runs import Keys, Shard, Slice, read_slice, sort_with_places

Floats = NDArray[Any]  # of 32 or 64 bits
Indexes = NDArray[np.integer]

# Smoothing needs to know how many n-grams have each count below this.
COUNTS_OF_INTEREST = 7
_DENSE = 8  # possible keys for each key, up to which a table of them all takes no more than sorting


class Counts(NamedTuple):
    """The n-grams whose contexts have one length, sorted by context and then by token."""

    # One for each context:
    parents: Indexes  # the context without its oldest token, in the level below
    oldest: Indexes
    masses: Floats  # the weight of its occurrences
    # One for each n-gram:
    contexts: Indexes
    tokens: Indexes
    suffixes: Indexes  # the n-gram without its oldest token, in the level below
    seen: NDArray[np.uint8]  # occurrences, up to 255
    times: Floats  # what is smoothed: occurrences, or for Kneser-Ney distinct left neighbours
    weights: Floats  # the same, each weighted by its source


class Tally(NamedTuple):
    """Exact sums for some n-grams: occurrences and their weight, then the same as smoothed."""

    seen: Floats
    masses: Floats
    times: Floats
    weights: Floats

    def summed(self, groups: Indexes, size: int) -> "Tally":
        return Tally(*(np.bincount(groups, column, size) for column in self))

    def for_suffixes(self, repeats: float, is_real: NDArray[np.bool_] | bool = True) -> "Tally":
        """An n-gram seen k times counts k ** repeats times towards its suffix; padding, k times."""
        if repeats == 1:
            return self
        times = np.round(self.seen**repeats) if repeats else 1.0
        mean_weights = np.round(self.masses / self.seen / WEIGHT_STEP) * WEIGHT_STEP
        return self._replace(
            times=np.where(is_real, times, self.seen),
            weights=np.where(is_real, times * mean_weights, self.masses),
        )


@dataclass(frozen=True)
class Counter:
    chunks: Sequence[Chunk]
    vocabulary_size: int
    order: int
    repeats: float  # 0 for Kneser-Ney's distinct left neighbours, 1 for plain counts

    def count_shard(self, shard: Shard) -> tuple[Tally, NDArray[np.int64]]:
        """Write the shard's counts. Return its share of the unigrams and the counts of counts."""
        size = self.vocabulary_size
        spectra = np.zeros((self.order - 1, COUNTS_OF_INTEREST), np.int64)
        keys, tally = np.zeros(0, np.int64), Tally(*np.zeros((4, 0)))
        for number, wanted in enumerate(shard.slices):
            new_keys, new_tally, levels = self._count_slice(shard, wanted)
            save_arrays(_slice_file(shard, number), [new_keys, *(a for c in levels for a in c)])
            for length, level in enumerate(levels, 1):
                spectra[length] += spectrum(level.times)
            keys, groups = _distinct(np.append(keys, new_keys))
            tally = Tally(*np.hstack([np.array(tally), np.array(new_tally)])).summed(
                groups, len(keys)
            )
        pivots = np.array(shard.pivots)
        contexts, tokens = np.divmod(keys, size)
        bigrams = _counts(np.zeros_like(pivots), pivots, contexts, tokens, tokens, tally)
        save_arrays(shard.file("bigrams"), [keys, *bigrams])
        spectra[0] = spectrum(bigrams.times)
        return tally.for_suffixes(self.repeats).summed(tokens, size), spectra

    def _count_slice(self, shard: Shard, wanted: Slice) -> tuple[Keys, Tally, list[Counts]]:
        """A slice's part of the bigrams, and its longer n-grams."""
        size = self.vocabulary_size
        keys, rows, weights = read_slice(self.chunks, wanted, self.order)
        context, second = np.divmod(keys - shard.pivots.start * size, size)
        # A context that reaches back past a paragraph's start is padding, and is not stored.
        oldest, is_real = np.array(shard.pivots), np.ones(len(shard.pivots), bool)
        tree = []
        for column in [second, *rows.T[1:]][: self.order - 2]:
            keys, context = _distinct(context * size + column)
            parents, older = np.divmod(keys, size)
            is_real, oldest = (is_real & (oldest != START_ID))[parents], older
            tree.append((parents, oldest, is_real))

        keys, groups = _distinct(context * size + rows[:, 0])
        seen, masses = np.bincount(groups).astype(float), np.bincount(groups, weights)
        tally = Tally(seen, masses, seen, masses)
        del rows, weights, context, second, groups
        levels: list[Counts] = []
        for parents, oldest, is_real in reversed(tree):
            contexts, tokens = np.divmod(keys, size)
            keys, suffixes = _distinct(parents[contexts] * size + tokens)
            levels.insert(0, _counts(parents, oldest, contexts, tokens, suffixes, tally))
            tally = tally.for_suffixes(self.repeats, is_real[contexts]).summed(suffixes, len(keys))
        return keys, tally, list(_without_padding(levels, [real for _, _, real in tree]))


def read_counts(shard: Shard) -> tuple[Counts, Iterator[list[Counts]]]:
    """A shard's bigrams, and slice by slice the longer n-grams that stand on them."""
    bigram_keys, *bigrams = load_arrays(shard.file("bigrams"))

    def read_levels(number: int) -> list[Counts]:
        keys, *arrays = load_arrays(_slice_file(shard, number))
        step = len(Counts._fields)
        levels = [Counts(*arrays[at : at + step]) for at in range(0, len(arrays), step)]
        if levels and len(shard.slices) > 1:
            suffixes = bigram_keys.searchsorted(keys)[levels[0].suffixes]
            levels[0] = levels[0]._replace(suffixes=suffixes)
        return levels

    return Counts(*bigrams), map(read_levels, range(len(shard.slices)))


def spectrum(times: Floats) -> NDArray[np.int64]:
    """How many n-grams have each small count."""
    small = np.minimum(times, COUNTS_OF_INTEREST).astype(np.int64)
    return np.bincount(small, minlength=COUNTS_OF_INTEREST)[:COUNTS_OF_INTEREST]


def _slice_file(shard: Shard, number: int) -> Path:
    return shard.file(f"slice{number}")


def _distinct(keys: Keys) -> tuple[Keys, Keys]:
    """As `np.unique` with `return_inverse`, but faster."""
    if (span := keys.max(initial=0) + 1) < _DENSE * len(keys):
        is_present = np.zeros(span, bool)
        is_present[keys] = True
        distinct = np.flatnonzero(is_present)
        ranks = np.empty(span, np.int32)
        ranks[distinct] = np.arange(len(distinct))
        return distinct, ranks.take(keys).astype(np.int64)
    ordered, places = sort_with_places(keys)
    is_first = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    groups = np.empty_like(places)
    groups[places] = np.cumsum(is_first) - 1
    return ordered[is_first], groups


def _counts(
    parents: Keys, oldest: Keys, contexts: Keys, tokens: Keys, suffixes: Keys, tally: Tally
) -> Counts:
    return Counts(
        parents.astype(np.int32),
        oldest.astype(np.int32),
        np.bincount(contexts, tally.masses, len(parents)).astype(np.float32),
        contexts.astype(np.int32),
        tokens.astype(np.int32),
        suffixes.astype(np.int32),
        np.minimum(tally.seen, 255).astype(np.uint8),
        tally.times.astype(np.float32),
        tally.weights.astype(np.float32),
    )


def _without_padding(levels: list[Counts], reality: list[NDArray[np.bool_]]) -> Iterator[Counts]:
    context_places: Any = None
    ngram_places: Any = None
    for level, is_real in zip(levels, reality, strict=True):
        if context_places is not None:
            level = level._replace(
                parents=context_places[level.parents], suffixes=ngram_places[level.suffixes]
            )
        kept = is_real[level.contexts]
        context_places = np.cumsum(is_real, dtype=np.int32) - 1
        ngram_places = np.cumsum(kept, dtype=np.int32) - 1
        level = level._replace(contexts=context_places[level.contexts])
        columns: Sequence[Any] = level
        yield Counts(*(a[is_real] for a in columns[:3]), *(a[kept] for a in columns[3:]))
