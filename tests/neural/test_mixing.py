"""The arithmetic by which the network's distribution is mixed with the earlier stages'."""

import numpy as np
import pytest

from foreword.model.ids import FIRST_WORD
from foreword.neural.sizes import LARGE, MEDIUM
from foreword.stages.neural.stage import mix


def distribution(punctuation, *words):
    return np.array([punctuation, *[0] * (FIRST_WORD - 1), *words], np.float32)


NEURAL, BASE = distribution(0.1, 0.6, 0.3), distribution(0.2, 0.1, 0.7)


def test_with_no_agreement_it_is_a_weighted_sum():
    assert mix(NEURAL, BASE, 0.8, 0) == pytest.approx(distribution(0.12, 0.5, 0.38))


def test_with_agreement_it_matches_a_calculation_by_hand():
    # The base has half its share, 0.1, so the sum is 0.11 for punctuation, and 0.55 and 0.34.
    first, second = 0.55 * (0.1 / 0.55) ** 0.5, 0.34 * (0.7 / 0.34) ** 0.5
    scale = (0.55 + 0.34) / (first + second)
    expected = distribution(0.11, first * scale, second * scale)
    assert mix(NEURAL, BASE, 0.8, 0.5) == pytest.approx(expected)


@pytest.mark.parametrize("size", [MEDIUM, LARGE], ids=lambda size: size.name)
def test_the_larger_networks_prefer_a_word_that_both_expect(size):
    neural, base = distribution(0, 0.55, 0.45), distribution(0, 0.001, 0.999)
    mixture = mix(neural, base, 0.95, size.agreement)
    assert mixture[-1] > mixture[-2]
    assert mixture.sum() == pytest.approx(1)
