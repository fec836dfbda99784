"""One editor's session: it turns the protocol's messages into calls on the engine, and back."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from foreword.engine.engine import Answer, Engine
from foreword.lsp.deadline import Waiter
from foreword.lsp.editor import BETTER, WAITS_FOR_GHOST_TEXT, Editor
from foreword.lsp.positions import PositionCodec
from foreword.results import Completion, Strip
from foreword.settings import Settings
from foreword.text.document import Document, Position
from foreword.text.syntaxes import syntax_of_buffer

SECTION = "foreword"  # of the editor's settings
# How long empty ghost text is held back for the neural model, for a client that cannot ask again.
_GHOST_WAIT_MS = 500


class _Location(NamedTuple):
    document: Document
    position: Position


class Session:
    """Has a handler for each message, and holds the editor's settings, folders and cursor.

    The engine holds the open documents, each under its URI.
    """

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._settings = Settings()
        self._settings_have_arrived = False
        self._is_stopped = False
        self._folder_uris: list[str] = []
        self._engine: Engine | None = None  # until it is first needed
        self._cursor: _Location | None = None  # where it was last seen; an edit makes that unknown

    @cached_property
    def editor(self) -> Editor:
        return Editor(self._server)

    @cached_property
    def _waiter(self) -> Waiter:
        return Waiter(self.editor)

    @cached_property
    def _positions(self) -> PositionCodec:
        return PositionCodec(self._server.workspace.position_encoding or "utf-16")

    def initialize(self, params: types.InitializeParams) -> None:
        folders = [folder.uri for folder in params.workspace_folders or ()]
        self._folder_uris = folders or list(filter(None, [self._server.workspace.root_uri]))
        self._update_settings(params.initialization_options)

    def pull_settings(self, _: object = None) -> None:
        """Ask the client for its settings, if it can be asked, and apply them when they come."""
        workspace = self._server.client_capabilities.workspace
        if not (workspace and workspace.configuration):
            self._on_settings(None)
            return

        def on_reply(reply: Future[Any]) -> None:
            sections = None if reply.cancelled() or reply.exception() else reply.result()
            self._on_settings(sections[0] if sections else None)

        self._configure_engine()
        params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        self._server.workspace_configuration(params).add_done_callback(on_reply)

    def change_settings(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and params.settings.get(SECTION) is not None:
            self._on_settings(params.settings[SECTION])
        else:
            self.pull_settings()

    def change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {folder.uri for folder in params.event.removed}
        self._folder_uris = [uri for uri in self._folder_uris if uri not in removed]
        self._folder_uris += [folder.uri for folder in params.event.added]
        self._configure_engine()

    def files_changed(self, _: object) -> None:
        self._started_engine().files_changed()

    def stop(self, _: object) -> None:
        self._is_stopped = True
        if self._engine:
            self._engine.stop()

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self.close(item.uri)
        path = _path_of(item.uri)
        syntax = syntax_of_buffer(item.language_id, path)
        document = self._started_engine().open(item.text, syntax, path, name=item.uri)
        self._warm_up(_Location(document, document.end))

    def cursor_moved(self, params: Any) -> None:
        """Handle `foreword/cursor`, which docs/protocol.md describes."""
        if location := self._locate(params.textDocument.uri, params.position):
            self._warm_up(location)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (document := self._find(params.text_document.uri)):
            return
        self._cursor = None
        for change in params.content_changes:
            start, end = Position(0, 0), document.end
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(self._positions.read(document, end) for end in ends)
            self._started_engine().edit(document, start, end, change.text)

    def close(self, uri: str) -> None:
        if document := self._find(uri):
            self._cursor = None
            self._started_engine().close(document)

    async def complete(self, params: types.CompletionParams) -> types.CompletionList:
        """Answer with the list. It is marked incomplete, so that each key asks afresh."""
        items = []
        if location := self._locate(params.text_document.uri, params.position):
            trigger = params.context and params.context.trigger_kind
            is_invoked = trigger in (None, types.CompletionTriggerKind.Invoked)
            ask = partial(self._started_engine().complete, *location, is_invoked)
            completion = await self._answer(location, ask)
            replaced = self._positions.range_of(*location, completion.prefix)
            items = _completion_items(completion, replaced)
        return types.CompletionList(is_incomplete=True, items=items)

    async def ghost(self, params: types.InlineCompletionParams) -> types.InlineCompletionList:
        if location := self._locate(params.text_document.uri, params.position):
            here = self._positions.range_of(*location, "")
            wait_ms = _GHOST_WAIT_MS if self.editor.has_capability(WAITS_FOR_GHOST_TEXT) else 0
            ask = partial(self._started_engine().ghost, *location)
            text, _ = await self._answer(location, ask, wait_ms, is_replaceable=True)
            if text:
                return types.InlineCompletionList([types.InlineCompletionItem(text, range=here)])
        return types.InlineCompletionList([])

    async def strip(self, params: Any) -> list[dict[str, object]]:
        """Answer `foreword/strip`, which docs/protocol.md describes."""
        if not (location := self._locate(params.textDocument.uri, params.position)):
            return []
        # The document may change during the wait, and the ranges are of it as it was asked about.
        ranges = {}

        def ask() -> Strip:
            strip = self._started_engine().strip(*location)
            for pick in strip.picks:
                ranges[pick] = self._positions.range_of(
                    *location, pick.replaced, pick.replaced_after
                )
            return strip

        picks, _ = await self._answer(location, ask, is_replaceable=True)
        return [
            {
                "label": pick.label,
                "range": ranges[pick],
                "newText": pick.text,
                "takesSpaceBack": pick.marks_that_remove_space,
            }
            for pick in picks
        ]

    def _started_engine(self) -> Engine:
        """Return the engine. It starts with no learning, until the client has sent its settings."""
        if not self._engine:
            self._engine = Engine(Settings(learn=False), host=self.editor)
        return self._engine

    def _find(self, uri: str) -> Document | None:
        return self._engine.find(uri) if self._engine else None

    def _locate(self, uri: str, position: types.Position) -> _Location | None:
        document = self._find(uri)
        return _Location(document, self._positions.read(document, position)) if document else None

    def _warm_up(self, location: _Location) -> None:
        if location != self._cursor:  # or the neural model has already been set to work there
            self._cursor = location
            self._started_engine().warm_up(*location)

    async def _answer(
        self,
        location: _Location,
        ask: Callable[[], Answer],
        empty_deadline_ms: int = 0,
        is_replaceable: bool = False,
    ) -> Answer:
        """Wait until the deadline for the best answer, unless the cursor or the text moves on.

        Ghost text and the strip can be replaced in place, so for those a client that listens is
        told when a better answer comes late.
        """
        if location != self._cursor:  # the list and ghost text may wait side by side
            self._cursor = location
        cursor = self._cursor

        def is_current() -> bool:
            return self._cursor is cursor

        deadline_ms = self._settings.neural_deadline_ms
        answer = await self._waiter.answer(ask, is_current, deadline_ms, empty_deadline_ms)
        if answer.is_pending and is_replaceable and self.editor.has_capability(BETTER):
            notify = partial(self._server.protocol.notify, BETTER, {})
            self._waiter.watch(ask, is_current, answer, notify)
        return answer

    def _on_settings(self, values: object) -> None:
        self._settings_have_arrived = True
        self._update_settings(values)
        self._configure_engine()

    def _update_settings(self, values: object) -> None:
        self._settings, problems = self._settings.updated(values)
        for problem in problems:
            self.editor.warn(problem)

    def _configure_engine(self) -> None:
        if self._is_stopped:  # shutting down cancels the request for settings, which ends up here
            return
        settings = self._settings
        if not self._settings_have_arrived:
            settings = replace(settings, learn=False)
        engine = self._started_engine()
        engine.configure(settings, [path for path in map(_path_of, self._folder_uris) if path])
        if self._cursor:  # it may have come before the setting that turns the neural model on
            engine.warm_up(*self._cursor)


def _completion_items(completion: Completion, replaced: types.Range) -> list[types.CompletionItem]:
    prefix = completion.prefix
    return [
        types.CompletionItem(
            label=suggestion.label,
            kind=types.CompletionItemKind.Text,
            sort_text=f"{rank:02}",
            # Editors hide an item whose filter text does not begin with what was typed.
            filter_text=prefix + suggestion.label[len(prefix) :],
            text_edit=types.TextEdit(replaced, suggestion.text),
            insert_text_mode=types.InsertTextMode.AsIs if "\n" in suggestion.text else None,
        )
        for rank, suggestion in enumerate(completion.suggestions)
    ]


def _path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and "\0" not in path else None
