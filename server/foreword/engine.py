"""The one way in. The server, `predict`, `demo` and `evaluate` all ask an Engine."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from foreword.background import Host
from foreword.errors import ForewordError
from foreword.neural.mixer import NeuralMixer
from foreword.personal.library import Library
from foreword.personal.scope import Scope
from foreword.predictor import Predictor
from foreword.settings import Settings
from foreword.suggestions.filters import WordFilter
from foreword.suggestions.ghost import ghost_text
from foreword.suggestions.ranking import Ranker, Suggestion
from foreword.suggestions.slips import Slips
from foreword.tables.model_file import BUNDLED_MODEL
from foreword.text.cursor import Cursor, apostrophe_near, cursor_at
from foreword.text.document import LONGEST_DOCUMENT, Document, Position
from foreword.text.syntax import Syntax
from foreword.text.tokens import normalise

Answer = TypeVar("Answer")


class Completion(NamedTuple):
    prefix: str  # the text before the cursor that each suggestion replaces
    suggestions: list[Suggestion]


class Engine:
    def __init__(
        self, settings: Settings, folders: Sequence[Path] = (), host: Host | None = None
    ) -> None:
        """Raises ForewordError if the model cannot be opened."""
        self.host = host or Host()
        self._paths: dict[Document, Path | None] = {}
        self._scope: Scope | None = None
        self.predictor = Predictor(_model_path(settings, folders))
        self.configure(settings, folders)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._learn_from(None)
        self._use_neural(False)

    def configure(self, settings: Settings, folders: Sequence[Path]) -> None:
        """Apply settings, and the workspace's folders. A bad model leaves the old one in use."""
        self.settings = settings
        if (path := _model_path(settings, folders)) != self.predictor.path:
            try:
                predictor = Predictor(path)
            except ForewordError as error:
                self.host.warn(f"{error} Until then, Foreword uses {self.predictor.path.name}.")
            else:
                self.stop()
                self.predictor = predictor
        self._learn_from(self._scope_of(settings, folders) if settings.may_learn else None)
        self._use_neural(settings.neural)
        vocabulary = self.predictor.vocabulary
        slips = Slips(vocabulary.lexicon)
        word_filter = WordFilter(vocabulary, slips, settings, self.predictor.uses)
        self._ranker = Ranker(vocabulary, word_filter, slips)
        self.predictor.forget_place()

    def open(self, text: str, syntax: Syntax, path: Path | None = None) -> Document:
        document = Document(text, syntax)
        self._check_length(document)
        self._paths[document] = path and Path(os.path.realpath(path))
        if self.predictor.library:
            self.predictor.library.open(document, self._paths[document])
        return document

    def edit(self, document: Document, start: Position, end: Position, text: str) -> None:
        change = document.edit(start, end, text)
        self._check_length(document)
        in_one_block = (change.removed, change.added) == (1, 1)
        self.predictor.forget_place((document, change.first) if in_one_block else None)
        if self.predictor.library:
            self.predictor.library.edit(document, change)

    def close(self, document: Document) -> None:
        del self._paths[document]
        if self.predictor.library:
            self.predictor.library.close(document)

    def files_changed(self) -> None:
        if self.predictor.library:
            self.predictor.library.look_for_changes(urgently=True)

    def complete(self, document: Document, at: Position, invoked: bool = True) -> Completion:
        """The list. Unless the writer asked for it, it stays shut where Tab should indent."""
        cursor = self._cursor(document, at)
        if not cursor or (cursor.tab_indents and not invoked):
            return Completion("", [])
        context = self.predictor.move_to(document, cursor)
        distribution = self.predictor.predict(context)
        prefix = cursor.prefix
        found = self._ranker.listed(context, distribution, prefix, self.settings.max_suggestions)
        styled = [s._replace(text=_in_writers_style(s.text, prefix, document, at)) for s in found]
        return Completion(prefix, styled)

    def ghost(self, document: Document, at: Position) -> str:
        """Text to show after the cursor, or nothing."""
        cursor = self._cursor(document, at)
        confidence = self.settings.ghost_confidence
        if not cursor or cursor.tab_indents or confidence == 1:
            return ""
        context = self.predictor.move_to(document, cursor)
        prefix = cursor.prefix
        odds = confidence / (1 - confidence) * self.predictor.overconfidence
        text = ghost_text(self._ranker, self.predictor.predict, context, prefix, odds)
        # Before a word that is already written, only the word begun is worth finishing.
        if cursor.after.lstrip(" ")[:1].isalpha():
            text = text.partition(" ")[0]
            if len(text) < 2 or cursor.after.split()[0] == prefix + text:
                return ""
        return _in_writers_style(prefix + text, prefix, document, at)[len(prefix) :]

    def probability(self, document: Document, at: Position, word: str) -> float | None:
        """That `word` comes next. None if the model lacks it, or nothing is predicted here."""
        vocabulary, cursor = self.predictor.vocabulary, self._cursor(document, at)
        if not cursor or not vocabulary.in_model(word):
            return None
        context = self.predictor.move_to(document, cursor)
        distribution = self.predictor.predict(context)
        spelling = normalise(word)
        if context.opens_sentence:
            spelling = vocabulary.usual_spelling(spelling)
        (token,) = vocabulary.ids_of([spelling])
        ids = {token, vocabulary.stand_ins[token]}
        return sum(float(distribution[i]) for i in ids if i < len(distribution))

    @property
    def expects_better(self) -> bool:
        """Whether the last answer was given without the neural model, which is working on it."""
        return bool(self.predictor.neural and self.predictor.neural.is_awaited)

    def patiently(self, ask: Callable[[], Answer]) -> Answer:
        """For callers with no deadline: the answer once all background work has had its say."""
        self.host.settle()
        answer = ask()
        while self.expects_better:
            self.host.attend()
            answer = ask()
        return answer

    def complete_text(self, text: str) -> Completion:
        """The list at the end of some plain text."""
        document = self.open(text, Syntax.PLAIN)
        try:
            return self.patiently(lambda: self.complete(document, document.end))
        finally:
            self.close(document)

    def _check_length(self, document: Document) -> None:
        if document.is_too_long:
            self.host.warn(
                f"A document of over {LONGEST_DOCUMENT // 10**6} million characters gets no "
                "suggestions. Split it to get them."
            )

    def _cursor(self, document: Document, at: Position) -> Cursor | None:
        if self.predictor.neural:
            self.predictor.neural.is_awaited = False
        return cursor_at(document, at)

    def _scope_of(self, settings: Settings, folders: Sequence[Path]) -> Scope:
        roots = [folder for folder in folders if os.path.isdir(folder)]  # noqa: PTH112
        for name in filter(None, settings.learn_from):
            if os.path.isdir(folder := _resolve(name, folders)):  # noqa: PTH112
                roots.append(folder)
            else:
                self.host.warn(f"{name} in learnFrom is not a folder. Correct it or remove it.")
        return Scope(tuple(dict.fromkeys(root.resolve() for root in roots)), settings.exclude)

    def _learn_from(self, scope: Scope | None) -> None:
        if scope == self._scope:
            return
        predictor, self._scope = self.predictor, scope
        if predictor.library:
            predictor.library.stop()
            predictor.library = None
        if scope:
            predictor.library = Library(predictor.vocabulary, scope, self.host)
            for document, path in self._paths.items():
                predictor.library.open(document, path)

    def _use_neural(self, wanted: bool) -> None:
        predictor = self.predictor
        if wanted and not predictor.neural:
            predictor.neural = NeuralMixer(predictor.vocabulary, self.host)
        elif predictor.neural and not wanted:
            predictor.neural.stop()
            predictor.neural = None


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
