"""The neural stage proper: the network's sub-word guess, turned into words and mixed in.

A word gets the probability of its first sub-word token, shared among the words that begin with
that token in proportion to their probability so far. That takes one step a word, not one a key.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from cachetools import FIFOCache
from numpy.typing import NDArray

from foreword.background import Host, Notice, Worker
from foreword.context import Context
from foreword.neural.reader import (
    Guess,
    Message,
    NewWords,
    Question,
    Reader,
    Ready,
    Spelled,
    answer_questions,
    open_reader,
)
from foreword.stage import FORECASTS_KEPT, Distribution, Forecasts, Refined, Stage
from foreword.vocabulary import FIRST_WORD, START_ID, UNKNOWN_ID, Vocabulary
from foreword.workspace.place import Place

_LOADING = "Loading the neural model"
_STOPPED = "The neural model stopped. Restart Foreword to resume it."
_FIRST_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.8, 0.2, 0.95
_LEARNING_RATE = 0.005
OVERCONFIDENCE = 0.91  # derived by benchmarks/fit_ghost.py


class NeuralStage(Stage):
    def __init__(
        self, vocabulary: Vocabulary, host: Host, open_reader: Callable[[], Reader] = open_reader
    ) -> None:
        """`open_reader` is called in the worker process."""
        self._vocabulary = vocabulary
        self._host = host
        self._is_ready = False
        self._share = _FIRST_SHARE
        self._forecasts: Forecasts[tuple[Distribution, Distribution]] = Forecasts()
        self._guesses: FIFOCache[str, Distribution] = FIFOCache(FORECASTS_KEPT)
        self._asked: str | None = None
        self._words_sent = FIRST_WORD
        self._first_tokens: NDArray[np.integer] = np.zeros((2, 2, 0), np.intp)
        self._begins_with_space = np.zeros(0, np.float32)
        host.progress(_LOADING, 0)
        job = partial(answer_questions, open_reader)
        self._worker = Worker(host, job, lambda pipe: pipe.recv(), self._hear)

    def close(self) -> None:
        self._worker.stop()
        self._is_ready = False
        self._host.finish(_LOADING)

    def refine(self, place: Place, context: Context, so_far: Refined) -> Refined | None:
        if context.foreign:  # the network is English
            return so_far
        if not self._is_ready:
            return None
        if (guess := self._guesses.get(place.prose_above + context.prose)) is None:
            return None
        words = self._as_words(guess, so_far.distribution, context)
        self._forecasts.add(context, (words, so_far.distribution))
        mixture = words * np.float32(self._share)
        mixture += so_far.distribution * np.float32(1 - self._share)
        return Refined(mixture, OVERCONFIDENCE)

    def prepare(self, place: Place, context: Context) -> bool:
        """Nothing waits for the network to load."""
        prose = place.prose_above + context.prose if self._is_ready else None
        if prose is not None and prose != self._asked:
            self._send_new_words()
            self._worker.send(Question(prose))
            self._asked = prose
        return self._is_ready

    def observe(self, context: Context) -> None:
        """Move the network's share towards its part of the credit for the words written."""
        for (ours, theirs), token in self._forecasts.settled_by(context):
            if FIRST_WORD <= token < len(ours) and theirs[token]:
                credit = self._share * float(ours[token])
                credit /= credit + (1 - self._share) * float(theirs[token]) + 1e-30
                self._share += _LEARNING_RATE * (credit - self._share)
                self._share = min(max(self._share, _LEAST_SHARE), _MOST_SHARE)

    def _as_words(
        self, guess: Distribution, so_far: Distribution, context: Context
    ) -> Distribution:
        after_space = context.prose.endswith((" ", "\t"))
        first_tokens = self._first_tokens[int(after_space), int(context.opens_sentence)]
        first_tokens = first_tokens[: len(so_far) - FIRST_WORD]
        span = slice(FIRST_WORD, FIRST_WORD + len(first_tokens))
        # Words that nobody knows take their part too, spread as the known words' spellings are.
        unknown = so_far[UNKNOWN_ID] / np.float32(len(first_tokens))
        claims = np.bincount(first_tokens, so_far[span] + unknown, len(guess))
        words = np.zeros_like(so_far)
        rates = (guess / (claims + 1e-20)).astype(np.float32)
        np.multiply(rates.take(first_tokens), so_far[span], out=words[span])
        # The rest is punctuation that clings to the last word, or else words we cannot spell.
        words[START_ID] = max(1 - float(guess @ self._begins_with_space), 0) if after_space else 0
        words[UNKNOWN_ID] = max(1 - words.sum(), 0)
        return words

    def _send_new_words(self) -> None:
        if words := self._vocabulary.tokens[self._words_sent :]:
            self._worker.send(NewWords(words))
            self._words_sent += len(words)

    def _hear(self, message: Message) -> None:
        if isinstance(message, Ready):
            self._begins_with_space = message.begins_with_space.astype(np.float32)
            self._send_new_words()
        elif isinstance(message, Spelled):
            self._first_tokens = np.append(self._first_tokens, message.first_tokens, axis=2)
            self._is_ready = True
            self._host.finish(_LOADING)
        elif isinstance(message, Guess):
            self._guesses[message.prose] = message.probabilities
            if message.prose == self._asked:
                self._asked = None
        else:
            self.close()
            self._host.warn(message.message if isinstance(message, Notice) else _STOPPED)
