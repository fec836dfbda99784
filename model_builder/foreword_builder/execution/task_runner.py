"""Where the stages run: an executor, a scratch folder and a share of memory for each worker.

A task never deletes its input: a cluster runs it again if its worker dies before reporting.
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

Task = TypeVar("Task")
Result = TypeVar("Result")

SCRATCH_PREFIX = ".foreword-"
DEFAULT_MEMORY = 2 * 10**9
_WORTH_MENTIONING = 10**8  # bytes of scratch files
# Bytes, measured: the main process, a worker at rest, and the least that it can work in.
_MAIN_MEMORY, _IDLE_WORKER_MEMORY, _LEAST_WORKING_MEMORY = 200 * 10**6, 100 * 10**6, 100 * 10**6


@dataclass(frozen=True)
class TaskRunner:
    executor: Executor
    scratch: Path
    jobs: int
    working_memory: int  # bytes for one task
    quiet: bool = False

    def run(
        self, title: str, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """`Executor.map` with a progress bar, drawing tasks only a little ahead of the workers."""
        total = len(tasks) if isinstance(tasks, Sized) else None
        pending: deque[Future[Result]] = deque()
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

    def check_room(self, needed: int) -> None:
        """`needed` is an estimate in bytes, which text that repeats itself may halve."""
        free = shutil.disk_usage(self.scratch).free
        need = f"The scratch files may take {_in_gb(needed)} in {self.scratch.parent}"
        if free < needed / 2:
            raise ForewordError(
                f"{need}, and {_in_gb(free)} are free. Name another folder with --scratch, "
                "or read less with --sample."
            )
        if free < needed or (needed > _WORTH_MENTIONING and not self.quiet):
            self.warn(f"{need}; {_in_gb(free)} are free.")

    def warn(self, message: str) -> None:
        tqdm.write(message, sys.stderr)


@contextmanager
def local_runner(
    parent: Path, jobs: int | None = None, memory: int = DEFAULT_MEMORY, quiet: bool = False
) -> Iterator[TaskRunner]:
    """Processes on this machine, and scratch files under `parent` that never outlast them."""
    smallest_worker = _IDLE_WORKER_MEMORY + _LEAST_WORKING_MEMORY
    jobs = min(jobs or usable_cores(), (memory - _MAIN_MEMORY) // smallest_worker)
    if jobs < 1:
        least = (_MAIN_MEMORY + smallest_worker) // 10**6
        raise ForewordError(f"That is too little memory. Give --memory {least}MB or more.")
    working_memory = (memory - _MAIN_MEMORY) // jobs - _IDLE_WORKER_MEMORY
    spare = working_memory * 3 // 4 - _LEAST_WORKING_MEMORY // 2
    try:
        with scratch_folder(parent) as scratch, _process_pool(jobs, spare) as executor:
            yield TaskRunner(executor, scratch, jobs, working_memory, quiet)
    except (BrokenExecutor, MemoryError):
        raise ForewordError(
            "A worker process died, most likely for lack of memory. Try a smaller --memory."
        ) from None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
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
def _process_pool(jobs: int, spare: int) -> Iterator[Executor]:
    """A worker may keep `spare` bytes that it has freed."""
    # Or glibc gives each large array's memory back, and a worker has to get it afresh.
    for threshold in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ[threshold] = str(spare)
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


def collect_garbage_seldom() -> None:
    """The stages make millions of small objects, and Python would search them after every 700."""
    gc.set_threshold(100_000)


def _start_worker() -> None:
    """Leave Ctrl+C to the main process, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()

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
    with path.open("rb") as file:
        while file.peek(1):
            yield np.load(file)
