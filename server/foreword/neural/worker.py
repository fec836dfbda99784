"""The network's worker process, and the messages that it exchanges with the server.

The server sends texts, and the worker answers with the probability of each sub-word token coming
next after each.
"""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.errors import ForewordError
from foreword.model.ids import Distribution
from foreword.neural import store
from foreword.neural.network import SINKS, WINDOW, Network
from foreword.neural.sizes import SIZES
from foreword.neural.tree import SubwordIds, shared_length
from foreword.runtime.background import Connection, WorkerExit, WorkerWarning
from foreword.text.case import capitalise
from foreword.text.markers import as_markdown

NO_TOKEN = -1
_FULL = WINDOW - 64  # tokens of one text, which leaves room for the others' endings
_REFILL = WINDOW // 2  # tokens read after a jump
_STRIDE = 48  # tokens fed between two looks for a newer request
_WATCH_S = 0.003  # between two looks for a newer request, while prefetching
_PREFETCH_DELAY_S = 0.003  # before prefetching, in case something is about to be needed
_ANCHOR = 100  # characters by which the window's start is found again
_KEY_LENGTH = 2000  # characters


class NewWords(NamedTuple):
    """Asks the worker for the `WordEncodings` of these words."""

    words: list[str]


class PredictionRequest(NamedTuple):
    """Asks the worker for `NextTokenProbabilities`. A newer request cancels one not yet begun."""

    serial: int
    texts: list[str]  # which differ only near their ends
    is_needed: bool  # for a request that is waiting; otherwise it is a prefetch


class Ready(NamedTuple):
    """Tells the server that the network has loaded."""

    pieces: list[str]  # each sub-word token's text, which is garbled unless it is ASCII
    agreement: float  # for `mix`, which differs between the sizes of network


class WordEncodings(NamedTuple):
    """The first two sub-word tokens of some words. For a word of one, the second is NO_TOKEN."""

    tokens: NDArray[np.int32]  # by [has a space before][opens a sentence][first or second][word]


class NextTokenProbabilities(NamedTuple):
    """The answer for a request's first few texts. It is empty while a long text is being read."""

    serial: int
    by_key: dict[str, Distribution]


NetworkMessage = Ready | WordEncodings | NextTokenProbabilities | WorkerWarning | WorkerExit


def as_written(prose: str) -> str:
    """Turn prose into the text that the network reads."""
    return as_markdown(prose, opaque="X")


def key_of(text: str) -> str:
    """Return the end of a text, by which its prediction is cached: a change far back is ignored."""
    return text[-_KEY_LENGTH:]


def serve_requests(open_predictor: Callable[[], "Predictor"], connection: Connection) -> None:
    """Load the network, and then answer the server's messages until the connection closes."""
    try:
        predictor = open_predictor()
    except ForewordError as error:
        connection.send(WorkerWarning(str(error)))
        return
    connection.send(Ready(predictor.pieces(), predictor.agreement))
    while True:
        message = connection.recv()
        if isinstance(message, NewWords):
            connection.send(WordEncodings(predictor.encode_words(message.words)))
        elif not connection.poll(0 if message.is_needed else _PREFETCH_DELAY_S):
            watch = (
                nullcontext()
                if message.is_needed
                else _interruptible(predictor.network, connection)
            )
            with suppress(InterruptedError), watch:
                results = zip(
                    map(key_of, message.texts), predictor.predict(message.texts), strict=False
                )
                connection.send(NextTokenProbabilities(message.serial, dict(results)))


@contextmanager
def _interruptible(network: Network, connection: Connection) -> Iterator[None]:
    """Interrupt the network in mid-step if a message arrives, so a prefetch delays nothing."""
    is_done = threading.Event()

    def watch() -> None:
        while not is_done.wait(_WATCH_S):
            if connection.poll():
                network.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_done.set()
        watcher.join()
        network.interrupt(False)


