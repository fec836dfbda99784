"""Time the indexing of 5,000 files of 1,000 words, and a tenth of that, while someone types.

python -m benchmarks.workspace CORPUS
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from benchmarks.measure import (
    IDLE_SERVER,
    SERVER,
    Typist,
    paragraphs_of,
    resident_mb,
    scratch_home,
    watching_memory,
)
from tests.support.client import Client

PAUSE_S = 0.02


def write_workspace(folder: Path, paragraphs: list[str], files: int) -> None:
    supply = cycle(paragraphs)
    for number in range(files):
        text = ""
        while (missing := 1000 - len(text.split())) > 0:
            text += " ".join(next(supply).split()[:missing]) + "\n\n"
        (subfolder := folder / str(number // 50)).mkdir(exist_ok=True)
        (subfolder / f"{number}.md").write_text(text, "utf-8")


def start(title: str, folder: Path, env: dict[str, str], text: str) -> float:
    """Type until indexing ends, in turns with the idle server. Returns how long indexing took."""
    with Client(IDLE_SERVER) as idle_client:
        idle_client.start()
        idle = Typist(idle_client)
        idle.type("Warm up. ")
        launched = time.perf_counter()
        with Client(SERVER, env) as client, watching_memory(client) as readings:
            client.start(folders=[folder])
            ours = Typist(client, "Thank ")
            assert client.labels(0, 6)
            answered = time.perf_counter()
            keys = cycle(text)
            while client.is_busy:
                key = next(keys)
                for typist in (ours, idle):
                    typist.type(key, PAUSE_S)
            ended = time.perf_counter()
            ratio = ours.percentile(99) / idle.percentile(99)
            print(
                f"{title}: first suggestion at {answered - launched:.2f} s, indexed at "
                f"{ended - launched:.2f} s; meanwhile {len(ours.times_ms)} keys, {ours.summary()}, "
                f"p99 {ratio:.1f}x idle"
            )
            for typist in (ours, idle):
                typist.times_ms.clear()
                typist.type(text[:1500])
            ratio = sum(ours.times_ms) / sum(idle.times_ms)
            print(
                f"  afterwards {ours.summary()}, {ratio:.2f}x idle; "
                f"{resident_mb(client):.0f} MB, at most {max(readings):.0f} MB"
            )
            return ended - answered


def main(corpus: str) -> None:
    paragraphs = paragraphs_of(Path(corpus), 32_000_000)
    text = "\n\n".join(paragraphs[-100:])
    for files in (500, 5000):
        with tempfile.TemporaryDirectory() as folder, scratch_home() as env:
            write_workspace(Path(folder), paragraphs[:-100], files)
            first = start(f"{files} files, first start", Path(folder), env, text)
            second = start(f"{files} files, second start", Path(folder), env, text)
            print(f"indexing took {first:.2f} s, then {second:.2f} s: {first / second:.1f}x\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
