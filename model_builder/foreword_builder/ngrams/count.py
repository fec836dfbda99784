"""The counting step: merge the runs' records for one shard into counts of every order.

Each n-gram has a *raw* count, its occurrences, and an *adjusted* count, which is what smoothing
uses. For Kneser-Ney below the highest order, that is the continuation count: the number of
distinct tokens that precede the n-gram. An n-gram that starts a paragraph has nothing before it,
and keeps its raw count. For the other smoothings, the two counts are equal.

The example in `runs.py` (`a b c`, `a b d` and `b c`, at order 3) gives these for Kneser-Ney:

    trigram   raw  adjusted    bigram  raw  adjusted    unigram  adjusted
    <s> a b   2    2           <s> a   2    2           <s>      2
    <s> b c   1    1           <s> b   1    1           a        1
    a b c     1    1           a b     2    1           b        2
    a b d     1    1           b c     2    2           c        1
    b c <s>   2    2           b d     1    1           d        1
    b d <s>   1    1           c <s>   2    1
                               d <s>   1    1

`a b` occurs twice, but only ever after `<s>`, whereas `b c` follows both `<s>` and `a`.

The *counts of counts* say how many n-grams have each adjusted count, and set the discounts. Here
four trigrams have a count of 1 and two a count of 2; five bigrams have 1 and two have 2.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import START_ID
from foreword_builder.corpus.chunks import WEIGHT_STEP, Chunk
from foreword_builder.execution.task_runner import load_arrays, save_arrays
from foreword_builder.ngrams.runs import NgramKeys, Shard, ShardSlice, read_slice, sort_with_indexes

FloatArray = NDArray[Any]  # of 32 or 64 bits
IndexArray = NDArray[np.integer]

# Counts of counts are kept for the counts below this, which is all that smoothing needs.
TRACKED_COUNTS = 7
# With fewer possible keys than this for each key given, a table of them all is as cheap as a sort.
_DENSE = 8


class NgramCounts(NamedTuple):
    """One level of a shard: its n-grams of one order, sorted by context and then by token.

    The levels form a tree of contexts, which grow backwards from the pivot. For the trigram
    `a b c`, the token is `c` and the context is `a b`, whose oldest token is `a`. The context's
    parent, `b`, and the n-gram's suffix, `b c`, are in the level below.
    """

    # One for each context:
    parents: IndexArray  # the context without its oldest token, as an index in the level below
    oldest: IndexArray  # the id of its oldest token
    context_weights: FloatArray  # its occurrences, each weighted by its source
    # One for each n-gram:
    contexts: IndexArray  # its context, as an index into the arrays above
    tokens: IndexArray  # the id of its last token
    suffixes: IndexArray  # the n-gram without its oldest token, as an index in the level below
    raw_counts: NDArray[np.uint8]  # capped at 255
    adjusted_counts: FloatArray
    adjusted_weights: FloatArray  # the adjusted counts, weighted by source


class CountSums(NamedTuple):
    """Exact raw and adjusted counts for some n-grams, each also weighted by source."""

    raw_counts: FloatArray
    raw_weights: FloatArray
    adjusted_counts: FloatArray
    adjusted_weights: FloatArray

    def summed(self, groups: IndexArray, size: int) -> "CountSums":
        """Return the totals for `size` groups, given the group that each n-gram is in."""
        return CountSums(*(np.bincount(groups, column, size) for column in self))

    def for_suffixes(self, repeats: float, is_real: NDArray[np.bool_] | bool = True) -> "CountSums":
        """Return what each n-gram contributes to the counts of its suffix.

        One that occurs k times adds k ** repeats to the suffix's adjusted count. A padded one,
        which is not `is_real`, adds k.
        """
        if repeats == 1:
            return self
        counts = np.round(self.raw_counts**repeats) if repeats else 1.0
        mean_weights = np.round(self.raw_weights / self.raw_counts / WEIGHT_STEP) * WEIGHT_STEP
        return self._replace(
            adjusted_counts=np.where(is_real, counts, self.raw_counts),
            adjusted_weights=np.where(is_real, counts * mean_weights, self.raw_weights),
        )


class _ContextLevel(NamedTuple):
    """The distinct contexts of one length in a slice, with fields as in `NgramCounts`."""

    parents: NDArray[np.int64]
    oldest: NDArray[np.int64]
    is_real: NDArray[np.bool_]  # false if it is padded, reaching back past a paragraph's start


@dataclass(frozen=True)
class ShardCounter:
    """The task that counts a shard's n-grams, with the settings that all shards share."""

    chunks: Sequence[Chunk]
    vocabulary_size: int
    order: int
    repeats: float  # 0 for Kneser-Ney's continuation counts, 1 for raw counts, or in between

    def count_shard(self, shard: Shard) -> tuple[CountSums, NDArray[np.int64]]:
        """Write the shard's counts to disk, for `read_counts`.

        Return the shard's contribution to the unigram counts, and its counts of counts, which
        have a row for each order from 2 up.
        """
        size = self.vocabulary_size
        histograms = np.zeros((self.order - 1, TRACKED_COUNTS), np.int64)
        # Several slices may hold the same bigram, so the bigrams are summed over them all.
        keys, sums = np.zeros(0, np.int64), CountSums(*np.zeros((4, 0)))
        for number, wanted in enumerate(shard.slices):
            new_keys, new_sums, levels = self._count_slice(shard, wanted)
            save_arrays(_slice_file(shard, number), [new_keys, *chain.from_iterable(levels)])
            for row, level in enumerate(levels, 1):
                histograms[row] += counts_of_counts(level.adjusted_counts)
            keys, groups = _distinct(np.append(keys, new_keys))
            old_and_new = CountSums(*np.hstack([np.array(sums), np.array(new_sums)]))
            sums = old_and_new.summed(groups, len(keys))
        pivots = np.array(shard.pivots)
        contexts, tokens = np.divmod(keys, size)
        # A bigram's suffix is a unigram, whose index is its token's id.
        bigrams = _make_level(np.zeros_like(pivots), pivots, contexts, tokens, tokens, sums)
        save_arrays(shard.file("bigrams"), [keys, *bigrams])
        histograms[0] = counts_of_counts(bigrams.adjusted_counts)
        return sums.for_suffixes(self.repeats).summed(tokens, size), histograms

    def _count_slice(
        self, shard: Shard, wanted: ShardSlice
    ) -> tuple[NgramKeys, CountSums, list[NgramCounts]]:
        """Return the keys and counts of a slice's bigrams, and its levels of longer n-grams."""
        size = self.vocabulary_size
        keys, rows, weights = read_slice(self.chunks, wanted, self.order)

        # Number the contexts, adding one older token at a time. `context` holds each record's.
        context, before_pivot = np.divmod(keys - shard.pivots.start * size, size)
        oldest, is_real = np.array(shard.pivots), np.ones(len(shard.pivots), bool)
        tree = []
        for older_tokens in [before_pivot, *rows.T[1:]][: self.order - 2]:
            can_extend = is_real & (oldest != START_ID)
            keys, context = _distinct(context * size + older_tokens)
            parents, oldest = np.divmod(keys, size)
            is_real = can_extend[parents]
            tree.append(_ContextLevel(parents, oldest, is_real))

        # Count the n-grams of the highest order.
        keys, groups = _distinct(context * size + rows[:, 0])
        raw_counts, raw_weights = np.bincount(groups).astype(float), np.bincount(groups, weights)
        sums = CountSums(raw_counts, raw_weights, raw_counts, raw_weights)
        del rows, weights, context, before_pivot, groups

        # Derive each lower order from the one above, by summing n-grams that share a suffix.
        levels: list[NgramCounts] = []
        for above in reversed(tree):
            contexts, tokens = np.divmod(keys, size)
            keys, suffixes = _distinct(above.parents[contexts] * size + tokens)
            level = _make_level(above.parents, above.oldest, contexts, tokens, suffixes, sums)
            levels.insert(0, level)
            sums = sums.for_suffixes(self.repeats, above.is_real[contexts])
            sums = sums.summed(suffixes, len(keys))
        return keys, sums, list(_without_padding(levels, tree))


