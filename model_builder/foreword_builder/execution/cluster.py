"""A task runner on a Dask cluster, whose workers share the scratch folder with this machine."""

import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from foreword.errors import ForewordError
from foreword_builder.execution.task_runner import TaskRunner, scratch_folder

_TIMEOUT_S = 30
_WORKING_MEMORY = 800 * 10**6  # bytes to which a task sizes its work; more would not speed it up
_SHARE_OF_LIMIT = 0.5  # Dask pauses a worker at 80% of its memory, and needs some itself


class _ClusterExecutor(Executor):
    """An executor whose tasks first check that their worker can reach the scratch folder."""

    def __init__(self, client: Client, scratch: Path) -> None:
        # Dask must not reuse results: the same call, in a later step, finds other files.
        self._executor = client.get_executor(pure=False)
        self._scratch = scratch

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        task = partial(function, *arguments, **named)
        return self._executor.submit(_run_with_access, self._scratch, task)


@contextmanager
def cluster_runner(address: str, parent: Path, quiet: bool = False) -> Iterator[TaskRunner]:
    """Provide a task runner on the scheduler at `address`, with scratch files under `parent`."""
    with scratch_folder(parent) as scratch, _connect(address) as client:
        _check_versions(client)
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        jobs = sum(worker["nthreads"] for worker in workers)
        limits = [w["memory_limit"] / w["nthreads"] for w in workers if w["memory_limit"]]
        memory = min([_WORKING_MEMORY, *(int(limit * _SHARE_OF_LIMIT) for limit in limits)])
        try:
            without_access = [
                name for name, ok in client.run(_can_access, scratch).items() if not ok
            ]
            if without_access:
                raise _access_error(without_access[0], scratch)
            yield TaskRunner(_ClusterExecutor(client, scratch), scratch, jobs, memory, quiet)
        except KilledWorker:
            raise ForewordError(
                "One task has killed several workers, most likely for lack of memory. "
                "Give each a --memory-limit that its machine can meet."
            ) from None
        except CancelledError:
            raise ForewordError(f"The scheduler at {address} has gone. Start it again.") from None


def _connect(address: str) -> Client:
    try:
        client = Client(address, timeout=_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError):
        raise ForewordError(
            f"No Dask scheduler answers at {address}. Give the one that `dask scheduler` prints."
        ) from None
    try:
        client.wait_for_workers(1, _TIMEOUT_S)
    except TimeoutError:
        client.close()
        raise ForewordError(f"There are no workers. Run `dask worker {address}`.") from None
    return client


def _check_versions(client: Client) -> None:
    ours = version("foreword")
    for worker, theirs in client.run(version, "foreword", on_error="return").items():
        if theirs != ours:
            has = "no Foreword" if isinstance(theirs, PackageNotFoundError) else theirs
            raise ForewordError(f"The worker {worker} has {has}. Install Foreword {ours} there.")


def _can_access(scratch: Path) -> bool:
    return os.access(scratch, os.R_OK | os.W_OK)


def _run_with_access(scratch: Path, task: Callable[[], Any]) -> Any:
    """Run a task, checking access first, since its worker may have joined after the start."""
    if not _can_access(scratch):
        raise _access_error(f"on {socket.gethostname()}", scratch)
    return task()


def _access_error(worker: str, scratch: Path) -> ForewordError:
    # The parent is the folder that the user chose. The scratch folder is a temporary one in it.
    return ForewordError(
        f"The worker {worker} cannot see the scratch folder {scratch.parent}. It must be shared, "
        "under this same path, and the workers must run as your user."
    )
