"""The worker process: it reads the writer's prose and says which sub-word token comes next."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foreword.background import Connection, Death, Notice
from foreword.errors import ForewordError
from foreword.neural import store
from foreword.neural.network import WINDOW, Network
from foreword.stage import Distribution
from foreword.text.case import capitalise
from foreword.text.tokens import HEADING_SIGN, OPAQUE_SIGN, QUOTED_SIGN
from foreword.vocabulary import Ids

_REFILL = WINDOW // 2  # tokens kept when the window slides
_STRIDE = 48  # tokens fed between two looks for a newer question
_ANCHOR = 100  # characters by which the window's start is found again
_AS_WRITTEN = str.maketrans(
    {"\n": "\n\n", "\t": " ", HEADING_SIGN: "#", QUOTED_SIGN: ">", OPAQUE_SIGN: "X"}
)


class NewWords(NamedTuple):
    """From the server, which is answered by Spelled."""

    words: list[str]


class Question(NamedTuple):
    """From the server, which is answered by a Guess unless it asks another first."""

    prose: str


class Ready(NamedTuple):
    begins_with_space: NDArray[np.bool_]  # for each sub-word token


class Spelled(NamedTuple):
    """The first sub-word token of some words: by [has a space before][opens a sentence][word]."""

    first_tokens: Ids


class Guess(NamedTuple):
    prose: str
    probabilities: Distribution


Message = Ready | Spelled | Guess | Notice | Death


def answer_questions(open_reader: Callable[[], "Reader"], connection: Connection) -> None:
    try:
        reader = open_reader()
    except ForewordError as error:
        connection.send(Notice(str(error)))
        return
    connection.send(Ready(reader.begins_with_space()))
    prose, tokens = "", None
    while True:
        while tokens is None or connection.poll():
            question = connection.recv()
            if isinstance(question, NewWords):
                connection.send(Spelled(reader.first_tokens(question.words)))
            else:
                prose, tokens = question.prose, reader.window(question.prose)
        if (probabilities := reader.network.advance(tokens, _STRIDE)) is not None:
            connection.send(Guess(prose, probabilities))
            tokens = None


def open_reader() -> "Reader":
    store.check_installation()
    from tokenizers import Tokenizer

    folder = store.network_folder()
    return Reader(Network(folder), Tokenizer.from_file(str(folder / store.TOKENIZER)).compile())


class Reader:
    def __init__(self, network: Network, tokenizer: Any) -> None:
        self.network = network
        self._tokenizer = tokenizer
        self._anchor = ""

    def begins_with_space(self) -> NDArray[np.bool_]:
        pieces = map(self._tokenizer.id_to_token, range(self.network.size))
        return np.array([str(piece).startswith("Ġ") for piece in pieces])  # byte-level BPE's space

    def first_tokens(self, words: Sequence[str]) -> Ids:
        forms = (words, [capitalise(word) for word in words])
        return np.array(
            [[[self._encode(gap + w)[0] for w in form] for form in forms] for gap in ("", " ")],
            np.int32,
        )

    def window(self, prose: str) -> list[int]:
        """The tokens to feed. They begin where they last did, if they can, to suit the cache."""
        text = prose.translate(_AS_WRITTEN).rstrip(" ")
        start = text.find(self._anchor)
        tokens = self._encode(text[max(start, 0) :])
        if start < 0 or len(tokens) >= WINDOW or (start and len(tokens) < _REFILL // 4):
            tokens = self._encode(text)
            cut = len(text) - len(text) * _REFILL // max(len(tokens), 1)
            start = max(text.find(" ", cut), 0) if cut > 0 else 0
            tokens = self._encode(text[start:])
        self._anchor = text[start : start + _ANCHOR]
        return [self.network.start_token, *tokens[1 - WINDOW :]]

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
