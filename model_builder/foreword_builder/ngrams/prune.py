"""The pruning step: keep the n-grams that matter most, within a limit on the file's size.

An n-gram's entropy loss is the relative entropy that dropping it would cost: Stolcke,
"Entropy-based pruning of backoff language models", 1998. A context's probability is its observed
frequency, because Kneser-Ney's lower orders misjudge it (Chelba et al., 2010).

An n-gram's *score* is its entropy loss on a log scale, as a whole number. The first pass over the
shards adds up the bytes that each score would take, and the second drops whatever scores below a
threshold. For example, if the scores 1, 2 and 3 take 50, 30 and 10 bytes and there is room for 45,
the threshold is 2.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import FIRST_WORD
from foreword.model.packing import entry_width
from foreword_builder.execution.task_runner import load_arrays, save_arrays
from foreword_builder.ngrams.count import FloatArray, IndexArray, NgramCounts, read_counts
from foreword_builder.ngrams.estimate import Smoother, leftover_probability
from foreword_builder.ngrams.runs import Shard

# Scores are below this. An n-gram that is rarer than `min_count` scores 0, and is never kept.
SCORE_BINS = 4096
_BINS_PER_DOUBLING = 64
_PUNCTUATION_FACTOR = 0.15  # punctuation is never suggested, and matters only to confidence
_RARITY_EXPONENT = 0.12  # an unlikely word is long, and knowing it saves more keys
_OFFSET_BYTES = 1  # for each row that a context begins
_WRAP_BYTES = 4 / 256  # for each entry

PruningScores = NDArray[np.int16]


class ScoredLevel(NamedTuple):
    """The probabilities and pruning scores for one level of `NgramCounts`."""

    probabilities: FloatArray
    ngram_scores: PruningScores
    context_scores: PruningScores  # the highest score among the n-grams that need each context


class PrunedLevel:
    """One level after pruning, with back-off weights that make each context sum to one again.

    `ngrams` and `contexts` hold the indexes, in `counts`, of those that were kept.
    """

    def __init__(
        self,
        counts: NgramCounts,
        scored: ScoredLevel,
        threshold: int,
        below: "PrunedLevel | None",
        smoother: Smoother,
    ) -> None:
        self.counts = counts
        self._below = below
        self._unigrams = smoother.unigrams
        self._probabilities = scored.probabilities
        self._is_kept = scored.ngram_scores >= threshold
        self.ngrams = np.flatnonzero(self._is_kept)
        self.contexts = np.flatnonzero(scored.context_scores >= threshold)
        owners, size = counts.contexts[self.ngrams], len(counts.parents)
        leftover = leftover_probability(owners, self._probabilities[self.ngrams], size)
        lower_leftover = leftover_probability(owners, self._lower_probabilities(self.ngrams), size)
        self.backoffs = np.ones(size)
        self.backoffs[self.contexts] = smoother.backoffs(
            leftover[self.contexts], lower_leftover[self.contexts]
        )

    def probabilities(self, ngrams: IndexArray) -> FloatArray:
        """Return the probabilities of some n-grams, backing off for those that were dropped."""
        found = self._probabilities[ngrams]
        is_dropped = ~self._is_kept[ngrams]
        dropped = ngrams[is_dropped]
        backoffs = self.backoffs[self.counts.contexts[dropped]]
        found[is_dropped] = backoffs * self._lower_probabilities(dropped)
        return found

    def _lower_probabilities(self, ngrams: IndexArray) -> FloatArray:
        suffixes = self.counts.suffixes[ngrams]
        return self._below.probabilities(suffixes) if self._below else self._unigrams[suffixes]


@dataclass(frozen=True)
class Pruner:
    """The two passes of pruning: `score_shard` for every shard, and then `prune`."""

    smoother: Smoother
    min_count: int

    def score_shard(self, shard: Shard) -> FloatArray:
        """Write a shard's probabilities and scores, and return the bytes that each score takes."""
        entry_bytes = entry_width(len(self.smoother.unigrams)) + _WRAP_BYTES
        counts, slices = read_counts(shard)
        bigrams = self._score(1, counts, self.smoother.unigrams)
        bigrams.context_scores[:] = SCORE_BINS - 1  # every context of one token is stored
        save_arrays(shard.file("scores"), bigrams)
        sizes = entry_bytes * np.bincount(bigrams.ngram_scores, minlength=SCORE_BINS)
        for number, levels in enumerate(slices):
            scored = [bigrams]
            for context_length, level in enumerate(levels, 2):
                scored.append(self._score(context_length, level, scored[-1].probabilities))
            for depth in range(len(levels), 0, -1):
                _, ngram_scores, context_scores = scored[depth]
                # A context is found through its parent, so keeping it means keeping the parent.
                parents = levels[depth - 1].parents
                np.maximum.at(scored[depth - 1].context_scores, parents, context_scores)
                # It begins a row of followers, and unless it is the longest, one of extensions.
                rows = 1 if depth == len(levels) else 2
                context_bytes = entry_bytes + _OFFSET_BYTES * rows
                sizes += entry_bytes * np.bincount(ngram_scores, minlength=SCORE_BINS)
                sizes += context_bytes * np.bincount(context_scores, minlength=SCORE_BINS)
            save_arrays(shard.file(f"scores{number}"), chain.from_iterable(scored[1:]))
        return sizes

    def prune(
        self, shard: Shard, threshold: int
    ) -> tuple[PrunedLevel, Iterator[list[PrunedLevel]]]:
        """Drop what scores below `threshold`, and return the rest as `read_counts` does."""
        counts, slices = read_counts(shard)
        scored_bigrams = ScoredLevel(*load_arrays(shard.file("scores")))
        bigrams = PrunedLevel(counts, scored_bigrams, threshold, None, self.smoother)

        def prune_slices() -> Iterator[list[PrunedLevel]]:
            for number, levels in enumerate(slices):
                arrays = load_arrays(shard.file(f"scores{number}"))
                pruned = [bigrams]
                for level in levels:
                    # The file holds each level's arrays, one level after another.
                    scored = ScoredLevel(*islice(arrays, len(ScoredLevel._fields)))
                    below = pruned[-1]
                    pruned.append(PrunedLevel(level, scored, threshold, below, self.smoother))
                yield pruned[1:]

        return bigrams, prune_slices()

    def _score(self, context_length: int, counts: NgramCounts, below: FloatArray) -> ScoredLevel:
        """Smooth and score one level, given the probabilities of the level below."""
        contexts, size = counts.contexts.astype(np.intp), len(counts.parents)
        lower = below.take(counts.suffixes).astype(np.float32, copy=False)
        probabilities = self.smoother.estimate(
            context_length, counts._replace(contexts=contexts), lower
        )
        lower_leftover = leftover_probability(contexts, lower, size)
        leftover = leftover_probability(contexts, probabilities, size)
        backoffs = self.smoother.backoffs(leftover, lower_leftover)
        # From here on, each array has a value for each n-gram.
        backoff = backoffs.astype(np.float32).take(contexts)
        lower_leftover = lower_leftover.astype(np.float32).take(contexts)
        leftover = backoff * lower_leftover
        # How the log of the back-off weight would rise, were the n-gram dropped.
        rise = np.log1p(probabilities / leftover) - np.log1p(lower / lower_leftover)
        loss = probabilities * (np.log(probabilities / (backoff * lower)) - rise) - leftover * rise
        # An n-gram seen once or twice is less likely to recur than its probability says.
        loss *= 1 - np.float32(0.5) / counts.raw_counts
        loss *= probabilities ** np.float32(-_RARITY_EXPONENT)
        loss *= np.where(counts.tokens < FIRST_WORD, np.float32(_PUNCTUATION_FACTOR), np.float32(1))
        entropy_loss = np.maximum(loss * counts.context_weights.take(contexts), np.float32(1e-30))
        bins = np.log2(entropy_loss) * _BINS_PER_DOUBLING + SCORE_BINS // 2
        is_common_enough = counts.raw_counts >= self.min_count
        scores = np.clip(bins, 1, SCORE_BINS - 2).astype(np.int16) * is_common_enough
        context_scores = np.zeros(size, np.int16)
        np.maximum.at(context_scores, contexts, scores)
        return ScoredLevel(probabilities, scores, context_scores)


def threshold_to_fit(sizes: FloatArray, room: int) -> int:
    """Return the lowest threshold that fits in `room` bytes, given the bytes for each score."""
    size_at_threshold = np.cumsum(sizes[::-1])[::-1]
    return max(int(np.argmax(size_at_threshold <= room)), 1)
