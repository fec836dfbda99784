"""The neural stage: it sends text to the network's process, and mixes in what comes back.

The stage never waits. If the network has not yet read a context, `refine` says that it is not
ready, and `schedule` asks for that context. Idle time goes to text that may well be typed next.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from cachetools import LRUCache

from foreword.model.ids import FIRST_WORD, Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.neural.worker import (
    NetworkMessage,
    NewWords,
    NextTokenProbabilities,
    PredictionRequest,
    Predictor,
    Ready,
    WordEncodings,
    as_written,
    key_of,
    open_predictor,
    serve_requests,
)
from foreword.prediction.context import Context
from foreword.prediction.stage import PendingPredictions, Prediction, Stage
from foreword.runtime.background import Host, Worker, WorkerWarning
from foreword.stages.neural.subwords import Subwords
from foreword.workspace.active_block import ActiveBlock, BlockMemo

_LOADING = "Loading the neural model"
_STOPPED = "The neural model stopped. Restart Foreword to resume it."
# The network's weight in the mixture, which then follows how well it predicts this writer.
_FIRST_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.8, 0.2, 0.95
_NEEDED_A_STEP, _LIKELY_A_STEP = 4, 8  # texts in one request
_CONTEXTS_CACHED = 64
_NEAR = 200  # characters
_LEARNING_RATE = 0.005
OVERCONFIDENCE = 0.78  # derived by benchmarks/fit_ghost.py, with the medium network


def mix(neural: Distribution, base: Distribution, share: float, agreement: float) -> Distribution:
    """Mix the network's distribution, whose weight is `share`, with the earlier stages' one.

    With no `agreement` this is a weighted sum, which keeps alive the words that the network misses.
    Otherwise the base has only half its weight in the sum, and each word is then multiplied by
    `(base / sum) ** agreement`. That favours the words that both expect (Klakow, 1998).
    """
    if not agreement:
        return neural * np.float32(share) + base * np.float32(1 - share)
    base_share = np.float32(1 - share) / 2
    mixture = neural * (1 - base_share) + base * base_share
    words = mixture[FIRST_WORD:]  # a view, so that punctuation keeps its probability
    total = words.sum()
    words *= (base[FIRST_WORD:] / (words + np.float32(1e-30))) ** np.float32(agreement)
    words *= total / words.sum()
    return mixture


class NeuralStage(Stage):
    """Runs the network's process, caches its predictions, and mixes them into the others."""

    prefetches = True

    def __init__(
        self,
        vocabulary: Vocabulary,
        host: Host,
        size: str,
        open_predictor: Callable[[str], Predictor] = open_predictor,
    ) -> None:
        """Start the worker process, in which `open_predictor` is then called with `size`."""
        self._vocabulary = vocabulary
        self._host = host
        self._is_ready = False
        self._share = _FIRST_SHARE
        self._agreement = 0.0
        self._pending: PendingPredictions[tuple[Distribution, Distribution]] = PendingPredictions()
        self._cache: LRUCache[str, Distribution] = LRUCache(_CONTEXTS_CACHED)
        self._text_above: BlockMemo[str] = BlockMemo()
        self._needed: list[str] = []
        self._likely: list[str] = []
        # The last request that was sent. It has texts only while the worker is busy with it.
        self._request = PredictionRequest(0, [], is_needed=False)
        self._last_read = ""
        self._words_sent = FIRST_WORD
        self._subwords = Subwords([])
        host.progress(_LOADING, 0)
        job = partial(serve_requests, partial(open_predictor, size))
        self._worker = Worker(host, job, lambda pipe: pipe.recv(), self._on_message)

    def close(self) -> None:
        self._worker.stop()
        self._is_ready = False
        self._host.finish(_LOADING)
        self._host.set_problem("neural", "")

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction | None:
        if context.is_foreign:  # the network is English
            return so_far
        if not self._is_ready:
            return None
        if (next_tokens := self._next_tokens(block, context.prose)) is None:
            return None
        words = self._subwords.words(next_tokens, so_far.distribution, context)
        self._pending.add(context, (words, so_far.distribution))
        mixture = mix(words, so_far.distribution, self._share, self._agreement)
        return so_far._replace(distribution=mixture, overconfidence=OVERCONFIDENCE)

    def rescore(
        self, block: ActiveBlock, context: Context, distribution: Distribution, candidates: ModelIds
    ) -> tuple[Distribution, list[str]]:
        """Use the network's second sub-word token to tell apart words that share their first."""
        is_in_use = self._is_ready and not context.is_foreign
        if not is_in_use or self._next_tokens(block, context.prose) is None:
            return distribution, []
        needed = []
        ambiguous = self._subwords.ambiguous_tokens(distribution, candidates, context)
        for token, letters in ambiguous.items():
            if (next_tokens := self._next_tokens(block, context.prose + letters)) is None:
                needed.append(context.prose + letters)
            else:
                distribution = self._subwords.rescored(distribution, token, next_tokens, context)
        return distribution, needed

    def schedule(self, block: ActiveBlock, needed: Sequence[str], likely: Sequence[str]) -> bool:
        """Queue texts for the network. They are worth waiting for only once it has loaded."""
        self._needed = [self._text(block, prose) for prose in needed]
        self._likely = [self._text(block, prose) for prose in likely]
        if (texts := self._needed + self._likely) and self._is_far_from_last_read(texts[0]):
            self._cache.clear()  # or, back at an old place, it would see no need to read
        self._send_request()
        return self._is_ready

    def observe(self, context: Context) -> None:
        """Move the network's share towards its part of the credit for the words written."""
        for (neural, base), token in self._pending.resolved_by(context):
            if FIRST_WORD <= token < len(neural) and base[token]:
                credit = self._share * float(neural[token])
                credit /= credit + (1 - self._share) * float(base[token]) + 1e-30
                self._share += _LEARNING_RATE * (credit - self._share)
                self._share = min(max(self._share, _LEAST_SHARE), _MOST_SHARE)

    def _next_tokens(self, block: ActiveBlock, prose: str) -> Distribution | None:
        return self._cache.get(key_of(self._text(block, prose)))

    def _text(self, block: ActiveBlock, prose: str) -> str:
        """Return what the network reads. It has no final space, which belongs to the next token."""
        above = self._text_above.get(block, lambda: as_written(block.prose_above))
        return (above + as_written(prose)).rstrip(" ")

    def _is_far_from_last_read(self, text: str) -> bool:
        if not (landmark := self._last_read[-2 * _NEAR : -_NEAR]):
            return len(text) > 4 * _NEAR
        return landmark not in text[-4 * _NEAR :]

    def _send_request(self) -> None:
        """Send the worker its next texts, unless those that it is working on are as good."""
        needed = [text for text in dict.fromkeys(self._needed) if key_of(text) not in self._cache]
        likely = [text for text in self._likely if key_of(text) not in self._cache]
        if needed:
            texts, is_requested = needed[:_NEEDED_A_STEP], needed[0] in self._request.texts
        else:
            texts = likely[:_LIKELY_A_STEP]
            is_busy = self._request.is_needed and bool(self._request.texts)
            is_requested = is_busy or bool(texts and texts[0] in self._request.texts)
        if self._is_ready and texts and not is_requested:
            self._send_new_words()
            self._request = PredictionRequest(self._request.serial + 1, texts, bool(needed))
            self._worker.send(self._request)
            self._last_read = texts[0]

    def _send_new_words(self) -> None:
        if words := self._vocabulary.tokens[self._words_sent :]:
            self._worker.send(NewWords(words))
            self._words_sent += len(words)

    def _on_message(self, message: NetworkMessage) -> None:
        if isinstance(message, Ready):
            self._subwords = Subwords(message.pieces)
            self._agreement = message.agreement
            self._send_new_words()
        elif isinstance(message, WordEncodings):
            self._subwords.add(message.tokens)
            self._is_ready = True
            self._host.finish(_LOADING)
            self._send_request()
        elif isinstance(message, NextTokenProbabilities):
            self._cache.update(message.by_key)
            if message.serial == self._request.serial:
                self._request = self._request._replace(texts=[])
                self._send_request()
        else:
            self.close()
            problem = message.message if isinstance(message, WorkerWarning) else _STOPPED
            self._host.set_problem("neural", problem)
