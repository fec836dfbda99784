"""Telling whether the text at the cursor is in a language that the model does not cover.

Half of any text is made of its language's commonest words, and text in another language has few of
them. So each word is evidence for or against. The evidence is summed within bounds, as in Page's
CUSUM test (1954), so that a few words can turn the verdict.
"""

import numpy as np

from foreword.model.ids import FIRST_WORD, START_ID, UNKNOWN_ID, ModelIds
from foreword.model.vocabulary import Vocabulary

_COMMON, _RARE = 3e-4, 3e-6  # a word's share of the model's corpus
# The log of how much likelier each kind of word is in foreign text, roughly.
_FOR_COMMON, _FOR_ORDINARY, _FOR_RARE, _FOR_A_NAME = -1.8, -0.3, 1.8, 0.6
_THRESHOLD = 2.5
# The sum's bounds. The lower one keeps a long English text from hiding that German has begun.
_LEAST, _MOST, _MOST_AT_A_NEW_PARAGRAPH = -1.0, 7.0, 4.0


def is_foreign(latest: ModelIds, vocabulary: Vocabulary) -> bool:
    """Tell whether the latest tokens end in a language other than the vocabulary's."""
    in_model = vocabulary.fallback_ids[latest]
    frequencies = vocabulary.lexicon.frequencies[in_model]
    is_rare = (frequencies < _RARE) | (in_model == UNKNOWN_ID)
    evidence = np.where(frequencies > _COMMON, _FOR_COMMON, _FOR_ORDINARY)
    evidence[is_rare] = np.where(vocabulary.capitalised[latest[is_rare]], _FOR_A_NAME, _FOR_RARE)
    total = 0.0
    for token, weight in zip(in_model.tolist(), evidence.tolist(), strict=True):
        if token == START_ID:
            total = min(total, _MOST_AT_A_NEW_PARAGRAPH)
        elif token >= FIRST_WORD or token == UNKNOWN_ID:
            total = min(max(total + weight, _LEAST), _MOST)
    return total > _THRESHOLD
