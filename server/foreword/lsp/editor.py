"""The editor as the engine's host: it shows warnings and progress, and runs callbacks."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from itertools import count

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from foreword.runtime.background import Host
from foreword.runtime.logs import log_failure

PROBLEM, BETTER = "foreword/problem", "foreword/better"
WAITS_FOR_GHOST_TEXT = "foreword/waitsForGhostText"


class _Indicator:
    """One task's progress bar. Its token may be used only once the client has accepted it."""

    def __init__(self, server: LanguageServer, token: str, title: str) -> None:
        self._server = server
        self._token = token
        self._title = title
        self._percent = 0
        self._has_begun = self._has_ended = False
        params = types.WorkDoneProgressCreateParams(token)
        server.window_work_done_progress_create(params).add_done_callback(self._begin)

    def report(self, percent: int) -> None:
        self._percent = percent
        self._send(types.WorkDoneProgressReport(percentage=percent))

    def end(self) -> None:
        self._has_ended = True
        self._send(types.WorkDoneProgressEnd())

    def _begin(self, reply: Future[None]) -> None:
        if reply.cancelled() or reply.exception():
            return
        self._has_begun = True
        self._send(types.WorkDoneProgressBegin(self._title, percentage=self._percent))
        if self._has_ended:
            self.end()

    def _send(self, value: object) -> None:
        if self._has_begun:
            self._server.progress(types.ProgressParams(self._token, value))


class Editor(Host):
    """A host that speaks through the protocol, and runs callbacks on the server's event loop."""

    def __init__(self, server: LanguageServer) -> None:
        super().__init__(self._show_message)
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._serials = count()
        self._indicators: dict[str, _Indicator] = {}
        self._callback_ran = asyncio.Event()

    def show_progress(self, title: str, percent: int | None) -> None:
        window = self._server.client_capabilities.window
        if not (window and window.work_done_progress):
            return
        if title not in self._indicators:
            token = f"foreword-{next(self._serials)}"
            self._indicators[title] = _Indicator(self._server, token, title)
        if percent is None:
            self._indicators.pop(title).end()
        else:
            self._indicators[title].report(percent)

    def show_problem(self, setting: str, message: str) -> None:
        """Send a problem to a client that can withdraw it later, and a plain message to others."""
        if self.has_capability(PROBLEM):
            self._server.protocol.notify(PROBLEM, {"setting": setting, "message": message})
        else:
            super().show_problem(setting, message)

    def wake(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._run_next)

    async def wait_for_callback(self) -> None:
        """Wait until the next callback has run."""
        self._callback_ran.clear()
        await self._callback_ran.wait()

    def has_capability(self, name: str) -> bool:
        """Tell whether the client has announced one of Foreword's own capabilities."""
        experimental = self._server.client_capabilities.experimental
        return isinstance(experimental, dict) and experimental.get(name) is True

    def _show_message(self, message: str) -> None:
        params = types.ShowMessageParams(types.MessageType.Warning, f"Foreword: {message}")
        self._server.window_show_message(params)

    def _run_next(self) -> None:
        try:
            self.run_next()
        except Exception as error:
            log_failure(error)
        self._callback_ran.set()
