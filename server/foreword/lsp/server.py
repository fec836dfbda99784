"""Connecting a `Session` to pygls, which serves only to carry the messages."""

import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from foreword.errors import ForewordError
from foreword.lsp.session import Session
from foreword.runtime.logs import log_failure

TRIGGER_CHARACTERS = [" ", "'", "’", "-"]


class _Protocol(LanguageServerProtocol):
    """Keeps documents from pygls's own store, which miscounts lines and is slow on large files."""

    _server: "_Server"

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def handle_message(self, message: Any) -> None:
        """Handle a message, but refuse those that come before `initialize` or after `shutdown`."""
        method = getattr(message, "method", None)
        refusal: JsonRpcException
        if self._shutdown and method not in (None, types.EXIT):
            refusal = JsonRpcInvalidRequest("The server has been shut down.")
        elif self._workspace is None and method not in (None, types.EXIT, types.INITIALIZE):
            refusal = JsonRpcServerNotInitialized()
        else:
            super().handle_message(message)
            return
        if hasattr(message, "id"):
            self._result_types.pop(message.id, None)
            self._send_response(message.id, error=refusal.to_response_error())

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._server.session.open(params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._server.session.change(params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.session.close(params.text_document.uri)

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:  # pygls would leave the request unanswered
                self._send_response(data["id"], error=error.to_response_error())
            raise


class _Server(LanguageServer):
    """Routes each of the protocol's methods to the session."""

    protocol: _Protocol

    def __init__(self) -> None:
        super().__init__("foreword", version("foreword"), protocol_cls=_Protocol)
        self.session = session = Session(self)
        triggers = types.CompletionOptions(trigger_characters=TRIGGER_CHARACTERS)
        self._on(types.INITIALIZE, session.initialize)
        self._on(types.INITIALIZED, session.pull_settings)
        self._on(types.SHUTDOWN, session.stop)
        self._on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, session.change_settings)
        self._on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, session.change_folders)
        self._on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, session.files_changed)
        self._on(types.TEXT_DOCUMENT_DID_SAVE, session.files_changed)
        self._on(types.TEXT_DOCUMENT_COMPLETION, session.complete, triggers)
        self._on(
            types.TEXT_DOCUMENT_INLINE_COMPLETION, session.ghost, types.InlineCompletionOptions()
        )
        self._on("foreword/strip", session.strip)
        self._on("foreword/cursor", session.cursor_moved)

    def _on(self, method: str, handler: Callable[..., object], options: object = None) -> None:
        # pygls marks a handler with attributes, which a bound method cannot take.
        self.feature(method, options)(partial(handler))

    def report_server_error(self, error: Exception, source: Any) -> None:
        cause = error.__context__ or error
        if isinstance(cause, ForewordError):  # even the bundled model cannot be opened
            self.session.editor.warn(f"{cause} Reinstalling Foreword restores the bundled one.")
        else:
            log_failure(cause)


def serve() -> None:
    """Run the language server on standard input and output until the client ends it."""
    # pygls and asyncio log messages, results and exceptions whole, with the writer's text in them.
    logging.disable()
    server = _Server()
    server.start_io(*_take_standard_streams())  # it swallows the exit code that pygls chooses
    sys.exit(0 if server.protocol.was_shut_down else 1)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol off the standard streams, which workers inherit, and return its own.

    On Windows, a Python child cannot start while its parent waits on a pipe that they share.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams
