"""Stage 7: smooth counts into probabilities.

Formulas follow Chen and Goodman, "An empirical study of smoothing techniques for language
modeling", 1998. With weighted sources, an n-gram seen k times keeps (k - D) / k of its weight.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword_builder.count import COUNTS_OF_INTEREST, Counts, Floats, Tally, spectrum

# Brants et al., "Large language models in machine translation", 2007.
STUPID_BACKOFF = 0.4
_KATZ_LIMIT = 5  # larger counts are trusted as they are
_TINY = 1e-12


class Estimate(NamedTuple):
    counts: Counts
    probabilities: Floats
    lower: Floats  # each n-gram's probability given one token less of context


@dataclass(frozen=True)
class Smoother:
    smoothing: str
    discounts: Floats  # by context length, then by count
    unigrams: Floats

    def estimate(self, length: int, counts: Counts, below: Floats) -> Estimate:
        """`below` holds the probabilities of the level whose contexts are one shorter."""
        contexts, size = counts.contexts, len(counts.parents)
        lower = below[counts.suffixes]
        totals = np.bincount(contexts, counts.weights, size)[contexts]
        taken = _discounted(counts.times, counts.weights, self.discounts[length])
        freed = np.bincount(contexts, taken, size)[contexts]
        probabilities = counts.weights - taken
        if self.smoothing == "kneser-ney":
            probabilities += freed * lower
        elif self.smoothing == "katz":
            # Where nothing is discounted, one more occurrence is set aside for unseen words.
            totals *= 1 + (freed == 0) / np.bincount(contexts, counts.times, size)[contexts]
        return Estimate(counts, probabilities / totals, lower)

    def backoffs(self, spare: Floats, spare_below: Floats) -> Floats:
        """Weights that give unlisted tokens the probability which listed ones leave spare."""
        if self.smoothing == "stupid-backoff":
            return np.full(len(spare), STUPID_BACKOFF)
        return spare / spare_below


def spare_probability(counts: Counts, probabilities: Floats) -> Floats:
    """For each context, what its n-grams leave of 1."""
    return np.maximum(1 - np.bincount(counts.contexts, probabilities, len(counts.parents)), _TINY)


def fit_smoother(smoothing: str, unigrams: Tally, spectra: NDArray[np.int64]) -> Smoother:
    rule = {"kneser-ney": _kneser_ney, "katz": _good_turing, "stupid-backoff": np.zeros_like}
    every_order = np.array([spectrum(unigrams.times), *spectra], float)
    discounts = np.array([rule[smoothing](n) for n in every_order])  # type: ignore[operator]
    # Whatever the smoothing, no token may be impossible: what is freed is spread over them all.
    taken = _discounted(unigrams.times, unigrams.weights, _kneser_ney(every_order[0]))
    shares = unigrams.weights - taken + taken.sum() / len(taken)
    return Smoother(smoothing, discounts, shares / unigrams.weights.sum())


def _discounted(times: Floats, weights: Floats, discounts: Floats) -> Floats:
    small = np.minimum(times, COUNTS_OF_INTEREST - 1).astype(np.int64)
    return discounts[small] * weights / np.maximum(times, 1)


def _kneser_ney(n: Floats) -> Floats:
    """Equation 26, or fixed discounts where the corpus is too small for it."""
    discounts = [0.5, 1.0, 1.5]
    if n[1:5].all():
        y = n[1] / (n[1] + 2 * n[2])
        fitted = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(fitted) > 0:
            discounts = fitted
    return np.array([0, *discounts, *discounts[-1:] * (COUNTS_OF_INTEREST - 4)])


def _good_turing(n: Floats) -> Floats:
    """Katz's discounts (section 2.4), or half a count where the corpus is too small for them."""
    discounts = np.zeros(COUNTS_OF_INTEREST)
    for k in range(1, _KATZ_LIMIT + 1):
        discounts[k] = 0.5
        if n[1] and n[k] and (common := (_KATZ_LIMIT + 1) * n[_KATZ_LIMIT + 1] / n[1]) < 1:
            kept = ((k + 1) * n[k + 1] / (k * n[k]) - common) / (1 - common)
            if 0 < kept < 1:
                discounts[k] = k * (1 - kept)
    return discounts
