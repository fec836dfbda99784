"""The one way in. The server, the Python interface, `demo` and `evaluate` all ask an Engine."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from foreword.engine.languages import Languages
from foreword.engine.pipeline import Pipeline
from foreword.errors import ForewordError
from foreword.files.mail import is_mail
from foreword.learning.scope import LearningScope
from foreword.model.model_file import BUNDLED_MODEL, file_version
from foreword.results import Completion, Ghost, Strip, Suggestion
from foreword.runtime.background import Host
from foreword.settings import Settings
from foreword.suggest.sources.snippets import Snippets
from foreword.suggest.strip import STRIP_LENGTH, strip_of_names, strip_of_words
from foreword.text.cursor import Cursor, apostrophe_near, cursor_at, partial_link_at
from foreword.text.document import Document, Position
from foreword.text.english import is_english
from foreword.text.syntax import PartialLink, Syntax
from foreword.text.syntaxes import PLAIN
from foreword.workspace.active_block import ActiveBlock
from foreword.workspace.workspace import Workspace

Answer = TypeVar("Answer", Completion, Ghost, Strip)


class Engine:
    def __init__(
        self, settings: Settings, folders: Sequence[Path] = (), host: Host | None = None
    ) -> None:
        """Raises ForewordError if a model cannot be opened."""
        self.host = host or Host()
        self._workspace = Workspace(self.host)
        self._pipelines = [Pipeline(path, self.host) for path in _model_paths(settings, folders)]
        self.configure(settings, folders)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def model_paths(self) -> list[Path]:
        return [pipeline.path for pipeline in self._pipelines]

    def stop(self) -> None:
        self._workspace.stop_learning()
        for pipeline in self._pipelines:
            pipeline.close()

    def configure(self, settings: Settings, folders: Sequence[Path]) -> None:
        """Apply settings, and the workspace's folders. With no good model, the old ones stay."""
        self.settings, self._folders = settings, folders
        self._open_models(_model_paths(settings, folders))
        vocabularies = [pipeline.vocabulary for pipeline in self._pipelines]
        english = next((v for v in vocabularies if is_english(v.frequency_in_any_case)), None)
        for pipeline in self._pipelines:
            has_network = settings.neural and pipeline.vocabulary is english
            pipeline.configure(replace(settings, neural=has_network))
        self._languages = Languages(vocabularies)
        self._own_phrases = Snippets(settings.phrases)
        if settings.may_learn:
            self._workspace.learn(self._scope_of(settings, folders), vocabularies)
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
        return self._complete(document, at, self.settings.max_suggestions, invoked)

    def strip(self, document: Document, at: Position) -> Strip:
        """Three words, each for one key to put in with its space."""
        line = document.lines[at.line]
        before, after = line[: at.column], line[at.column :]

        def list_for(head: str, tail: str) -> Completion:
            cursor, is_typed = Position(at.line, len(head)), head == before
            return self._complete(document, cursor, STRIP_LENGTH, True, is_typed, head + tail)

        if partial_link_at(document, line, at.column):
            return strip_of_names(list_for(before, after))
        is_phrase = bool(self._own_phrases.begun(before, ""))
        return strip_of_words(before, after, list_for, self.knows, is_phrase)

    def complete_text(self, text: str, count: int) -> Completion:
        """The list at the end of some plain text. Asking changes no later answer's order."""
        document = self.open(text, PLAIN)
        try:
            return self.wait_until_final(
                lambda: self._complete(document, document.end, count, is_typed=False)
            )
        finally:
            self.close(document)

    def ghost(self, document: Document, at: Position) -> Ghost:
        cursor = self._cursor(document, at)
        if not cursor or cursor.is_quiet or self.settings.ghost_confidence == 1:
            return Ghost("")
        # VS Code highlights the list's row that agrees with ghost text, and a phrase must lead.
        if self._own_phrases.begun(document.lines[at.line][: at.column], cursor.prefix):
            return Ghost("")
        place, pipeline = self._at(document, cursor)
        ghost = pipeline.ghost(place, cursor)
        if cursor.link:
            return ghost
        return ghost._replace(text=_in_writers_style(ghost.text, "", document, at))

    def warm_up(self, document: Document, at: Position) -> None:
        """Have the network read up to where the writer may be about to type."""
        if not self.settings.neural:
            return
        line = document.lines[at.line][: at.column]  # so that a cursor inside a word counts too
        if cursor := self._cursor(document, at, line):
            place, pipeline = self._at(document, cursor)
            pipeline.warm_up(place, cursor)

    def knows(self, word: str) -> bool:
        """Whether any model has a word, in whatever case."""
        return any(pipeline.vocabulary.in_model(word) for pipeline in self._pipelines)

    def probability(self, document: Document, at: Position, word: str) -> float | None:
        """That `word` comes next. None if the model lacks it, or nothing is predicted here."""
        cursor = self._cursor(document, at)
        if not cursor or not self.knows(word):
            return None
        place, pipeline = self._at(document, cursor)
        return pipeline.probability(place, cursor, word)

    def wait_until_final(self, ask: Callable[[], Answer]) -> Answer:
        """For callers with no deadline: the answer once all background work has had its say."""
        self.host.drain()
        while (answer := ask()).is_pending:
            self.host.run_next()
        return answer

    def _complete(
        self,
        document: Document,
        at: Position,
        count: int,
        invoked: bool = True,
        is_typed: bool = True,
        line: str | None = None,
    ) -> Completion:
        """The writer's own phrases, then the model's. `line` is read in place of the cursor's."""
        line = document.lines[at.line] if line is None else line
        cursor = self._cursor(document, at, line)
        found = Completion("", [])
        if cursor and (invoked or not cursor.is_quiet):
            found = self._predicted(document, at, cursor, count, is_typed)
        phrases = self._own_phrases.begun(line[: at.column], found.prefix)
        # What is typed of one may be no word, such as `221`, but it must stand in prose.
        if not phrases or not cursor_at(document, at, line, PartialLink("", phrases[0].typed)):
            return found
        typed, texts = phrases[0].typed, [phrase.text for phrase in phrases]
        words = [s for s in found.suggestions if found.prefix == typed and s.text not in texts]
        suggestions = [Suggestion(text, 1.0) for text in texts] + words
        return Completion(typed, suggestions[:count], found.is_pending)

    def _predicted(
        self, document: Document, at: Position, cursor: Cursor, count: int, is_typed: bool
    ) -> Completion:
        place, pipeline = self._at(document, cursor)
        prefix, found, is_pending = pipeline.complete(place, cursor, count, is_typed)
        if not cursor.link:  # which must keep its very letters
            found = [
                s._replace(text=_in_writers_style(s.text, prefix, document, at)) for s in found
            ]
        return Completion(prefix, found, is_pending)

    def _at(self, document: Document, cursor: Cursor) -> tuple[ActiveBlock, Pipeline]:
        place = self._workspace.place_at(document, cursor.block)
        return place, self._pipelines[self._languages.choose(place, cursor)]

    def _open_models(self, paths: list[Path]) -> None:
        self._editions = {path: file_version(path) for path in paths}
        old = {pipeline.path: pipeline for pipeline in self._pipelines}
        opened, errors = [], []
        for path, edition in self._editions.items():
            pipeline = old.get(path)
            try:
                if not pipeline or pipeline.edition != edition:
                    pipeline = Pipeline(path, self.host)
            except ForewordError as error:
                errors.append(str(error))
            if pipeline:
                opened.append(pipeline)
        self._pipelines = opened or self._pipelines
        for pipeline in old.values():
            if pipeline not in self._pipelines:
                pipeline.close()
        in_use = " and ".join(path.name for path in self.model_paths)
        problem = f"{' '.join(errors)} Until then, Foreword uses {in_use}." if errors else ""
        self.host.set_problem("model", problem)

    def _cursor(self, document: Document, at: Position, line: str | None = None) -> Cursor | None:
        if any(file_version(path) != edition for path, edition in self._editions.items()):
            self.configure(self.settings, self._folders)  # a model has been rebuilt
        cursor = cursor_at(document, at, line)
        is_path = cursor and cursor.alternative_to and not self.knows(cursor.alternative_to)
        return None if is_path else cursor

    def _scope_of(self, settings: Settings, folders: Sequence[Path]) -> LearningScope:
        roots = [folder for folder in folders if os.path.isdir(folder)]  # noqa: PTH112
        for name in filter(None, settings.learn_from):
            if can_be_learned_from(path := _resolve(name, folders)):
                roots.append(path)
            else:
                self.host.warn(
                    f"{name} in learnFrom is not a folder or a mail file. Correct it or remove it."
                )
        resolved = tuple(dict.fromkeys(root.resolve() for root in roots))
        return LearningScope(resolved, settings.exclude, settings.mail_addresses)


def can_be_learned_from(path: Path) -> bool:
    return os.path.isdir(path) or (os.path.isfile(path) and is_mail(str(path)))  # noqa: PTH112, PTH113


def _model_paths(settings: Settings, folders: Sequence[Path]) -> list[Path]:
    paths = (_resolve(name, folders) if name else BUNDLED_MODEL for name in settings.models)
    return list(dict.fromkeys(paths))


def _resolve(name: str, folders: Sequence[Path]) -> Path:
    return Path(*folders[:1], os.path.expanduser(name))  # noqa: PTH111


def _in_writers_style(text: str, prefix: str, document: Document, at: Position) -> str:
    """Give the apostrophes that a suggestion adds the shape that the writer uses."""
    kept = prefix if text.startswith(prefix) else ""
    if "'" not in text[len(kept) :]:
        return text
    return kept + text[len(kept) :].replace("'", apostrophe_near(document, at))
