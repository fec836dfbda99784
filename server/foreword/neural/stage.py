"""The neural stage proper: the network's sub-word guess, turned into words and mixed in.

A word gets the probability of its first sub-word token, shared among the words that begin with
that token in proportion to their probability so far. That takes one step a word, not one a key.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from foreword.background import Host, Notice, Worker
from foreword.context import Context
from foreword.neural.reader import (
    Guesses,
    Message,
    NewWords,
    Question,
    Reader,
    Ready,
    Spelled,
    answer_questions,
    as_written,
    key_of,
    open_reader,
)
from foreword.stage import Distribution, Forecasts, Refined, Stage
from foreword.vocabulary import FIRST_WORD, START_ID, UNKNOWN_ID, Vocabulary
from foreword.workspace.place import Place

_LOADING = "Loading the neural model"
_STOPPED = "The neural model stopped. Restart Foreword to resume it."
_FIRST_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.8, 0.2, 0.95
_TEXTS_A_STEP = 4
_GUESSES_KEPT = 48
_LEARNING_RATE = 0.005
OVERCONFIDENCE = 0.71  # derived by benchmarks/fit_ghost.py, with the medium network


class NeuralStage(Stage):
    reads_ahead = True

    def __init__(
        self,
        vocabulary: Vocabulary,
        host: Host,
        size: str,
        open_reader: Callable[[str], Reader] = open_reader,
    ) -> None:
        """`open_reader` is called in the worker process."""
        self._vocabulary = vocabulary
        self._host = host
        self._is_ready = False
        self._share = _FIRST_SHARE
        self._forecasts: Forecasts[tuple[Distribution, Distribution]] = Forecasts()
        self._guesses: LRUCache[str, Distribution] = LRUCache(_GUESSES_KEPT)
        self._needed: list[str] = []
        self._likely: list[str] = []
        self._asked = Question(0, [], is_needed=False)  # it has texts while the worker is busy
        self._words_sent = FIRST_WORD
        self._first_tokens: NDArray[np.integer] = np.zeros((2, 2, 0), np.intp)
        self._begins_with_space = np.zeros(0, np.float32)
        host.progress(_LOADING, 0)
        job = partial(answer_questions, partial(open_reader, size))
        self._worker = Worker(host, job, lambda pipe: pipe.recv(), self._hear)

    def close(self) -> None:
        self._worker.stop()
        self._is_ready = False
        self._host.finish(_LOADING)
        self._host.set_problem("neural", "")

    def refine(self, place: Place, context: Context, so_far: Refined) -> Refined | None:
        if context.foreign:  # the network is English
            return so_far
        if not self._is_ready:
            return None
        if (guess := self._guesses.get(key_of(self._text(place, context.prose)))) is None:
            return None
        words = self._as_words(guess, so_far.distribution, context)
        self._forecasts.add(context, (words, so_far.distribution))
        mixture = words * np.float32(self._share)
        mixture += so_far.distribution * np.float32(1 - self._share)
        return Refined(mixture, OVERCONFIDENCE)

    def prepare(self, place: Place, needed: Sequence[str], likely: Sequence[str]) -> bool:
        """Nothing waits for the network to load."""
        self._needed = [self._text(place, prose) for prose in needed]
        self._likely = [self._text(place, prose) for prose in likely]
        self._ask()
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

    def _text(self, place: Place, prose: str) -> str:
        """With no space at its end, which the network takes as part of the next word."""
        above = place.keep(self, lambda: as_written(place.prose_above))
        return (above + as_written(prose)).rstrip(" ")

    def _ask(self) -> None:
        """Send the worker its next step. Only what is needed now displaces one that it has."""
        needed = [text for text in self._needed if key_of(text) not in self._guesses]
        texts = needed or [text for text in self._likely if key_of(text) not in self._guesses]
        is_busy = self._asked.texts and (not needed or needed[0] in self._asked.texts)
        if self._is_ready and texts and not is_busy:
            self._send_new_words()
            self._asked = Question(self._asked.serial + 1, texts[:_TEXTS_A_STEP], bool(needed))
            self._worker.send(self._asked)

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
            self._ask()
        elif isinstance(message, Guesses):
            self._guesses.update(message.by_key)
            if message.serial == self._asked.serial:
                self._asked = self._asked._replace(texts=[])
                self._ask()
        else:
            self.close()
            problem = message.message if isinstance(message, Notice) else _STOPPED
            self._host.set_problem("neural", problem)
