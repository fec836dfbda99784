"""The Python interface. Importing it is quick: the engine is loaded when first needed."""

import os
import threading
import warnings
import weakref
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Self

from foreword.errors import ForewordError, ForewordWarning
from foreword.results import Suggestion
from foreword.settings import MOST_SUGGESTIONS, Settings

PathName = str | os.PathLike[str]


class Foreword:
    """Predicts with settings of your choice. Close it, or use it in a `with` block.

    The arguments are the editor's settings, in snake case:

    - `model`: a file from `foreword-model build`, in place of the bundled English one. Or several,
      among which "" is the bundled one: each paragraph then gets the one that fits it.
    - `learn`: whether to learn from the text that is given, and from `learn_from`.
    - `learn_from`: folders of the writer's text, or mail files. They are read before this returns.
    - `exclude`: patterns and paths in those folders never to learn from.
    - `mail_addresses`: the writer's own, if their mail does not show them.
    - `blocked_words`, `allowed_words`: words never to suggest, and profanity to let through.
    - `phrases`: abbreviations, each with the text that it stands for.
    - `spelling`: "american" or "british"; by default it follows the text.
    - `neural`: whether to use the network that `foreword neural install` has prepared.
    - `neural_size`: "small", "medium" or "large"; by default the largest installed.
    - `max_suggestions`: how many suggestions to give when `n` is not stated.

    Raises ForewordError if a setting is wrong, or if the model cannot be opened. What is merely
    skipped, such as an unreadable file or a missing network, gives a ForewordWarning.
    """

    def __init__(
        self,
        *,
        model: PathName | Iterable[PathName] = (),
        learn: bool = True,
        learn_from: PathName | Iterable[PathName] = (),
        exclude: PathName | Iterable[PathName] = (),
        mail_addresses: str | Iterable[str] = (),
        blocked_words: str | Iterable[str] = (),
        allowed_words: str | Iterable[str] = (),
        phrases: Mapping[str, str] | None = None,
        spelling: str = "auto",
        neural: bool = False,
        neural_size: str = "auto",
        max_suggestions: int = 3,
    ) -> None:
        from foreword.engine.engine import Engine
        from foreword.engine.paths import can_be_learned_from
        from foreword.runtime.background import Host

        settings = Settings.checked(
            model=_as_list(model),
            learn=learn,
            learn_from=_as_list(learn_from),
            exclude=_as_list(exclude),
            mail_addresses=_as_list(mail_addresses),
            blocked_words=_as_list(blocked_words),
            allowed_words=_as_list(allowed_words),
            phrases=phrases,
            spelling=spelling,
            neural=neural,
            neural_size=neural_size,
            max_suggestions=max_suggestions,
        )
        for folder in settings.learn_from:
            if not can_be_learned_from(Path(folder).expanduser()):
                raise ForewordError(f"{folder} is not a folder or a mail file to learn from.")
        self._engine = Engine(settings, host=Host(_warn))
        self._stop = weakref.finalize(self, self._engine.stop)
        self._lock = threading.Lock()
        self._engine.host.drain()

    def predict(self, text: str, n: int | None = None) -> list[Suggestion]:
        """Return the likeliest words to follow `text`, whose last word counts as finished."""
        return self.complete(_with_last_word_finished(_checked(text)), n)

    def complete(self, text: str, n: int | None = None) -> list[Suggestion]:
        """Return the likeliest words that complete the end of `text`, best first.

        Each is a whole word, to replace the letters typed. After a space, this is `predict`.
        Where no word belongs, as inside a URL or backticks, the list is empty.
        """
        count = self._engine.settings.max_suggestions if n is None else n
        if not isinstance(count, int) or not 1 <= count <= MOST_SUGGESTIONS:
            raise ForewordError(f"n must be a whole number from 1 to {MOST_SUGGESTIONS}.")
        with self._lock:
            if not self._stop.alive:
                raise ForewordError("This Foreword has been closed. Make a new one.")
            return self._engine.complete_text(_checked(text), count).suggestions

    def close(self) -> None:
        """Stop the processes that follow files and run the network."""
        with self._lock:
            self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def predict(text: str, n: int = 3) -> list[Suggestion]:
    """Return the `n` likeliest words to follow `text`, by the bundled English model."""
    return _default().predict(text, n)


def complete(text: str, n: int = 3) -> list[Suggestion]:
    """Return the `n` likeliest words that complete the end of `text`, best first."""
    return _default().complete(text, n)


@cache
def _default() -> Foreword:
    return Foreword()


def _warn(message: str) -> None:
    warnings.warn(message, ForewordWarning, stacklevel=2)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    return text


def _with_last_word_finished(text: str) -> str:
    before, last = list(text[-2:].rjust(2))
    opens = last in "(“¿¡" or (last in "\"'" and before == " ")
    joins = last == "-" and before.isalpha()
    return text if last.isspace() or opens or joins else f"{text} "


def _as_text(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_list(values: object) -> list[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(map(_as_text, values))
    return [] if values is None else [_as_text(values)]
