"""The test of whether a corpus or a model is in English."""

from collections.abc import Callable

_COMMON_WORDS = ("the", "and", "you", "of", "that", "it", "with", "this", "is", "i")
_LEAST_SHARE = 0.02  # of all words. In English text they make up over a tenth


def is_english(share_of: Callable[[str], float]) -> bool:
    """Tell whether a text is English, given the share of it that a word makes up in any case."""
    shares = sorted(map(share_of, _COMMON_WORDS))
    # `is`, `of` and `i` are common in other languages too, so the largest share is not counted.
    return sum(shares[:-1]) > _LEAST_SHARE
