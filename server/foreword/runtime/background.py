"""Work that must not hold up a keystroke: worker processes, and the news that they send back."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

from foreword.runtime.logs import log_failure

Callback = Callable[[], None]
Connection = Any  # its class differs between platforms


class WorkerWarning(NamedTuple):
    """From a worker: something that the writer should be told."""

    message: str


class Progress(NamedTuple):
    percent: int


class WorkerExit(NamedTuple):
    """The last message from any worker that was not told to stop."""


def print_warning(message: str) -> None:
    print(message, file=sys.stderr)


class Host:
    """Whoever runs the engine. This one is a terminal; an editor's overrides the first three."""

    def __init__(self, show_warning: Callable[[str], None] = print_warning) -> None:
        self._show_warning = show_warning
        self._callbacks: queue.SimpleQueue[Callback] = queue.SimpleQueue()
        self._warned: set[str] = set()
        self._problems: dict[str, str] = {}
        self.tasks: set[str] = set()

    def show_progress(self, title: str, percent: int | None) -> None:
        """`percent` is None when the task has ended."""

    def show_problem(self, setting: str, message: str) -> None:
        """`message` is empty when the problem has gone."""
        if message:
            self._show_warning(message)

    def wake(self) -> None:
        """Called from any thread when there is a chore to `run_next` to."""

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._show_warning(message)

    def set_problem(self, setting: str, message: str) -> None:
        """What is wrong with a setting now, if anything. It is shown each time that it changes."""
        if message != self._problems.get(setting, ""):
            self._problems[setting] = message
            self.show_problem(setting, message)

    def progress(self, title: str, percent: int) -> None:
        self.tasks.add(title)
        self.show_progress(title, percent)

    def finish(self, title: str) -> None:
        if title in self.tasks:
            self.tasks.remove(title)
            self.show_progress(title, None)

    def post(self, callback: Callback) -> None:
        """Have `callback` run on the engine's thread. Safe to call from any other."""
        self._callbacks.put(callback)
        self.wake()

    def run_next(self) -> None:
        """Run the next chore, waiting for one if need be."""
        self._callbacks.get()()

    def drain(self) -> None:
        while self.tasks or not self._callbacks.empty():
            self.run_next()


class Worker:
    """A process that runs `job(connection)`.

    `receive` reads one message on a helper thread, and `handle` gets it on the engine's thread.
    """

    def __init__(
        self,
        host: Host,
        job: Callable[[Connection], None],
        receive: Callable[[Connection], object],
        handle: Callable[[Any], None],
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(job, theirs), daemon=True)
        with _main_module_hidden():
            self._process.start()
        theirs.close()
        self._handle = handle
        self._stopped = False
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._speak, daemon=True).start()
        threading.Thread(target=self._listen, args=(host, receive), daemon=True).start()

    def send(self, message: object) -> None:
        """Never waits, however busy the worker is and however full its pipe."""
        if not self._stopped:
            self._outbox.put(message)

    def stop(self) -> None:
        self._stopped = True
        self._outbox.put(WorkerExit())
        self._process.kill()
        self._process.join()

    def _speak(self) -> None:
        while not isinstance(message := self._outbox.get(), WorkerExit):
            with suppress(OSError):
                self._connection.send(message)

    def _listen(self, host: Host, receive: Callable[[Connection], object]) -> None:
        with suppress(EOFError, OSError):
            while True:
                host.post(partial(self._deliver, receive(self._connection)))
        host.post(partial(self._deliver, WorkerExit()))

    def _deliver(self, message: object) -> None:
        if not self._stopped:
            self._handle(message)


def usable_cores() -> int:
    """Those that this process may run on, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Or the new process would run the user's script again, unless it had a `__main__` guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _work(job: Callable[[Connection], None], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # the parent's output is the protocol's stream
    try:
        job(connection)
    except (EOFError, ConnectionError):
        pass  # the parent has gone
    except Exception as error:
        log_failure(error)
