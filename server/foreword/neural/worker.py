"""The worker process: it reads the writer's prose and says which sub-word token comes next."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

import numpy as np

from foreword.errors import ForewordError
from foreword.model.ids import Distribution, SubwordIds
from foreword.neural import store
from foreword.neural.network import SINKS, WINDOW, Network
from foreword.neural.sizes import SIZES
from foreword.neural.tree import Tokens, shared_length
from foreword.runtime.background import Connection, WorkerExit, WorkerWarning
from foreword.text.case import capitalise
from foreword.text.markers import as_markdown

NO_TOKEN = -1
_FULL = WINDOW - 64  # tokens of one text, which leaves room for the others' endings
_REFILL = WINDOW // 2  # tokens read after a jump
_STRIDE = 48  # tokens fed between two looks for a newer question
_WATCH_S = 0.003  # between two looks for a newer question, while reading ahead
_PATIENCE_S = 0.003  # before reading ahead, in case something is about to be needed
_ANCHOR = 100  # characters by which the window's start is found again
_KEY_LENGTH = 2000  # characters


class NewWords(NamedTuple):
    """From the server, which is answered by Spelled."""

    words: list[str]


class PredictionRequest(NamedTuple):
    """From the server, which is answered by Guesses unless it asks another first."""

    serial: int
    texts: list[str]  # which differ only near their ends
    is_needed: bool  # now, as against perhaps soon


class Ready(NamedTuple):
    pieces: list[str]  # each sub-word token's text, which is garbled unless it is ASCII
    agreement: float


class WordEncodings(NamedTuple):
    """The first two sub-word tokens of some words. One of a single token has NO_TOKEN next."""

    tokens: SubwordIds  # by [has a space before][opens a sentence][first or second][word]


class NextTokenProbabilities(NamedTuple):
    """What follows a question's first texts. There are none while a long way remains to be read."""

    serial: int
    by_key: dict[str, Distribution]


Message = Ready | WordEncodings | NextTokenProbabilities | WorkerWarning | WorkerExit


def as_written(prose: str) -> str:
    return as_markdown(prose, opaque="X")


def key_of(text: str) -> str:
    """A guess is still good when only what lies far back has changed."""
    return text[-_KEY_LENGTH:]


def answer_questions(open_predictor: Callable[[], "Predictor"], connection: Connection) -> None:
    try:
        predictor = open_predictor()
    except ForewordError as error:
        connection.send(WorkerWarning(str(error)))
        return
    connection.send(Ready(predictor.pieces(), predictor.agreement))
    while True:
        message = connection.recv()
        if isinstance(message, NewWords):
            connection.send(WordEncodings(predictor.spell(message.words)))
        elif not connection.poll(0 if message.is_needed else _PATIENCE_S):
            watch = (
                nullcontext() if message.is_needed else _giving_way(predictor.network, connection)
            )
            with suppress(InterruptedError), watch:
                guesses = zip(
                    map(key_of, message.texts), predictor.guess(message.texts), strict=False
                )
                connection.send(NextTokenProbabilities(message.serial, dict(guesses)))


@contextmanager
def _giving_way(network: Network, connection: Connection) -> Iterator[None]:
    """Reading ahead stops in mid-step for a newer question."""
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
    folder = store.checked_folder(size)
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / store.TOKENIZER)).compile()
    (agreement,) = (each.agreement for each in SIZES.values() if folder.name in each.folders)
    return Predictor(Network(folder), tokenizer, agreement)


class Predictor:
    def __init__(self, network: Network, tokenizer: Any, agreement: float = 0) -> None:
        self.agreement = agreement
        self.network = network
        self._tokenizer = tokenizer
        self._anchor, self._length = "", 0  # the last window's opening and length, in characters
        self._lead = [network.start_token]  # the tokens in front of the window's text

    def pieces(self) -> list[str]:
        pieces = map(self._tokenizer.id_to_token, range(self.network.size))
        return [
            str(piece).replace("Ġ", " ").replace("Ċ", "\n") for piece in pieces
        ]  # byte-level BPE

    def spell(self, words: Sequence[str]) -> SubwordIds:
        def first_two(gap: str, forms: Sequence[str]) -> SubwordIds:
            return np.array(
                [[*self._encode(gap + form), NO_TOKEN][:2] for form in forms], np.int32
            ).T

        capitalised = [capitalise(word) for word in words]
        return np.array([[first_two(gap, words), first_two(gap, capitalised)] for gap in ("", " ")])

    def guess(self, texts: Sequence[str]) -> list[Distribution]:
        """What follows as many of them as fit in one step; or nothing yet, after a jump."""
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

    def window(self, text: str) -> tuple[int, Tokens]:
        """Where to begin, and the tokens from there: where it last did if it can, for the cache."""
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
        """Or -1. Where text repeats itself, the one that leaves the window's length as it was."""
        starts = (match.start() for match in re.finditer(f"(?={re.escape(self._anchor)})", text))
        return min(starts, key=lambda start: abs(len(text) - start - self._length), default=-1)

    def _tokens(self, text: str) -> Tokens:
        return self._lead + self._encode(text)

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
