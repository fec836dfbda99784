"""The engine, through which the server, the Python interface, `demo` and `evaluate` all predict."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self, TypeVar

from foreword.engine.models import Models
from foreword.engine.parser import RequestParser
from foreword.engine.paths import learning_scope, model_paths
from foreword.engine.pipeline import Pipeline
from foreword.prediction.request import Request
from foreword.results import Completion, Ghost, Strip
from foreword.runtime.background import Host
from foreword.settings import Settings
from foreword.suggest import strip
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine
from foreword.text.document import Document, Position
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN
from foreword.workspace.active_block import ActiveBlock
from foreword.workspace.workspace import Workspace

Answer = TypeVar("Answer", Completion, Ghost, Strip)


class Engine:
    """Keeps a writer's open documents, and suggests what comes next at a position in one.

    Suggestions come in three forms: a list (`complete`), grey text after the cursor (`ghost`) and
    three words to pick by key (`strip`). For each, the engine parses the cursor's line into a
    request and hands that to the pipeline of the model whose language fits.

    Call it from one thread only. It never waits for its worker processes: an answer that they
    could improve is marked as pending, and the caller may ask again.
    """

    def __init__(
        self, settings: Settings, folders: Sequence[Path] = (), host: Host | None = None
    ) -> None:
        """Start an engine for these workspace folders. Raises ForewordError for a bad model."""
        self.host = host or Host()
        self._workspace = Workspace(self.host)
        self._models = Models(model_paths(settings, folders), self.host)
        self.configure(settings, folders)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def model_paths(self) -> list[Path]:
        return [pipeline.path for pipeline in self._models.pipelines]

    def configure(self, settings: Settings, folders: Sequence[Path]) -> None:
        """Apply new settings and workspace folders."""
        self.settings, self._folders = settings, folders
        self._models.configure(model_paths(settings, folders), settings)
        self._parser = RequestParser(Snippets(settings.phrases), self._models.known_words.knows)
        if settings.may_learn:
            scope = learning_scope(settings, folders, self.host.warn)
            self._workspace.learn(scope, self._models.vocabularies)
        else:
            self._workspace.stop_learning()

    def stop(self) -> None:
        """Stop the worker processes."""
        self._workspace.stop_learning()
        self._models.close()

    def open(self, text: str, syntax: Syntax, path: Path | None = None, name: str = "") -> Document:
        """Open a document. `path` is its file, and `find` returns it by its `name`."""
        return self._workspace.open(text, syntax, path, name)

    def find(self, name: str) -> Document | None:
        return self._workspace.find(name)

    def edit(self, document: Document, start: Position, end: Position, text: str) -> None:
        """Replace the text between two positions."""
        self._workspace.edit(document, start, end, text)

    def close(self, document: Document) -> None:
        self._workspace.close(document)

    def files_changed(self) -> None:
        """Have the indexer scan the writer's files again soon."""
        self._workspace.files_changed()

    def complete(self, document: Document, at: Position, is_invoked: bool = True) -> Completion:
        """Return the list. Unless the writer has invoked it, it is empty where Tab indents."""
        self._reload_rebuilt_models()
        request = self._parser.parse(SplitLine.at(document, at), is_invoked)
        return self._list(request, self.settings.max_suggestions)

    def complete_text(self, text: str, count: int) -> Completion:
        """Return the final list at the end of some plain text, without training on the text."""
        self._reload_rebuilt_models()
        document = self.open(text, PLAIN)
        try:
            request = self._parser.parse(SplitLine.at(document, document.end))
            return self.wait_until_final(lambda: self._list(request, count, is_typed=False))
        finally:
            self.close(document)

    def ghost(self, document: Document, at: Position) -> Ghost:
        """Return the text to show in grey after the cursor, which is often empty."""
        self._reload_rebuilt_models()
        request = self._parser.parse(SplitLine.at(document, at), is_invoked=False)
        # VS Code highlights the list's row that agrees with ghost text, and a snippet must lead.
        if not request or request.snippets or self.settings.ghost_confidence == 1:
            return Ghost("")
        pipeline, block = self._activate(request)
        return pipeline.ghost(block, request)

    def strip(self, document: Document, at: Position) -> Strip:
        """Return up to three suggestions, each as an edit that includes its spaces.

        They complete the word at the cursor. If that word is already whole, or a punctuation mark
        has ended it, the words that may follow it fill the rest.
        """
        self._reload_rebuilt_models()
        line = SplitLine.at(document, at)
        if line.partial_link:
            return strip.without_spaces(self._list(self._parser.parse(line), strip.LENGTH))
        if line.is_inside_a_word:
            return Strip([])
        current = following = Completion("", [])
        request = self._parser.parse(strip.with_room_after(line))
        if request and (request.snippets or not strip.ends_in_a_mark(line)):
            current = self._list(request, strip.LENGTH)
        if strip.wants_following_words(line, current, self.knows):
            request = self._parser.parse(strip.after_a_space(line))
            following = self._list(request, strip.LENGTH, is_typed=False)
        return strip.with_spaces(line, current, following)

    def warm_up(self, document: Document, at: Position) -> None:
        """Have the neural model read up to where the writer may be about to type."""
        if not self.settings.neural:
            return
        self._reload_rebuilt_models()
        # Without the rest of the line, a cursor inside a word counts too.
        if request := self._parser.parse(SplitLine.at(document, at)._replace(after="")):
            pipeline, block = self._activate(request)
            pipeline.warm_up(block, request)

    def knows(self, word: str) -> bool:
        """Tell whether any model has a word, in whatever case."""
        return self._models.known_words.knows(word)

    def probability(self, document: Document, at: Position, word: str) -> float | None:
        """Return the probability that `word` comes next.

        It is None if no model has the word, or if nothing is predicted at this position.
        """
        self._reload_rebuilt_models()
        request = self._parser.parse(SplitLine.at(document, at))
        if not request or not self.knows(word):
            return None
        pipeline, block = self._activate(request)
        return pipeline.probability(block, request, word)

    def wait_until_final(self, ask: Callable[[], Answer]) -> Answer:
        """Finish all background work, and then call `ask` until its answer is not pending."""
        self.host.drain()
        while (answer := ask()).is_pending:
            self.host.run_next()
        return answer

    def _reload_rebuilt_models(self) -> None:
        if self._models.have_changed_on_disk():
            self.configure(self.settings, self._folders)

    def _list(self, request: Request | None, count: int, is_typed: bool = True) -> Completion:
        if not request:
            return Completion("", [])
        pipeline, block = self._activate(request)
        return pipeline.complete(block, request, count, is_typed)

    def _activate(self, request: Request) -> tuple[Pipeline, ActiveBlock]:
        """Make the request's block the active one, and choose the pipeline for its language."""
        block = self._workspace.activate(request.line.document, request.cursor.block)
        return self._models.pipeline_for(block, request.cursor), block
