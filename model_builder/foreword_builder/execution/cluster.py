"""A workshop on a Dask cluster, whose workers share the scratch folder with this machine."""

import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from foreword.errors import ForewordError
from foreword_builder.execution.task_runner import TaskRunner, scratch_folder

_PATIENCE_S = 30
_WORKING_MEMORY = 800 * 10**6  # bytes for one task, beyond which it is no quicker
_SHARE_OF_LIMIT = 0.5  # Dask pauses a worker at 80% of its memory, and needs some itself


class _Cluster(Executor):
    def __init__(self, client: Client, scratch: Path) -> None:
        # A task is not pure: the same one, in the next stage, finds other files.
        self._executor = client.get_executor(pure=False)
        self._scratch = scratch

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._executor.submit(_if_it_sees, self._scratch, function, *arguments)


@contextmanager
def cluster_runner(address: str, parent: Path, quiet: bool = False) -> Iterator[TaskRunner]:
    with scratch_folder(parent) as scratch, _connect(address) as client:
        _check_versions(client)
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        jobs = sum(worker["nthreads"] for worker in workers)
        limits = [w["memory_limit"] / w["nthreads"] for w in workers if w["memory_limit"]]
        memory = min([_WORKING_MEMORY, *(int(limit * _SHARE_OF_LIMIT) for limit in limits)])
        try:
            blind = [name for name, sees in client.run(_sees, scratch).items() if not sees]
            if blind:
                raise _cannot_see(blind[0], scratch)
            yield TaskRunner(_Cluster(client, scratch), scratch, jobs, memory, quiet)
        except KilledWorker:
            raise ForewordError(
                "One task has killed several workers, most likely for lack of memory. "
                "Give each a --memory-limit that its machine can meet."
            ) from None
        except CancelledError:
            raise ForewordError(f"The scheduler at {address} has gone. Start it again.") from None


def _connect(address: str) -> Client:
    try:
        client = Client(address, timeout=_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError):
        raise ForewordError(
            f"No Dask scheduler answers at {address}. Give the one that `dask scheduler` prints."
        ) from None
    try:
        client.wait_for_workers(1, _PATIENCE_S)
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


def _sees(scratch: Path) -> bool:
    return os.access(scratch, os.R_OK | os.W_OK)


def _if_it_sees(scratch: Path, function: Callable[..., Any], *arguments: Any) -> Any:
    """For a worker that joins after the start."""
    if not _sees(scratch):
        raise _cannot_see(f"on {socket.gethostname()}", scratch)
    return function(*arguments)


def _cannot_see(worker: str, scratch: Path) -> ForewordError:
    return ForewordError(
        f"The worker {worker} cannot see the scratch folder {scratch.parent}. It must be shared, "
        "under this same path, and the workers must run as your user."
    )
