"""Favouring the words of whichever of the model's corpora the current paragraph resembles.

Each corpus that the model was built from is a topic, and the n-gram scores are rescaled by a
mixture of the likeliest topics (Iyer and Ostendorf, 1999).
"""

from functools import cache

import numpy as np

from foreword.model.ids import START_ID, Distribution, ModelIds
from foreword.model.model_file import ModelFile

NATS_PER_CODE = 0.05

_REACH = 80  # tokens
_EVIDENCE = 0.8  # the weight of each word, since neighbouring words are not independent
_MIXED = 5  # topics


class Topics:
    """Holds how much commoner or rarer each common word is in each topic than overall."""

    def __init__(self, model: ModelFile) -> None:
        self._words = model.sections["topics.words"].view("<u4").astype(np.intp)
        self._log_priors = np.log(model.sections["topics.priors"].view("<f4"))
        # For each word and topic, the log of how much commoner the word is there than overall.
        codes = model.sections["topics"].view(np.int8)
        self._codes = codes.reshape(len(self._words), len(self._log_priors))
        self._rows = np.full(len(model.sections["fragments"]), -1, np.int32)
        self._rows[self._words] = np.arange(len(self._words))
        self._ratios = cache(self._decode)

    def reshape(self, scores: Distribution, history: ModelIds) -> None:
        """Rescale `scores` in place, by the topics that fit the history's last paragraph."""
        history = history[-_REACH:]
        paragraph = history[np.flatnonzero(history == START_ID).max(initial=0) :]
        rows = self._rows[paragraph]
        if not len(rows := rows[rows >= 0]):
            return
        fit = self._log_priors + _EVIDENCE * NATS_PER_CODE * self._codes[rows].sum(axis=0)
        shares = np.exp(fit - fit.max())
        shares /= shares.sum()
        likeliest = shares.argsort()[-_MIXED:]
        ratios = np.full(len(self._words), max(1 - shares[likeliest].sum(), 0), np.float32)
        for topic in likeliest.tolist():
            ratios += self._ratios(topic) * np.float32(shares[topic])
        # The root, because the n-grams already know part of what the topic does.
        scores[self._words] = scores.take(self._words) * np.sqrt(ratios)

    def _decode(self, topic: int) -> Distribution:
        return np.exp(self._codes[:, topic] * np.float32(NATS_PER_CODE))
