"""The editor as the engine's host: warnings, progress, and chores on the event loop."""

import asyncio
from contextlib import suppress
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from foreword.background import Host
from foreword.logs import log_failure


class Editor(Host):
    def __init__(self, server: LanguageServer) -> None:
        super().__init__()
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._serials = count()
        self._tokens: dict[str, str] = {}
        self._attended = asyncio.Event()

    def show_warning(self, message: str) -> None:
        params = types.ShowMessageParams(types.MessageType.Warning, f"Foreword: {message}")
        self._server.window_show_message(params)

    def show_progress(self, title: str, percent: int | None) -> None:
        window = self._server.client_capabilities.window
        if not (window and window.work_done_progress):
            return
        value: object
        if percent is None:
            token, value = self._tokens.pop(title), types.WorkDoneProgressEnd()
        elif title in self._tokens:
            token, value = self._tokens[title], types.WorkDoneProgressReport(percentage=percent)
        else:
            token = self._tokens[title] = f"foreword-{next(self._serials)}"
            self._server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            value = types.WorkDoneProgressBegin(title, percentage=percent)
        self._server.progress(types.ProgressParams(token, value))

    def wake(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._attend)

    async def news(self) -> None:
        """Wait until the next chore has run."""
        self._attended.clear()
        await self._attended.wait()

    def _attend(self) -> None:
        try:
            self.attend()
        except Exception as error:
            log_failure(error)
        self._attended.set()