def open_predictor(size: str) -> "Predictor":
    """Load an installed network and its tokeniser, or raise ForewordError."""
    folder = store.checked_folder(size)
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / store.TOKENIZER)).compile()
    (agreement,) = (each.agreement for each in SIZES.values() if folder.name in each.folders)
    return Predictor(Network(folder), tokenizer, agreement)


class Predictor:
    """Feeds texts to the network through a window that keeps its attention cache useful."""

    def __init__(self, network: Network, tokenizer: Any, agreement: float = 0) -> None:
        self.agreement = agreement
        self.network = network
        self._tokenizer = tokenizer
        self._anchor, self._length = "", 0  # the last window's opening and length, in characters
        self._lead = [network.start_token]  # the tokens in front of the window's text

    def pieces(self) -> list[str]:
        """Return the text of each sub-word token."""
        pieces = map(self._tokenizer.id_to_token, range(self.network.size))
        # Byte-level BPE writes a space and a line feed as these letters.
        return [str(piece).replace("Ġ", " ").replace("Ċ", "\n") for piece in pieces]

    def encode_words(self, words: Sequence[str]) -> NDArray[np.int32]:
        """Return the first two tokens of each word, in each form that `WordEncodings` lists."""

        def first_two(gap: str, forms: Sequence[str]) -> NDArray[np.int32]:
            pairs = [[*self._encode(gap + form), NO_TOKEN][:2] for form in forms]
            return np.array(pairs, np.int32).T

        capitalised = [capitalise(word) for word in words]
        return np.array([[first_two(gap, words), first_two(gap, capitalised)] for gap in ("", " ")])

    def predict(self, texts: Sequence[str]) -> list[Distribution]:
        """Predict the next token after as many of the texts as fit in one step.

        If much of the first is new to the network, this reads a part of it and returns nothing.
        """
        start, first = self.window(texts[0])
        if self.network.read(first, _STRIDE):
            return []
        sequences, room = [first], WINDOW - len(first)
        for text in texts[1:]:
            tokens = self._tokens(text[start:])
            room -= len(tokens) - shared_length(first, tokens)
            if room < 0:
                break
            sequences.append(tokens)
        return self.network.predict(sequences)

    def window(self, text: str) -> tuple[int, SubwordIds]:
        """Choose where in `text` the network starts reading, and return that offset and the tokens.

        It starts where it last did, so that its cache still applies. When the window is full, its
        first quarter is dropped from the cache. After a jump, half a window is read afresh.
        """
        start = self._last_start_in(text)
        tokens = self._tokens(text[max(start, 0) :])
        if start >= 0 and len(tokens) > _FULL:
            later = text.find(" ", start + (len(text) - start) // 4)
            rest = self._encode(text[later:])
            opening = tokens[: len(tokens) - len(rest)]
            if later > 0 and SINKS + len(rest) <= _FULL and self.network.slide(opening):
                self._lead = opening[:SINKS]
                start, tokens = later, self._lead + rest
        if start < 0 or len(tokens) > _FULL or (start and len(tokens) < _REFILL // 4):
            self._lead = [self.network.start_token]
            cut = len(text) - len(text) * _REFILL // len(self._tokens(text))
            start = max(text.find(" ", cut), 0) if cut > 0 else 0
            tokens = self._lead + self._encode(text[start:])[-_FULL:]
        self._anchor, self._length = text[start : start + _ANCHOR], len(text) - start
        return start, tokens

    def _last_start_in(self, text: str) -> int:
        """Find where the previous window starts in `text`, or return -1.

        Where the text repeats itself, choose the start that best keeps the window's length.
        """
        starts = (match.start() for match in re.finditer(f"(?={re.escape(self._anchor)})", text))
        return min(starts, key=lambda start: abs(len(text) - start - self._length), default=-1)

    def _tokens(self, text: str) -> SubwordIds:
        return self._lead + self._encode(text)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
