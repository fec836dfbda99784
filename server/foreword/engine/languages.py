"""Which of several models fits the paragraph that is being written.

Naive Bayes over its words. Until they tell, it is the model that has lately come next.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from foreword.model.vocabulary import Vocabulary
from foreword.text.cursor import Cursor
from foreword.text.tokens import is_word, tokenise
from foreword.workspace.active_block import ActiveBlock

Scores = NDArray[np.float64]  # for each model, in nats

_LATEST_WORDS, _LATEST_PARAGRAPHS = 30, 8
_FADING = 0.9  # for each word further back, so that a quotation can change the language
_UNKNOWN = 1e-7  # a word's frequency in a model that lacks it
_STRONGEST, _STRONGEST_NAME = 5.0, 2.0  # evidence from one word; names belong to no language
_PRIOR = 2.0


class Languages:
    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        self._vocabularies = vocabularies

    def choose(self, place: ActiveBlock, cursor: Cursor) -> int:
        """The model's number."""
        if len(self._vocabularies) == 1:
            return 0
        *earlier, paragraph = cursor.before.split("\n")
        prior = place.keep((self, len(earlier)), lambda: self._prior(place, earlier))
        below = _words_of(cursor.after.partition("\n")[0][:200])[::-1]
        scores = prior + self._scores(_words_of(paragraph[-400:])) + self._scores(below)
        if cursor.prefix:
            spans = [(v.lexicon, v.starting_with(cursor.prefix)[0]) for v in self._vocabularies]
            shares = [float(lexicon.frequencies[span].sum()) for lexicon, span in spans]
            scores += _relative(shares, _STRONGEST)
        return int(scores.argmax())

    def _prior(self, place: ActiveBlock, earlier: list[str]) -> Scores:
        paragraphs = [*place.prose_above.split("\n"), *earlier]
        worded = [words for text in paragraphs[-30:] if (words := _words_of(text[-400:]))]
        chosen = [int(self._scores(words).argmax()) for words in worded[-_LATEST_PARAGRAPHS:]]
        votes = np.zeros(len(self._vocabularies))
        if chosen:
            votes[chosen[-1]] = 1.5  # so one change of language is not yet a habit
            for one, next_one in pairwise(chosen):
                votes[next_one] += one == chosen[-1]
        return _PRIOR * (votes == votes.max())

    def _scores(self, words: list[str]) -> Scores:
        scores = np.zeros(len(self._vocabularies))
        for place, word in enumerate(words[-_LATEST_WORDS:]):
            frequencies = [v.frequency_in_any_case(word) for v in self._vocabularies]
            may_be_name = place > 0 and word[0].isupper()
            scores *= _FADING
            scores += _relative(frequencies, _STRONGEST_NAME if may_be_name else _STRONGEST)
        return scores


def _relative(frequencies: Sequence[float], strongest: float) -> Scores:
    logs = np.log(np.maximum(frequencies, _UNKNOWN))
    return np.maximum(logs - logs.max(), -strongest)


def _words_of(prose: str) -> list[str]:
    return list(filter(is_word, tokenise(prose)))
