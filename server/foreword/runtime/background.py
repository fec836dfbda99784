"""Running slow work in other processes, so that it never holds up a keystroke.

The engine has one thread. A worker's messages arrive on a helper thread, which posts each as a
callback to the `Host`. The host runs the callbacks on the engine's thread, between requests.
"""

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
    """A worker's message that the writer should be shown."""

    message: str


class Progress(NamedTuple):
    """A worker's message that says how far it has come."""

    percent: int


class WorkerExit(NamedTuple):
    """The last message from a worker that has ended without being told to stop."""


def print_warning(message: str) -> None:
    print(message, file=sys.stderr)


class Host:
    """The program that runs the engine: it shows messages and runs callbacks.

    This class suits a terminal. An editor overrides `show_progress`, `show_problem` and `wake`.
    """

    def __init__(self, show_warning: Callable[[str], None] = print_warning) -> None:
        self._show_warning = show_warning
        self._callbacks: queue.SimpleQueue[Callback] = queue.SimpleQueue()
        self._warned: set[str] = set()
        self._problems: dict[str, str] = {}
        self.tasks: set[str] = set()

    def show_progress(self, title: str, percent: int | None) -> None:
        """Show how far a task has come. `percent` is None when it has ended."""

    def show_problem(self, setting: str, message: str) -> None:
        """Show what is wrong with a setting. `message` is empty when the problem has gone."""
        if message:
            self._show_warning(message)

    def wake(self) -> None:
        """Arrange for `run_next` to be called. Any thread may call this, once for each callback."""

    def warn(self, message: str) -> None:
        """Show a warning, unless it has been shown before."""
        if message not in self._warned:
            self._warned.add(message)
            self._show_warning(message)

    def set_problem(self, setting: str, message: str) -> None:
        """Record what is wrong with a setting now, if anything, and show it if that is new."""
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
        """Queue a callback to run on the engine's thread. Any thread may call this."""
        self._callbacks.put(callback)
        self.wake()

    def run_next(self) -> None:
        """Run the next callback, waiting for one if need be."""
        self._callbacks.get()()

    def drain(self) -> None:
        """Run callbacks until none is queued and no task is in progress."""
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
        self._connection, workers_end = context.Pipe()
        self._process = context.Process(target=_work, args=(job, workers_end), daemon=True)
        with _main_module_hidden():
            self._process.start()
        workers_end.close()
        self._handle = handle
        self._stopped = False
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        threading.Thread(target=self._send_loop, daemon=True).start()
        threading.Thread(target=self._receive_loop, args=(host, receive), daemon=True).start()

    def send(self, message: object) -> None:
        """Queue a message for the worker. This never waits, however full the pipe is."""
        if not self._stopped:
            self._outbox.put(message)

    def stop(self) -> None:
        self._stopped = True
        self._outbox.put(WorkerExit())
        self._process.kill()
        self._process.join()

    def _send_loop(self) -> None:
        while not isinstance(message := self._outbox.get(), WorkerExit):
            with suppress(OSError):
                self._connection.send(message)

    def _receive_loop(self, host: Host, receive: Callable[[Connection], object]) -> None:
        with suppress(EOFError, OSError):
            while True:
                host.post(partial(self._deliver, receive(self._connection)))
        host.post(partial(self._deliver, WorkerExit()))

    def _deliver(self, message: object) -> None:
        if not self._stopped:
            self._handle(message)


def usable_cores() -> int:
    """Count the cores that this process may use, which in a container can be few of them."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Hide `__main__`, or a new process would run the user's script again if it has no guard."""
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