def read_counts(shard: Shard) -> tuple[NgramCounts, Iterator[list[NgramCounts]]]:
    """Return a shard's bigrams, and an iterator over each slice's levels from trigrams up."""
    bigram_keys, *bigrams = load_arrays(shard.file("bigrams"))

    def read_levels(number: int) -> list[NgramCounts]:
        keys, *arrays = load_arrays(_slice_file(shard, number))
        step = len(NgramCounts._fields)
        levels = [NgramCounts(*arrays[at : at + step]) for at in range(0, len(arrays), step)]
        if levels and len(shard.slices) > 1:
            # The trigrams' suffixes index the slice's own bigrams. Make them index the shard's.
            suffixes = bigram_keys.searchsorted(keys)[levels[0].suffixes]
            levels[0] = levels[0]._replace(suffixes=suffixes)
        return levels

    return NgramCounts(*bigrams), map(read_levels, range(len(shard.slices)))


def counts_of_counts(counts: FloatArray) -> NDArray[np.int64]:
    """Return how many of `counts` are 0, 1, 2 and so on, below `TRACKED_COUNTS`."""
    capped = np.minimum(counts, TRACKED_COUNTS).astype(np.int64)
    return np.bincount(capped, minlength=TRACKED_COUNTS)[:TRACKED_COUNTS]


