"""Choosing which of several models fits the language of the paragraph that is being written.

This is naive Bayes over the paragraph's words. The prior comes from the paragraphs above, and
favours the language that has usually followed the last one, so a text that alternates between two
languages is predicted from its first word.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from foreword.model.vocabulary import Vocabulary
from foreword.text.cursor import Cursor
from foreword.text.tokens import is_word, tokenise
from foreword.workspace.active_block import ActiveBlock, BlockMemo

Scores = NDArray[np.float64]  # for each model, in nats

_LATEST_WORDS, _LATEST_PARAGRAPHS = 30, 8
_DECAY = 0.9  # for each word further back, so that a quotation can change the language
_UNKNOWN_FREQUENCY = 1e-7  # of a word in a model that lacks it
# The most evidence that one word can give, in nats. A name belongs to no language.
_STRONGEST, _STRONGEST_NAME = 5.0, 2.0
_PRIOR = 2.0  # nats


class LanguageDetector:
    """Scores the text at the cursor under each model's word frequencies."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        self._vocabularies = vocabularies
        self._priors: BlockMemo[Scores] = BlockMemo()

    def choose(self, block: ActiveBlock, cursor: Cursor) -> int:
        """Return the index of the vocabulary that fits best."""
        if len(self._vocabularies) == 1:
            return 0
        *earlier, paragraph = cursor.before.split("\n")
        prior = self._priors.get(block, lambda: self._prior(block, earlier), key=len(earlier))
        # These are reversed, so that the words nearest to the cursor count most.
        following = _words_of(cursor.after.partition("\n")[0][:200])[::-1]
        scores = prior + self._scores(_words_of(paragraph[-400:])) + self._scores(following)
        if cursor.prefix:
            shares = [_share_beginning_with(cursor.prefix, v) for v in self._vocabularies]
            scores += _log_ratios(shares, _STRONGEST)
        return int(scores.argmax())

    def _prior(self, block: ActiveBlock, earlier: list[str]) -> Scores:
        paragraphs = [*block.prose_above.split("\n"), *earlier]
        worded = [words for text in paragraphs[-30:] if (words := _words_of(text[-400:]))]
        languages = [int(self._scores(words).argmax()) for words in worded[-_LATEST_PARAGRAPHS:]]
        votes = np.zeros(len(self._vocabularies))
        if languages:
            votes[languages[-1]] = 1.5  # so that one change of language is not yet a habit
            for language, following in pairwise(languages):
                votes[following] += language == languages[-1]
        return _PRIOR * (votes == votes.max())

    def _scores(self, words: list[str]) -> Scores:
        scores = np.zeros(len(self._vocabularies))
        for index, word in enumerate(words[-_LATEST_WORDS:]):
            frequencies = [v.frequency_in_any_case(word) for v in self._vocabularies]
            may_be_name = index > 0 and word[0].isupper()
            scores *= _DECAY
            scores += _log_ratios(frequencies, _STRONGEST_NAME if may_be_name else _STRONGEST)
        return scores


def _share_beginning_with(prefix: str, vocabulary: Vocabulary) -> float:
    words, _ = vocabulary.starting_with(prefix)
    return float(vocabulary.lexicon.frequencies[words].sum())


def _log_ratios(frequencies: Sequence[float], strongest: float) -> Scores:
    """Return the log of each frequency over the highest, but nothing below `-strongest`."""
    logs = np.log(np.maximum(frequencies, _UNKNOWN_FREQUENCY))
    return np.maximum(logs - logs.max(), -strongest)


def _words_of(prose: str) -> list[str]:
    return list(filter(is_word, tokenise(prose)))
