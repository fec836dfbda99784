"""The neural stage proper: it keeps the network at work, and mixes its guesses in."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from cachetools import LRUCache

from foreword.model.ids import FIRST_WORD, Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.neural.worker import (
    Message,
    NewWords,
    NextTokenProbabilities,
    PredictionRequest,
    Predictor,
    Ready,
    WordEncodings,
    answer_questions,
    as_written,
    key_of,
    open_predictor,
)
from foreword.prediction.context import Context
from foreword.prediction.stage import PendingPredictions, Refined, Stage
from foreword.runtime.background import Host, Worker, WorkerWarning
from foreword.stages.neural.subwords import Subwords
from foreword.workspace.active_block import ActiveBlock

_LOADING = "Loading the neural model"
_STOPPED = "The neural model stopped. Restart Foreword to resume it."
_FIRST_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.8, 0.2, 0.95
_NEEDED_A_STEP, _LIKELY_A_STEP = 4, 8  # texts
_GUESSES_KEPT = 64
_NEAR = 200  # characters
_LEARNING_RATE = 0.005
OVERCONFIDENCE = 0.78  # derived by benchmarks/fit_ghost.py, with the medium network


def mix(ours: Distribution, theirs: Distribution, share: float, agreement: float) -> Distribution:
    """A sum keeps alive what the network misses. With `agreement`, the earlier stages have half
    their say in a product instead, which favours the words that both expect (Klakow, 1998)."""
    if not agreement:
        return ours * np.float32(share) + theirs * np.float32(1 - share)
    their_share = np.float32(1 - share) / 2
    mixture = ours * (1 - their_share) + theirs * their_share
    words = mixture[FIRST_WORD:]
    total = words.sum()
    words *= (theirs[FIRST_WORD:] / (words + np.float32(1e-30))) ** np.float32(agreement)
    words *= total / words.sum()
    return mixture


class NeuralStage(Stage):
    reads_ahead = True

    def __init__(
        self,
        vocabulary: Vocabulary,
        host: Host,
        size: str,
        open_predictor: Callable[[str], Predictor] = open_predictor,
    ) -> None:
        """`open_predictor` is called in the worker process."""
        self._vocabulary = vocabulary
        self._host = host
        self._is_ready = False
        self._share = _FIRST_SHARE
        self._agreement = 0.0
        self._pending: PendingPredictions[tuple[Distribution, Distribution]] = PendingPredictions()
        self._guesses: LRUCache[str, Distribution] = LRUCache(_GUESSES_KEPT)
        self._needed: list[str] = []
        self._likely: list[str] = []
        self._asked = PredictionRequest(
            0, [], is_needed=False
        )  # it has texts while the worker is busy
        self._last_read = ""
        self._words_sent = FIRST_WORD
        self._subwords = Subwords([])
        host.progress(_LOADING, 0)
        job = partial(answer_questions, partial(open_predictor, size))
        self._worker = Worker(host, job, lambda pipe: pipe.recv(), self._hear)

    def close(self) -> None:
        self._worker.stop()
        self._is_ready = False
        self._host.finish(_LOADING)
        self._host.set_problem("neural", "")

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined | None:
        if context.foreign:  # the network is English
            return so_far
        if not self._is_ready:
            return None
        if (guess := self._guess(place, context.prose)) is None:
            return None
        words = self._subwords.words(guess, so_far.distribution, context)
        self._pending.add(context, (words, so_far.distribution))
        mixture = mix(words, so_far.distribution, self._share, self._agreement)
        return so_far._replace(distribution=mixture, overconfidence=OVERCONFIDENCE)

    def rescore(
        self, place: ActiveBlock, context: Context, distribution: Distribution, candidates: ModelIds
    ) -> tuple[Distribution, list[str]]:
        needed = []
        if self._is_ready and not context.foreign and self._guess(place, context.prose) is not None:
            for token, letters in self._subwords.contested(
                distribution, candidates, context
            ).items():
                if (guess := self._guess(place, context.prose + letters)) is None:
                    needed.append(context.prose + letters)
                else:
                    distribution = self._subwords.settled(distribution, token, guess, context)
        return distribution, needed

    def prepare(self, place: ActiveBlock, needed: Sequence[str], likely: Sequence[str]) -> bool:
        """Nothing waits for the network to load."""
        self._needed = [self._text(place, prose) for prose in needed]
        self._likely = [self._text(place, prose) for prose in likely]
        if (texts := self._needed + self._likely) and self._is_a_jump_to(texts[0]):
            self._guesses.clear()  # or, back at an old place, it would see no need to read
        self._ask()
        return self._is_ready

    def observe(self, context: Context) -> None:
        """Move the network's share towards its part of the credit for the words written."""
        for (ours, theirs), token in self._pending.resolved_by(context):
            if FIRST_WORD <= token < len(ours) and theirs[token]:
                credit = self._share * float(ours[token])
                credit /= credit + (1 - self._share) * float(theirs[token]) + 1e-30
                self._share += _LEARNING_RATE * (credit - self._share)
                self._share = min(max(self._share, _LEAST_SHARE), _MOST_SHARE)

    def _guess(self, place: ActiveBlock, prose: str) -> Distribution | None:
        return self._guesses.get(key_of(self._text(place, prose)))

    def _text(self, place: ActiveBlock, prose: str) -> str:
        """With no space at its end, which the network takes as part of the next word."""
        above = place.keep(self, lambda: as_written(place.prose_above))
        return (above + as_written(prose)).rstrip(" ")

    def _is_a_jump_to(self, text: str) -> bool:
        if not (landmark := self._last_read[-2 * _NEAR : -_NEAR]):
            return len(text) > 4 * _NEAR
        return landmark not in text[-4 * _NEAR :]

    def _ask(self) -> None:
        """Send the worker its next step, unless the one that it has is as good."""
        needed = [text for text in dict.fromkeys(self._needed) if key_of(text) not in self._guesses]
        likely = [text for text in self._likely if key_of(text) not in self._guesses]
        if needed:
            texts, is_in_hand = needed[:_NEEDED_A_STEP], needed[0] in self._asked.texts
        else:
            texts = likely[:_LIKELY_A_STEP]
            is_busy = self._asked.is_needed and bool(self._asked.texts)
            is_in_hand = is_busy or bool(texts and texts[0] in self._asked.texts)
        if self._is_ready and texts and not is_in_hand:
            self._send_new_words()
            self._asked = PredictionRequest(self._asked.serial + 1, texts, bool(needed))
            self._worker.send(self._asked)
            self._last_read = texts[0]

    def _send_new_words(self) -> None:
        if words := self._vocabulary.tokens[self._words_sent :]:
            self._worker.send(NewWords(words))
            self._words_sent += len(words)

    def _hear(self, message: Message) -> None:
        if isinstance(message, Ready):
            self._subwords = Subwords(message.pieces)
            self._agreement = message.agreement
            self._send_new_words()
        elif isinstance(message, WordEncodings):
            self._subwords.add(message.tokens)
            self._is_ready = True
            self._host.finish(_LOADING)
            self._ask()
        elif isinstance(message, NextTokenProbabilities):
            self._guesses.update(message.by_key)
            if message.serial == self._asked.serial:
                self._asked = self._asked._replace(texts=[])
                self._ask()
        else:
            self.close()
            problem = message.message if isinstance(message, WorkerWarning) else _STOPPED
            self._host.set_problem("neural", problem)
