"""Stage 8: keep the n-grams that matter most, within a size.

An n-gram's worth is the relative entropy that dropping it would cost: Stolcke, "Entropy-based
pruning of backoff language models", 1998. A context's probability is its observed frequency,
because Kneser-Ney's lower orders misjudge it (Chelba et al., 2010).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.tables.packing import entry_width
from foreword_builder.count import Counts, Floats, read_counts
from foreword_builder.estimate import Estimate, Smoother, spare_probability
from foreword_builder.runs import Shard

# Worth is graded on a log scale, so that one histogram can find the cut. Grade 0 is never kept.
GRADES = 4096
_GRADES_PER_DOUBLING = 64
_OFFSET_BYTES = 1  # for each row that a context begins
_WRAP_BYTES = 4 / 256  # for each entry

Grades = NDArray[np.int16]
Mask = NDArray[np.bool_]


class Graded(NamedTuple):
    estimate: Estimate
    ngrams: Grades
    contexts: Grades  # the best grade that needs each context


class Pruned(NamedTuple):
    counts: Counts
    kept_ngrams: Mask
    kept_contexts: Mask
    probabilities: Floats  # for dropped n-grams, what backing off now gives them
    backoffs: Floats


@dataclass(frozen=True)
class Pruner:
    smoother: Smoother
    min_count: int

    def survey(self, shard: Shard) -> Floats:
        """The bytes that the shard's n-grams and longer contexts take, by grade."""
        entry = entry_width(len(self.smoother.unigrams)) + _WRAP_BYTES
        bigrams, slices = self._grade_shard(shard)
        sizes = entry * np.bincount(bigrams.ngrams, minlength=GRADES)
        for levels in slices:
            for level in levels:
                rows = 1 if level is levels[-1] else 2
                sizes += entry * np.bincount(level.ngrams, minlength=GRADES)
                sizes += (entry + rows * _OFFSET_BYTES) * np.bincount(level.contexts, None, GRADES)
        return sizes

    def prune(self, shard: Shard, lowest_grade: int) -> tuple[Pruned, Iterator[list[Pruned]]]:
        """The shard's bigrams, and slice by slice its longer n-grams."""
        graded_bigrams, slices = self._grade_shard(shard)
        bigrams = self._prune_level(graded_bigrams, self.smoother.unigrams, lowest_grade)

        def prune_slice(levels: list[Graded]) -> list[Pruned]:
            pruned = [bigrams]
            for level in levels:
                pruned.append(self._prune_level(level, pruned[-1].probabilities, lowest_grade))
            return pruned[1:]

        return bigrams, map(prune_slice, slices)

    def _prune_level(self, level: Graded, below: Floats, lowest_grade: int) -> Pruned:
        counts, probabilities, _ = level.estimate
        kept = level.ngrams >= lowest_grade
        lower = below[counts.suffixes]
        backoffs = self.smoother.backoffs(
            spare_probability(counts, probabilities * kept), spare_probability(counts, lower * kept)
        )
        kept_contexts = level.contexts >= lowest_grade
        backoffs[~kept_contexts] = 1
        probabilities = np.where(kept, probabilities, backoffs[counts.contexts] * lower)
        return Pruned(counts, kept, kept_contexts, probabilities, backoffs)

    def _grade_shard(self, shard: Shard) -> tuple[Graded, Iterator[list[Graded]]]:
        counts, slices = read_counts(shard)
        bigrams = self._grade(self.smoother.estimate(1, counts, self.smoother.unigrams))
        bigrams.contexts[:] = GRADES - 1  # every token has a place as a context of length 1

        def grade_slice(levels: list[Counts]) -> list[Graded]:
            graded = [bigrams]
            for length, level in enumerate(levels, 2):
                below = graded[-1].estimate.probabilities
                graded.append(self._grade(self.smoother.estimate(length, level, below)))
            for at in range(len(graded) - 1, 1, -1):
                parents = graded[at].estimate.counts.parents
                np.maximum.at(graded[at - 1].contexts, parents, graded[at].contexts)
            return graded[1:]

        return bigrams, map(grade_slice, slices)

    def _grade(self, estimate: Estimate) -> Graded:
        counts, probabilities, lower = estimate
        spare_below = spare_probability(counts, lower)
        backoffs = self.smoother.backoffs(spare_probability(counts, probabilities), spare_below)
        backoff, spare_below = backoffs[counts.contexts], spare_below[counts.contexts]
        spare = backoff * spare_below
        without = (spare + probabilities) / (spare_below + lower)
        loss = probabilities * np.log(probabilities / (without * lower))
        loss += spare * np.log(backoff / without)
        worth = np.maximum(loss * counts.masses[counts.contexts], 1e-30)
        scale = np.log2(worth) * _GRADES_PER_DOUBLING + GRADES // 2
        grades = np.clip(scale, 1, GRADES - 2).astype(np.int16) * (counts.seen >= self.min_count)
        context_grades = np.zeros(len(counts.parents), np.int16)
        np.maximum.at(context_grades, counts.contexts, grades)
        return Graded(estimate, grades, context_grades)


def lowest_grade_within(sizes: Floats, room: int) -> int:
    from_each_grade_up = np.cumsum(sizes[::-1])[::-1]
    return max(int(np.argmax(from_each_grade_up <= room)), 1)
