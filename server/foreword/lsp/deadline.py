"""Waiting for the neural model: until the deadline for a reply, and after it for a better one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from foreword.engine.engine import Answer
from foreword.lsp.editor import Editor


class Patience:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._cursor: object = None  # the one last asked about
        self._watchers: set[asyncio.Task[None]] = set()

    def is_at(self, cursor: object) -> bool:
        return cursor == self._cursor

    def give_up(self) -> None:
        """The text has changed, or the cursor has moved."""
        self._cursor = None

    async def best(
        self,
        cursor: object,
        ask: Callable[[], Answer],
        deadline_ms: int,
        when_better: Callable[[], None] | None = None,
        empty_deadline_ms: int = 0,
    ) -> Answer:
        """Ask again as the network catches up, until the deadline, an edit or a move.

        If there is nothing to show at first, `empty_deadline_ms` is the deadline where it is later.
        """
        if self._cursor != cursor:  # the list and ghost text may wait side by side
            self._cursor = cursor
        cursor = self._cursor
        asked_at = asyncio.get_running_loop().time()
        answer = ask()
        if not answer.is_pending:
            return answer
        wait_ms = deadline_ms if answer.shown else max(deadline_ms, empty_deadline_ms)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(asked_at + wait_ms / 1000):
                while answer.is_pending and await self._has_news_for(cursor):
                    answer = ask()
        if answer.is_pending and when_better:
            watcher = asyncio.create_task(self._watch(cursor, ask, answer, when_better))
            self._watchers.add(watcher)  # since the loop holds tasks only weakly
            watcher.add_done_callback(self._watchers.discard)
        return answer

    async def _watch(
        self, cursor: object, ask: Callable[[], Answer], given: Answer, tell: Callable[[], None]
    ) -> None:
        """So that nothing flickers, this tells only of a final answer that shows something else."""
        if cursor is not self._cursor:
            return
        answer = ask()
        while answer.is_pending and await self._has_news_for(cursor):
            answer = ask()
        if not answer.is_pending and answer.shown and answer.shown != given.shown:
            tell()

    async def _has_news_for(self, cursor: object) -> bool:
        await self._editor.news()
        return cursor is self._cursor
