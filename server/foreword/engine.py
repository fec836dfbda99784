"""The one way in. The server, the Python interface, `demo` and `evaluate` all ask an Engine."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from foreword.answers import Completion, Ghost
from foreword.background import Host
from foreword.errors import ForewordError
from foreword.pipeline import Pipeline
from foreword.settings import Settings
from foreword.tables.model_file import BUNDLED_MODEL
from foreword.text.cursor import Cursor, apostrophe_near, cursor_at
from foreword.text.document import Document, Position
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN
from foreword.workspace.scope import Scope
from foreword.workspace.workspace import Workspace

Answer = TypeVar("Answer", Completion, Ghost)


class Engine:
    def __init__(
        self, settings: Settings, folders: Sequence[Path] = (), host: Host | None = None
    ) -> None:
        """Raises ForewordError if the model cannot be opened."""
        self.host = host or Host()
        self._workspace = Workspace(self.host)
        self._pipeline = Pipeline(_model_path(settings, folders), settings, self.host)
        self.configure(settings, folders)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def model_path(self) -> Path:
        return self._pipeline.path

    def stop(self) -> None:
        self._workspace.stop_learning()
        self._pipeline.close()

    def configure(self, settings: Settings, folders: Sequence[Path]) -> None:
        """Apply settings, and the workspace's folders. A bad model leaves the old one in use."""
        self.settings = settings
        if (path := _model_path(settings, folders)) != self.model_path:
            try:
                pipeline = Pipeline(path, Settings(learn=False), self.host)
            except ForewordError as error:
                self.host.warn(f"{error} Until then, Foreword uses {self.model_path.name}.")
            else:
                self._pipeline.close()
                self._pipeline = pipeline
        self._pipeline.configure(settings)
        if settings.may_learn:
            self._workspace.learn(self._scope_of(settings, folders), self._pipeline.vocabulary)
        else:
            self._workspace.stop_learning()

    def open(self, text: str, syntax: Syntax, path: Path | None = None) -> Document:
        return self._workspace.open(text, syntax, path)

    def edit(self, document: Document, start: Position, end: Position, text: str) -> None:
        self._workspace.edit(document, start, end, text)

    def close(self, document: Document) -> None:
        self._workspace.close(document)

    def files_changed(self) -> None:
        self._workspace.files_changed()

    def complete(self, document: Document, at: Position, invoked: bool = True) -> Completion:
        """The list. Unless the writer asked for it, it stays shut where Tab should indent."""
        return self._complete(document, at, self.settings.max_suggestions, invoked, is_typed=True)

    def complete_text(self, text: str, count: int) -> Completion:
        """The list at the end of some plain text. Asking changes no later answer's order."""
        document = self.open(text, PLAIN)
        try:
            return self.patiently(
                lambda: self._complete(document, document.end, count, True, is_typed=False)
            )
        finally:
            self.close(document)

    def ghost(self, document: Document, at: Position) -> Ghost:
        cursor = self._cursor(document, at)
        if not cursor or cursor.is_quiet or self.settings.ghost_confidence == 1:
            return Ghost("")
        ghost = self._pipeline.ghost(self._workspace.place_at(document, cursor.block), cursor)
        return ghost._replace(text=_in_writers_style(ghost.text, "", document, at))

    def knows(self, word: str) -> bool:
        """Whether the model has a word, in whatever case."""
        return self._pipeline.vocabulary.in_model(word)

    def probability(self, document: Document, at: Position, word: str) -> float | None:
        """That `word` comes next. None if the model lacks it, or nothing is predicted here."""
        cursor = self._cursor(document, at)
        if not cursor or not self.knows(word):
            return None
        place = self._workspace.place_at(document, cursor.block)
        return self._pipeline.probability(place, cursor, word)

    def patiently(self, ask: Callable[[], Answer]) -> Answer:
        """For callers with no deadline: the answer once all background work has had its say."""
        self.host.settle()
        while (answer := ask()).is_pending:
            self.host.attend()
        return answer

    def _complete(
        self, document: Document, at: Position, count: int, invoked: bool, is_typed: bool
    ) -> Completion:
        cursor = self._cursor(document, at)
        if not cursor or (cursor.is_quiet and not invoked):
            return Completion("", [])
        place = self._workspace.place_at(document, cursor.block)
        prefix, found, is_pending = self._pipeline.complete(place, cursor, count, is_typed)
        styled = [s._replace(text=_in_writers_style(s.text, prefix, document, at)) for s in found]
        return Completion(prefix, styled, is_pending)

    def _cursor(self, document: Document, at: Position) -> Cursor | None:
        cursor = cursor_at(document, at)
        is_path = cursor and cursor.alternative_to and not self.knows(cursor.alternative_to)
        return None if is_path else cursor

    def _scope_of(self, settings: Settings, folders: Sequence[Path]) -> Scope:
        roots = [folder for folder in folders if os.path.isdir(folder)]  # noqa: PTH112
        for name in filter(None, settings.learn_from):
            if os.path.isdir(folder := _resolve(name, folders)):  # noqa: PTH112
                roots.append(folder)
            else:
                self.host.warn(f"{name} in learnFrom is not a folder. Correct it or remove it.")
        return Scope(tuple(dict.fromkeys(root.resolve() for root in roots)), settings.exclude)


def _model_path(settings: Settings, folders: Sequence[Path]) -> Path:
    return _resolve(settings.model, folders) if settings.model else BUNDLED_MODEL


def _resolve(name: str, folders: Sequence[Path]) -> Path:
    return Path(*folders[:1], os.path.expanduser(name))  # noqa: PTH111


def _in_writers_style(text: str, prefix: str, document: Document, at: Position) -> str:
    """Give the apostrophes that a suggestion adds the shape that the writer uses."""
    kept = prefix if text.startswith(prefix) else ""
    if "'" not in text[len(kept) :]:
        return text
    return kept + text[len(kept) :].replace("'", apostrophe_near(document, at))
