"""Running a build's tasks in parallel, and passing arrays between them in scratch files.

A task never deletes its input, because a cluster runs it again if its worker dies before reporting.
"""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from foreword.errors import ForewordError
from foreword.runtime.background import usable_cores

_Input = TypeVar("_Input")
_Output = TypeVar("_Output")

SCRATCH_PREFIX = ".foreword-"
DEFAULT_MEMORY = 2 * 10**9
_LARGE_SCRATCH = 10**8  # bytes of scratch files, above which the user is told
# These are measured, in bytes.
_MAIN_MEMORY = 200 * 10**6
_IDLE_WORKER_MEMORY = 100 * 10**6
_LEAST_WORKING_MEMORY = 100 * 10**6  # for one task


@dataclass(frozen=True)
class TaskRunner:
    """An executor for tasks, with their shared scratch folder and each one's share of memory."""

    executor: Executor
    scratch: Path
    jobs: int
    working_memory: int  # bytes for one task
    quiet: bool = False

    def run(
        self, title: str, function: Callable[[_Input], _Output], tasks: Iterable[_Input]
    ) -> Iterator[_Output]:
        """Yield `function(task)` for each task, in order, and show a progress bar.

        Unlike `Executor.map`, this takes tasks from `tasks` only a little ahead of the workers.
        """
        total = len(tasks) if isinstance(tasks, Sized) else None
        pending: deque[Future[_Output]] = deque()
        interval = 0.1 if sys.stderr.isatty() else 10
        with tqdm(None, title, total, unit="part", disable=self.quiet, mininterval=interval) as bar:
            for task in tasks:
                pending.append(self.executor.submit(function, task))
                if len(pending) > 3 * self.jobs:
                    yield pending.popleft().result()
                    bar.update()
            while pending:
                yield pending.popleft().result()
                bar.update()

    def check_disk_space(self, needed: int) -> None:
        """Warn if `needed` bytes of scratch files are many, and fail if they cannot fit.

        `needed` is an estimate, and repetitive text may take only half of it.
        """
        free = shutil.disk_usage(self.scratch).free
        need = f"The scratch files may take {_in_gb(needed)} in {self.scratch.parent}"
        if free < needed / 2:
            raise ForewordError(
                f"{need}, and {_in_gb(free)} are free. Name another folder with --scratch, "
                "or read less with --sample."
            )
        if free < needed or (needed > _LARGE_SCRATCH and not self.quiet):
            self.warn(f"{need}; {_in_gb(free)} are free.")

    def warn(self, message: str) -> None:
        tqdm.write(message, sys.stderr)


@contextmanager
def local_runner(
    parent: Path, jobs: int | None = None, memory: int = DEFAULT_MEMORY, quiet: bool = False
) -> Iterator[TaskRunner]:
    """Provide a task runner with processes on this machine, and scratch files under `parent`.

    There are fewer than `jobs` workers if `memory`, in bytes for all processes, is too little for
    so many. The scratch files are deleted on exit.
    """
    smallest_worker = _IDLE_WORKER_MEMORY + _LEAST_WORKING_MEMORY
    jobs = min(jobs or usable_cores(), (memory - _MAIN_MEMORY) // smallest_worker)
    if jobs < 1:
        least = (_MAIN_MEMORY + smallest_worker) // 10**6
        raise ForewordError(f"That is too little memory. Give --memory {least}MB or more.")
    working_memory = (memory - _MAIN_MEMORY) // jobs - _IDLE_WORKER_MEMORY
    retained = working_memory * 3 // 4 - _LEAST_WORKING_MEMORY // 2
    try:
        with scratch_folder(parent) as scratch, _process_pool(jobs, retained) as executor:
            yield TaskRunner(executor, scratch, jobs, working_memory, quiet)
    except (BrokenExecutor, MemoryError):
        raise ForewordError(
            "A worker process died, most likely for lack of memory. Try a smaller --memory."
        ) from None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Provide a temporary folder in `parent`, and explain any `OSError` raised while it is used."""
    try:
        with tempfile.TemporaryDirectory(
            prefix=SCRATCH_PREFIX, dir=parent, ignore_cleanup_errors=True
        ) as scratch:
            yield Path(scratch).absolute()
    except OSError as error:
        raise ForewordError(
            f"Cannot write the output or its scratch files in {parent}: {error.strerror or error}. "
            "Make sure that the folder exists and has room, or name another with --scratch."
        ) from None


@contextmanager
def _process_pool(jobs: int, retained: int) -> Iterator[Executor]:
    """Provide a pool of workers, each of which may keep `retained` bytes that it has freed."""
    # Otherwise glibc returns each large array's memory to the system, and getting it again is slow.
    for threshold in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ[threshold] = str(retained)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def reduce_garbage_collection() -> None:
    """Collect garbage less often, since a build makes millions of small objects."""
    gc.set_threshold(100_000)


def _start_worker() -> None:
    """Leave Ctrl+C to the main process, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reduce_garbage_collection()

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _in_gb(size: int) -> str:
    return f"{size / 1e9:,.1f} GB"


def save_arrays(path: Path, arrays: Iterable[NDArray[Any]]) -> None:
    with path.open("wb") as file:
        for array in arrays:
            np.save(file, array)


def load_arrays(path: Path) -> Iterator[NDArray[Any]]:
    """Yield the arrays that `save_arrays` wrote to a file, in order."""
    with path.open("rb") as file:
        while file.peek(1):
            yield np.load(file)
