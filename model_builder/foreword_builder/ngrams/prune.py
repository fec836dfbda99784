"""Stage 8: keep the n-grams that matter most, within a size.

An n-gram's worth is the relative entropy that dropping it would cost: Stolcke, "Entropy-based
pruning of backoff language models", 1998. A context's probability is its observed frequency,
because Kneser-Ney's lower orders misjudge it (Chelba et al., 2010).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import FIRST_WORD
from foreword.model.packing import entry_width
from foreword_builder.execution.task_runner import load_arrays, save_arrays
from foreword_builder.ngrams.count import Counts, Floats, Indexes, read_counts
from foreword_builder.ngrams.estimate import Smoother, spare_probability
from foreword_builder.ngrams.runs import Shard

# Worth is graded on a log scale, so that one histogram can find the cut. Grade 0 is never kept.
GRADES = 4096
_GRADES_PER_DOUBLING = 64
_WORTH_OF_MARKS = 0.15  # they are never suggested, and matter only to confidence
_WORTH_OF_RARITY = 0.12  # an unlikely word is long, and knowing it saves more keys
_OFFSET_BYTES = 1  # for each row that a context begins
_WRAP_BYTES = 4 / 256  # for each entry

Grades = NDArray[np.int16]


class Graded(NamedTuple):
    probabilities: Floats
    ngrams: Grades
    contexts: Grades  # the best grade that needs each context


class Pruned:
    """One level after pruning, with back-off weights that make each context sum to one again."""

    def __init__(
        self, counts: Counts, graded: Graded, cut: int, below: "Pruned | None", smoother: Smoother
    ) -> None:
        self.counts = counts
        self._below = below
        self._unigrams = smoother.unigrams
        self._probabilities = graded.probabilities
        self._is_kept = graded.ngrams >= cut
        self.ngrams = np.flatnonzero(self._is_kept)
        self.contexts = np.flatnonzero(graded.contexts >= cut)
        owners, size = counts.contexts[self.ngrams], len(counts.parents)
        spare = spare_probability(owners, self._probabilities[self.ngrams], size)
        spare_below = spare_probability(owners, self._lower(self.ngrams), size)
        self.backoffs = np.ones(size)
        self.backoffs[self.contexts] = smoother.backoffs(
            spare[self.contexts], spare_below[self.contexts]
        )

    def probabilities(self, ngrams: Indexes) -> Floats:
        """For those that were dropped, what backing off now gives them."""
        found = self._probabilities[ngrams]
        is_dropped = ~self._is_kept[ngrams]
        dropped = ngrams[is_dropped]
        found[is_dropped] = self.backoffs[self.counts.contexts[dropped]] * self._lower(dropped)
        return found

    def _lower(self, ngrams: Indexes) -> Floats:
        suffixes = self.counts.suffixes[ngrams]
        return self._below.probabilities(suffixes) if self._below else self._unigrams[suffixes]


@dataclass(frozen=True)
class Pruner:
    smoother: Smoother
    min_count: int

    def grade_shard(self, shard: Shard) -> Floats:
        """Write the shard's probabilities and grades. Return the bytes that each grade takes."""
        entry = entry_width(len(self.smoother.unigrams)) + _WRAP_BYTES
        counts, slices = read_counts(shard)
        bigrams = self._grade(1, counts, self.smoother.unigrams)
        bigrams.contexts[:] = GRADES - 1  # every token has a place as a context of length 1
        save_arrays(shard.file("grades"), bigrams)
        sizes = entry * np.bincount(bigrams.ngrams, minlength=GRADES)
        for number, levels in enumerate(slices):
            graded = [bigrams]
            for length, level in enumerate(levels, 2):
                graded.append(self._grade(length, level, graded[-1].probabilities))
            for at in range(len(levels), 0, -1):
                _, ngrams, contexts = graded[at]
                np.maximum.at(graded[at - 1].contexts, levels[at - 1].parents, contexts)
                context_bytes = entry + _OFFSET_BYTES * (1 if at == len(levels) else 2)
                sizes += entry * np.bincount(ngrams, minlength=GRADES)
                sizes += context_bytes * np.bincount(contexts, minlength=GRADES)
            save_arrays(shard.file(f"grades{number}"), (a for level in graded[1:] for a in level))
        return sizes

    def prune(self, shard: Shard, cut: int) -> tuple[Pruned, Iterator[list[Pruned]]]:
        """What reaches the grade `cut`: the shard's bigrams, and slice by slice the rest."""
        counts, slices = read_counts(shard)
        bigrams = Pruned(
            counts, Graded(*load_arrays(shard.file("grades"))), cut, None, self.smoother
        )

        def prune_slices() -> Iterator[list[Pruned]]:
            for number, levels in enumerate(slices):
                arrays = load_arrays(shard.file(f"grades{number}"))
                pruned = [bigrams]
                for level in levels:
                    # The file holds each level's arrays, one level after another.
                    graded = Graded(*islice(arrays, len(Graded._fields)))
                    shorter = pruned[-1]
                    pruned.append(Pruned(level, graded, cut, shorter, self.smoother))
                yield pruned[1:]

        return bigrams, prune_slices()

    def _grade(self, length: int, counts: Counts, below: Floats) -> Graded:
        contexts, size = counts.contexts.astype(np.intp), len(counts.parents)
        lower = below.take(counts.suffixes).astype(np.float32, copy=False)
        probabilities = self.smoother.estimate(length, counts._replace(contexts=contexts), lower)
        spare_below = spare_probability(contexts, lower, size)
        backoffs = self.smoother.backoffs(
            spare_probability(contexts, probabilities, size), spare_below
        )
        backoff, spare_below = (
            a.astype(np.float32).take(contexts) for a in (backoffs, spare_below)
        )
        spare = backoff * spare_below
        # How the log of the back-off weight would rise, were the n-gram dropped.
        rise = np.log1p(probabilities / spare) - np.log1p(lower / spare_below)
        loss = probabilities * (np.log(probabilities / (backoff * lower)) - rise) - spare * rise
        # An n-gram seen once or twice is less likely to recur than its probability says.
        loss *= 1 - np.float32(0.5) / counts.seen
        loss *= probabilities ** np.float32(-_WORTH_OF_RARITY)
        loss *= np.where(counts.tokens < FIRST_WORD, np.float32(_WORTH_OF_MARKS), np.float32(1))
        worth = np.maximum(loss * counts.masses.take(contexts), np.float32(1e-30))
        scale = np.log2(worth) * _GRADES_PER_DOUBLING + GRADES // 2
        grades = np.clip(scale, 1, GRADES - 2).astype(np.int16) * (counts.seen >= self.min_count)
        context_grades = np.zeros(size, np.int16)
        np.maximum.at(context_grades, contexts, grades)
        return Graded(probabilities, grades, context_grades)


def cut_within(sizes: Floats, room: int) -> int:
    """The lowest grade from which on everything fits."""
    from_each_grade_up = np.cumsum(sizes[::-1])[::-1]
    return max(int(np.argmax(from_each_grade_up <= room)), 1)
