"""One client's documents and settings, and the answers to its requests."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from foreword.engine.engine import Answer, Engine
from foreword.lsp.deadline import Patience
from foreword.lsp.editor import BETTER, WAITS_FOR_GHOST_TEXT, Editor
from foreword.lsp.positions import PositionCodec
from foreword.results import Strip
from foreword.settings import Settings
from foreword.text.document import Document, Position
from foreword.text.syntaxes import syntax_of_buffer

SECTION = "foreword"
# How long empty ghost text is held back for the neural model, for a client that cannot ask again.
_GHOST_WAIT_MS = 500


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._settings = Settings()
        self._settings_have_arrived = False
        self._is_stopped = False
        self._documents: dict[str, Document] = {}
        self._folder_uris: list[str] = []
        self._last_cursor: tuple[Document, Position] | None = None  # until an edit

    @cached_property
    def editor(self) -> Editor:
        return Editor(self._server)

    @cached_property
    def _engine(self) -> Engine:
        # The bundled model, and no learning, until the client has said what it wants.
        return Engine(Settings(learn=False), host=self.editor)

    @cached_property
    def _patience(self) -> Patience:
        return Patience(self.editor)

    @cached_property
    def _positions(self) -> PositionCodec:
        return PositionCodec(self._server.workspace.position_encoding or "utf-16")

    def initialize(self, params: types.InitializeParams) -> None:
        folders = [folder.uri for folder in params.workspace_folders or ()]
        self._folder_uris = folders or list(filter(None, [self._server.workspace.root_uri]))
        self._take(params.initialization_options)

    def pull_settings(self, _: object = None) -> None:
        workspace = self._server.client_capabilities.workspace
        if not (workspace and workspace.configuration):
            self._settings_arrive(None)
            return
        self._apply()
        params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        self._server.workspace_configuration(params).add_done_callback(
            lambda reply: self._settings_arrive(
                None
                if reply.cancelled() or reply.exception()
                else next(iter(reply.result() or ()), None)
            )
        )

    def change_settings(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and params.settings.get(SECTION) is not None:
            self._settings_arrive(params.settings[SECTION])
        else:
            self.pull_settings()

    def change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {folder.uri for folder in params.event.removed}
        self._folder_uris = [uri for uri in self._folder_uris if uri not in removed]
        self._folder_uris += [folder.uri for folder in params.event.added]
        self._apply()

    def files_changed(self, _: object) -> None:
        self._engine.files_changed()

    def stop(self, _: object) -> None:
        self._is_stopped = True
        self._engine.stop()

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self.close(item.uri)
        path = _path_of(item.uri)
        syntax = syntax_of_buffer(item.language_id, path)
        document = self._documents[item.uri] = self._engine.open(item.text, syntax, path)
        self._warm_up(document, document.end)

    def note_cursor(self, params: Any) -> None:
        if cursor := self._cursor_in(params):
            self._warm_up(*cursor)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (document := self._documents.get(params.text_document.uri)):
            return
        self._patience.give_up()
        self._last_cursor = None
        for change in params.content_changes:
            start, end = Position(0, 0), document.end
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(self._positions.read(document, end) for end in ends)
            self._engine.edit(document, start, end, change.text)

    def close(self, uri: str) -> None:
        if document := self._documents.pop(uri, None):
            self._patience.give_up()
            self._last_cursor = None
            self._engine.close(document)

    async def complete(self, params: types.CompletionParams) -> types.CompletionList:
        items = []
        if document := self._documents.get(params.text_document.uri):
            at = self._positions.read(document, params.position)
            trigger = params.context and params.context.trigger_kind
            invoked = trigger in (None, types.CompletionTriggerKind.Invoked)
            prefix, found, _ = await self._patience.best(
                (document, at),
                lambda: self._engine.complete(document, at, invoked),
                self._settings.neural_deadline_ms,
            )
            replaced = self._positions.range_of(document, at, prefix)
            items = [
                types.CompletionItem(
                    label=suggestion.label,
                    kind=types.CompletionItemKind.Text,
                    sort_text=f"{rank:02}",
                    # Editors hide an item whose filter text does not begin with what was typed.
                    filter_text=prefix + suggestion.label[len(prefix) :],
                    text_edit=types.TextEdit(replaced, suggestion.text),
                    insert_text_mode=types.InsertTextMode.AsIs if "\n" in suggestion.text else None,
                )
                for rank, suggestion in enumerate(found)
            ]
        return types.CompletionList(is_incomplete=True, items=items)

    async def ghost(self, params: types.InlineCompletionParams) -> types.InlineCompletionList:
        if document := self._documents.get(params.text_document.uri):
            at = self._positions.read(document, params.position)
            cursor = self._positions.range_of(document, at, "")
            wait_ms = _GHOST_WAIT_MS if self.editor.has_capability(WAITS_FOR_GHOST_TEXT) else 0
            ask = partial(self._engine.ghost, document, at)
            text, _ = await self._best(document, at, ask, wait_ms)
            if text:
                return types.InlineCompletionList([types.InlineCompletionItem(text, range=cursor)])
        return types.InlineCompletionList([])

    async def strip(self, params: Any) -> list[dict[str, object]]:
        """Foreword's own request, which docs/protocol.md describes."""
        if not (cursor := self._cursor_in(params)):
            return []
        document, at = cursor
        # The document may change during the wait, and the ranges are of it as it was asked about.
        ranges = {}

        def ask() -> Strip:
            strip = self._engine.strip(document, at)
            for pick in strip.picks:
                ranges[pick] = self._positions.range_of(document, at, pick.replaced, pick.passed)
            return strip

        picks, _ = await self._best(document, at, ask)
        return [
            {
                "label": pick.label,
                "range": ranges[pick],
                "newText": pick.text,
                "takesSpaceBack": pick.takes_space_back,
            }
            for pick in picks
        ]

    def _warm_up(self, document: Document, at: Position) -> None:
        if not self._patience.is_at((document, at)):  # or a request has seen to it
            self._patience.give_up()
            self._last_cursor = (document, at)
            self._engine.warm_up(document, at)

    def _cursor_in(self, params: Any) -> tuple[Document, Position] | None:
        """pygls gives the parameters of Foreword's own methods under their names in JSON."""
        if not (document := self._documents.get(params.textDocument.uri)):
            return None
        position = types.Position(params.position.line, params.position.character)
        return document, self._positions.read(document, position)

    async def _best(
        self,
        document: Document,
        at: Position,
        ask: Callable[[], Answer],
        empty_deadline_ms: int = 0,
    ) -> Answer:
        """For ghost text and the strip, which a better answer can replace in place."""
        tell = partial(self._server.protocol.notify, BETTER, {})
        return await self._patience.best(
            (document, at),
            ask,
            self._settings.neural_deadline_ms,
            tell if self.editor.has_capability(BETTER) else None,
            empty_deadline_ms,
        )

    def _settings_arrive(self, values: object) -> None:
        self._settings_have_arrived = True
        self._take(values)
        self._apply()

    def _take(self, values: object) -> None:
        self._settings, problems = self._settings.updated(values)
        for problem in problems:
            self.editor.warn(problem)

    def _apply(self) -> None:
        if self._is_stopped:  # shutting down cancels the request for settings, which ends up here
            return
        settings = self._settings
        if not self._settings_have_arrived:
            settings = replace(settings, learn=False)
        paths = map(_path_of, self._folder_uris)
        self._engine.configure(settings, [path for path in paths if path])
        if settings.neural and self._last_cursor:  # it may have come before the settings
            self._engine.warm_up(*self._last_cursor)


def _path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and "\0" not in path else None
