"""Waiting for the neural model: until a reply's deadline, and after that for a better answer."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from foreword.engine.engine import Answer
from foreword.lsp.editor import Editor

# Tells whether a request still matters, which it does until the text changes or the cursor moves.
IsCurrent = Callable[[], bool]


class Waiter:
    """Asks the engine again each time that a worker has sent something, while an answer is pending.

    The event loop stays free meanwhile, so the editor's other messages are not held up.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._watchers: set[asyncio.Task[None]] = set()  # since the loop holds tasks only weakly

    async def answer(
        self,
        ask: Callable[[], Answer],
        is_current: IsCurrent,
        deadline_ms: int,
        empty_deadline_ms: int = 0,
    ) -> Answer:
        """Return the best answer that `ask` gives by the deadline.

        If its first answer shows nothing, the later of the two deadlines applies.
        """
        asked_at = asyncio.get_running_loop().time()
        answer = ask()
        if not answer.is_pending:
            return answer
        wait_ms = deadline_ms if answer.shown else max(deadline_ms, empty_deadline_ms)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(asked_at + wait_ms / 1000):
                while answer.is_pending and await self._may_have_improved(is_current):
                    answer = ask()
        return answer

    def watch(
        self,
        ask: Callable[[], Answer],
        is_current: IsCurrent,
        given: Answer,
        on_better: Callable[[], None],
    ) -> None:
        """Call `on_better` later if the final answer shows something other than the one given."""

        async def watch() -> None:
            if not is_current():
                return
            answer = ask()
            while answer.is_pending and await self._may_have_improved(is_current):
                answer = ask()
            if not answer.is_pending and answer.shown and answer.shown != given.shown:
                on_better()

        watcher = asyncio.create_task(watch())
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)

    async def _may_have_improved(self, is_current: IsCurrent) -> bool:
        await self._editor.wait_for_callback()
        return is_current()
