"""The smoothing step: turn counts into probabilities.

Formulas follow Chen and Goodman, "An empirical study of smoothing techniques for language
modeling", 1998. With weighted sources, an n-gram seen k times keeps (k - D) / k of its weight,
where D is the discount.

In the example in `count.py`, `b c` has an adjusted count of 2 and `b d` of 1. So small a corpus
gets the fixed discounts, 1 and 0.5, which free 1.5 of the context's total of 3. Kneser-Ney shares
that out by the probabilities of the order below:

    P(c | b) = (2 - 1) / 3 + 1.5 / 3 * P(c)
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foreword_builder.ngrams.count import (
    TRACKED_COUNTS,
    CountSums,
    FloatArray,
    IndexArray,
    NgramCounts,
    counts_of_counts,
)
from foreword_builder.recipe import Recipe

# Brants et al., "Large language models in machine translation", 2007.
STUPID_BACKOFF = 0.4
_KATZ_LIMIT = 5  # larger counts are trusted as they are
_EXTRA_DISCOUNT_DECAY = 0.8  # an n-gram seen k times loses a further extra_discount / k ** this
_LEAST_LEFTOVER = 1e-7  # so that no back-off weight is zero or infinite


@dataclass(frozen=True)
class Smoother:
    """A smoothing method, with the discounts and unigram probabilities fitted to a corpus."""

    smoothing: str
    discounts: FloatArray  # by context length, then by count
    unigrams: FloatArray  # each token's probability with no context
    # Text unlike the corpus repeats its n-grams less than counts of counts suggest, and calls for
    # discounts that grow with the count: Durrett and Klein, 2011.
    extra_discount: float

    def estimate(self, context_length: int, counts: NgramCounts, lower: FloatArray) -> FloatArray:
        """Return the probability of each n-gram's last token, given its context.

        `lower` holds the same probabilities given one token less of context.
        """

        def context_sums(values: FloatArray) -> FloatArray:
            return np.bincount(counts.contexts, values).astype(np.float32).take(counts.contexts)

        adjusted, weights = counts.adjusted_counts, counts.adjusted_weights
        discounts = self.discounts[context_length].astype(np.float32)
        removed = _discounted_weight(adjusted, weights, discounts)
        if self.extra_discount:
            extra = np.float32(self.extra_discount) / adjusted ** np.float32(_EXTRA_DISCOUNT_DECAY)
            removed += (weights - removed) * extra
        totals, freed = context_sums(weights), context_sums(removed)
        kept = weights - removed
        if self.smoothing == "kneser-ney":
            kept += freed * lower
        elif self.smoothing == "katz":
            # Where nothing is discounted, one more occurrence is set aside for unseen words.
            totals *= 1 + (freed == 0) / context_sums(adjusted)
        return kept / totals

    def backoffs(self, leftover: FloatArray, lower_leftover: FloatArray) -> FloatArray:
        """Return each context's back-off weight, which makes its probabilities sum to one.

        `leftover` is the probability that the context's n-grams leave for all other tokens, and
        `lower_leftover` is what those other tokens have in the order below. Stupid back-off has a
        fixed weight, and is not normalised.
        """
        if self.smoothing == "stupid-backoff":
            return np.full(len(leftover), STUPID_BACKOFF)
        return leftover / lower_leftover


def leftover_probability(contexts: IndexArray, probabilities: FloatArray, size: int) -> FloatArray:
    """Return, for each of `size` contexts, 1 minus the sum of its n-grams' probabilities."""
    return np.maximum(1 - np.bincount(contexts, probabilities, size), _LEAST_LEFTOVER)


def fit_smoother(
    recipe: Recipe, unigrams: CountSums, higher_counts_of_counts: NDArray[np.int64]
) -> Smoother:
    """Compute the discounts for every order, and the unigram probabilities.

    `higher_counts_of_counts` has a row for each order from 2 up.
    """
    every_order = np.array(
        [counts_of_counts(unigrams.adjusted_counts), *higher_counts_of_counts], float
    )
    discounts_from = _good_turing_discounts if recipe.smoothing == "katz" else _kneser_ney_discounts
    is_discounted = recipe.smoothing != "stupid-backoff"
    discounts = np.array([discounts_from(n) for n in every_order]) * is_discounted
    # Whatever the smoothing, no token may be impossible: what is freed is spread over them all.
    removed = _discounted_weight(
        unigrams.adjusted_counts, unigrams.adjusted_weights, _kneser_ney_discounts(every_order[0])
    )
    shares = unigrams.adjusted_weights - removed + removed.sum() / len(removed)
    probabilities = shares / unigrams.adjusted_weights.sum()
    return Smoother(
        recipe.smoothing, discounts, probabilities, recipe.extra_discount * is_discounted
    )


def _discounted_weight(
    counts: FloatArray, weights: FloatArray, discounts: FloatArray
) -> FloatArray:
    """Return the weight that discounting takes from each n-gram."""
    capped = np.minimum(counts, TRACKED_COUNTS - 1).astype(np.int64)
    return discounts.take(capped) * weights / np.maximum(counts, 1)


def _kneser_ney_discounts(n: FloatArray) -> FloatArray:
    """Return the discount for each count, where `n[k]` n-grams have the count k.

    These are from equation 26, or are fixed where the corpus is too small for it.
    """
    discounts = [0.5, 1.0, 1.5]
    if n[1:5].all():
        y = n[1] / (n[1] + 2 * n[2])
        fitted = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(fitted) > 0:
            discounts = fitted
    for_larger_counts = [discounts[-1]] * (TRACKED_COUNTS - 4)
    return np.array([0, *discounts, *for_larger_counts])


def _good_turing_discounts(n: FloatArray) -> FloatArray:
    """Return Katz's discount for each count, where `n[k]` n-grams have the count k.

    These are from section 2.4, or are half a count where the corpus is too small for it.
    """
    discounts = np.zeros(TRACKED_COUNTS)
    for k in range(1, _KATZ_LIMIT + 1):
        discounts[k] = 0.5
        if n[1] and n[k] and (correction := (_KATZ_LIMIT + 1) * n[_KATZ_LIMIT + 1] / n[1]) < 1:
            kept = ((k + 1) * n[k + 1] / (k * n[k]) - correction) / (1 - correction)
            if 0 < kept < 1:
                discounts[k] = k * (1 - kept)
    return discounts