def _slice_file(shard: Shard, number: int) -> Path:
    return shard.file(f"slice{number}")


def _distinct(keys: NgramKeys) -> tuple[NgramKeys, NDArray[np.int64]]:
    """Return the sorted distinct keys, and each key's index among them.

    This is a faster `np.unique(keys, return_inverse=True)`.
    """
    if (span := keys.max(initial=0) + 1) < _DENSE * len(keys):
        is_present = np.zeros(span, bool)
        is_present[keys] = True
        distinct = np.flatnonzero(is_present)
        ranks = np.empty(span, np.int32)
        ranks[distinct] = np.arange(len(distinct))
        return distinct, ranks.take(keys).astype(np.int64)
    ordered, indexes = sort_with_indexes(keys)
    is_first = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    groups = np.empty_like(indexes)
    groups[indexes] = np.cumsum(is_first) - 1
    return ordered[is_first], groups


def _make_level(
    parents: IndexArray,
    oldest: IndexArray,
    contexts: IndexArray,
    tokens: IndexArray,
    suffixes: IndexArray,
    sums: CountSums,
) -> NgramCounts:
    """Return a level whose arrays have the compact types that are stored on disk."""
    return NgramCounts(
        parents=parents.astype(np.int32),
        oldest=oldest.astype(np.int32),
        context_weights=np.bincount(contexts, sums.raw_weights, len(parents)).astype(np.float32),
        contexts=contexts.astype(np.int32),
        tokens=tokens.astype(np.int32),
        suffixes=suffixes.astype(np.int32),
        raw_counts=np.minimum(sums.raw_counts, 255).astype(np.uint8),
        adjusted_counts=sums.adjusted_counts.astype(np.float32),
        adjusted_weights=sums.adjusted_weights.astype(np.float32),
    )


def _without_padding(levels: list[NgramCounts], tree: list[_ContextLevel]) -> Iterator[NgramCounts]:
    """Yield the levels without the padded contexts and their n-grams, renumbering the rest."""
    # From old indexes to new ones, in the level last yielded.
    new_context_index: Any = None
    new_ngram_index: Any = None
    for level, (_, _, is_real) in zip(levels, tree, strict=True):
        parents, suffixes = level.parents, level.suffixes
        if new_context_index is not None:
            parents, suffixes = new_context_index[parents], new_ngram_index[suffixes]
        is_kept = is_real[level.contexts]
        new_context_index = np.cumsum(is_real, dtype=np.int32) - 1
        new_ngram_index = np.cumsum(is_kept, dtype=np.int32) - 1
        yield NgramCounts(
            parents=parents[is_real],
            oldest=level.oldest[is_real],
            context_weights=level.context_weights[is_real],
            contexts=new_context_index[level.contexts[is_kept]],
            tokens=level.tokens[is_kept],
            suffixes=suffixes[is_kept],
            raw_counts=level.raw_counts[is_kept],
            adjusted_counts=level.adjusted_counts[is_kept],
            adjusted_weights=level.adjusted_weights[is_kept],
        )
