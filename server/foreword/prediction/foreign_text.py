"""Whether the text at the cursor is in a language that the model does not cover.

Any language's text is half made of its commonest words, and another's has few of them. The evidence
is summed within bounds, as in Page's CUSUM test, so that a few words can turn the verdict.
"""

import numpy as np

from foreword.model.ids import FIRST_WORD, START_ID, UNKNOWN_ID, ModelIds
from foreword.model.vocabulary import Vocabulary

_COMMON, _RARE = 3e-4, 3e-6  # shares of running text
# The log of how much likelier each kind of word is in foreign text, roughly.
_FOR_COMMON, _FOR_ORDINARY, _FOR_RARE, _FOR_A_NAME = -1.8, -0.3, 1.8, 0.6
_BOUND, _BOUND_AT_A_BREAK, _VERDICT = 7.0, 4.0, 2.5
_LEAST = -1.0  # English so far must not hide that German has begun


def is_foreign(latest: ModelIds, vocabulary: Vocabulary) -> bool:
    fallback_ids = vocabulary.fallback_ids[latest]
    frequencies = vocabulary.lexicon.frequencies[fallback_ids]
    is_rare = (frequencies < _RARE) | (fallback_ids == UNKNOWN_ID)
    evidence = np.where(frequencies > _COMMON, _FOR_COMMON, _FOR_ORDINARY)
    evidence[is_rare] = np.where(vocabulary.capitalised[latest[is_rare]], _FOR_A_NAME, _FOR_RARE)
    total = 0.0
    for token, weight in zip(fallback_ids.tolist(), evidence.tolist(), strict=True):
        if token == START_ID:
            total = min(total, _BOUND_AT_A_BREAK)
        elif token >= FIRST_WORD or token == UNKNOWN_ID:
            total = min(max(total + weight, _LEAST), _BOUND)
    return total > _VERDICT
