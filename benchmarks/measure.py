"""Helpers that the benchmarks share, for typing into a server and measuring time and memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil

from foreword_builder.corpus.sources import files_of
from foreword_builder.corpus.text_files import read_text
from foreword_builder.recipe import source_at
from tests.support.client import Client

SERVER = [sys.executable, "-m", "foreword", "serve"]
BUILDER = [sys.executable, "-c", "from foreword_builder.cli import main; main()"]
IDLE_SERVER = [sys.executable, "-m", "benchmarks.idle_server"]


class Typist:
    """A simulated writer who types key by key, timing each edit and the request after it."""

    def __init__(
        self,
        client: Client,
        text: str = "",
        line: int | None = None,
        method: str = "completion",
        language: str = "markdown",
    ) -> None:
        self.client = client
        self.times_ms: list[float] = []
        self._method = method
        self._line = text.count("\n") if line is None else line
        self._column = len(text.split("\n")[self._line].encode("utf-16-le")) // 2
        client.open(text, language=language)

    def type(self, text: str, pause_s: float = 0) -> None:
        for key in text:
            began = time.perf_counter()
            self.client.insert(key, self._line, self._column)
            self._line += key == "\n"
            self._column = 0 if key == "\n" else self._column + len(key.encode("utf-16-le")) // 2
            self.client.items(self._line, self._column, method=self._method)
            self.times_ms.append(1000 * (time.perf_counter() - began))
            if pause_s:
                time.sleep(max(began + pause_s - time.perf_counter(), 0))

    def wait_until_idle(self) -> None:
        """Wait until the server is idle, since it reads a large document in the background."""
        while psutil.Process(self.client.process.pid).cpu_percent(0.2) > 10:
            pass

    def percentile(self, rank: int) -> float:
        return float(np.percentile(self.times_ms, rank))

    def summary(self) -> str:
        mean, p50, p99 = np.mean(self.times_ms), self.percentile(50), self.percentile(99)
        return f"mean {mean:.2f}  p50 {p50:.2f}  p99 {p99:.2f} ms"


def paragraphs_of(corpus: Path, characters: int) -> list[str]:
    """Return a corpus's first paragraphs: at least `characters` of text, if it has so much."""
    paragraphs: list[str] = []
    for file in files_of(source_at(corpus), print):
        for segment in read_text(file, print):
            paragraphs += filter(None, segment.split("\n"))
            if (characters := characters - len(segment)) <= 0:
                return paragraphs
    return paragraphs


@contextmanager
def scratch_home() -> Iterator[dict[str, str]]:
    """Provide environment variables that give a server an empty cache folder."""
    with tempfile.TemporaryDirectory() as folder:
        hub = str(Path.home() / ".cache" / "huggingface")
        yield {"HF_HOME": hub, **os.environ, "XDG_CACHE_HOME": folder}


def resident_mb(owner: Client | subprocess.Popen[bytes]) -> float:
    """Return the resident memory of a process tree, counting shared pages in each process."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(getattr(owner, "process", owner).pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total / 1e6


@contextmanager
def watching_memory(owner: Client | subprocess.Popen[bytes]) -> Iterator[list[float]]:
    """Provide a list that gains a reading of `resident_mb` every tenth of a second."""
    readings = [0.0]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            readings.append(resident_mb(owner))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        done.set()


def timed(title: str, *command: object, **options: object) -> float:
    """Run a command, print its wall time and peak memory, and return the seconds."""
    os.sync()  # otherwise, flushing the last command's files would slow this one
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), **quiet | options)
    with watching_memory(process) as readings:
        if process.wait():
            raise SystemExit(f"{title} failed")
    seconds = time.perf_counter() - began
    print(f"{title:28} {seconds:6.1f} s  {max(readings):5.0f} MB", flush=True)
    return seconds
