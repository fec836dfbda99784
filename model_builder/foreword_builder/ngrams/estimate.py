"""Stage 7: smooth counts into probabilities.

Formulas follow Chen and Goodman, "An empirical study of smoothing techniques for language
modeling", 1998. With weighted sources, an n-gram seen k times keeps (k - D) / k of its weight.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foreword_builder.ngrams.count import (
    COUNTS_OF_INTEREST,
    Counts,
    Floats,
    Indexes,
    Tally,
    spectrum,
)
from foreword_builder.recipe import Recipe

# Brants et al., "Large language models in machine translation", 2007.
STUPID_BACKOFF = 0.4
_KATZ_LIMIT = 5  # larger counts are trusted as they are
_EXTRA_FADES = 0.8  # an n-gram seen k times loses a further extra_discount / k ** this
_TINY = 1e-7


@dataclass(frozen=True)
class Smoother:
    smoothing: str
    discounts: Floats  # by context length, then by count
    unigrams: Floats
    # Text unlike the corpus repeats its n-grams less than counts of counts suggest, and calls for
    # discounts that grow with the count: Durrett and Klein, 2011.
    extra_discount: float

    def estimate(self, length: int, counts: Counts, lower: Floats) -> Floats:
        """`lower` holds each n-gram's probability given one token less of context."""

        def context_sums(values: Floats) -> Floats:
            return np.bincount(counts.contexts, values).astype(np.float32).take(counts.contexts)

        taken = _discounted(counts.times, counts.weights, self.discounts[length].astype(np.float32))
        if self.extra_discount:
            extra = np.float32(self.extra_discount) / counts.times ** np.float32(_EXTRA_FADES)
            taken += (counts.weights - taken) * extra
        totals, freed = context_sums(counts.weights), context_sums(taken)
        kept = counts.weights - taken
        if self.smoothing == "kneser-ney":
            kept += freed * lower
        elif self.smoothing == "katz":
            # Where nothing is discounted, one more occurrence is set aside for unseen words.
            totals *= 1 + (freed == 0) / context_sums(counts.times)
        return kept / totals

    def backoffs(self, spare: Floats, spare_below: Floats) -> Floats:
        """Weights that give unlisted tokens the probability which listed ones leave spare."""
        if self.smoothing == "stupid-backoff":
            return np.full(len(spare), STUPID_BACKOFF)
        return spare / spare_below


def spare_probability(contexts: Indexes, probabilities: Floats, size: int) -> Floats:
    """For each context, what its n-grams leave of 1."""
    return np.maximum(1 - np.bincount(contexts, probabilities, size), _TINY)


def fit_smoother(recipe: Recipe, unigrams: Tally, spectra: NDArray[np.int64]) -> Smoother:
    every_order = np.array([spectrum(unigrams.times), *spectra], float)
    rule = _good_turing if recipe.smoothing == "katz" else _kneser_ney
    is_discounted = recipe.smoothing != "stupid-backoff"
    discounts = np.array([rule(n) for n in every_order]) * is_discounted
    # Whatever the smoothing, no token may be impossible: what is freed is spread over them all.
    taken = _discounted(unigrams.times, unigrams.weights, _kneser_ney(every_order[0]))
    shares = unigrams.weights - taken + taken.sum() / len(taken)
    probabilities = shares / unigrams.weights.sum()
    return Smoother(
        recipe.smoothing, discounts, probabilities, recipe.extra_discount * is_discounted
    )


def _discounted(times: Floats, weights: Floats, discounts: Floats) -> Floats:
    small = np.minimum(times, COUNTS_OF_INTEREST - 1).astype(np.int64)
    return discounts.take(small) * weights / np.maximum(times, 1)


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
