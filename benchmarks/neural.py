"""The neural stage in a server, and its step beside transformers with torch.

    python -m benchmarks.neural TEXT PEER_PYTHON

PEER_PYTHON is the interpreter of an environment that has torch and transformers.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measure import SERVER, Typist, paragraphs_of, scratch_home, watching_memory
from foreword.neural.install import REPOSITORY
from foreword.neural.reader import open_reader
from foreword.settings import Settings
from tests.client import Client

CACHED, STEPS = 400, 60
KEYS, KEY_PAUSE_S = 400, 0.15


def compare_steps(text: str, peer_python: str) -> None:
    reader = open_reader()
    tokens = reader.window(text[:3500])[: CACHED + STEPS]
    with tempfile.TemporaryDirectory() as folder:
        script, output = Path(__file__).with_name("transformers_peer.py"), f"{folder}/peer.npz"
        command = [peer_python, script, REPOSITORY, output, CACHED, *tokens]
        subprocess.run(list(map(str, command)), check=True)
        their_times, expected = np.load(output).values()
    our_times, distances, agreements = [], [], []
    reader.network.advance(tokens[:CACHED])
    for length, theirs in enumerate(expected, CACHED + 1):
        began = time.perf_counter()
        ours = reader.network.advance(tokens[:length])
        our_times.append(time.perf_counter() - began)
        distances.append(np.abs(ours - theirs).sum() / 2)
        agreements.append(ours.argmax() == theirs.argmax())
    our_ms, their_ms = (1000 * statistics.median(times) for times in (our_times, their_times))
    print(f"a step: {our_ms:.1f} ms, transformers {their_ms:.1f} ms: {their_ms / our_ms:.1f}x")
    print(
        f"total variation from transformers: mean {np.mean(distances):.3f}, largest "
        f"{max(distances):.3f}; the same likeliest token at {sum(agreements)} of {STEPS} steps"
    )


def type_at_a_writers_pace(text: str, method: str) -> None:
    """The document is long enough that its window must be filled while the typing goes on."""
    with scratch_home() as env, Client(SERVER, env) as client, watching_memory(client) as readings:
        client.start({"neural": True})
        typist = Typist(client, text[:8000], method=method)
        client.settle()
        assert not client.messages, client.messages
        typist.type(text[8000 : 8000 + KEYS], KEY_PAUSE_S)
        missed = sum(ms >= Settings().neural_deadline_ms for ms in typist.times_ms)
        time.sleep(1)
        server = psutil.Process(client.process.pid)
        idle = sum(process.cpu_percent(1) for process in (server, *server.children()))
        print(
            f"{method}: {missed / KEYS:.1%} missed the deadline; {typist.summary()}; "
            f"at most {max(readings):.0f} MB; {idle:.0f}% of a core when idle"
        )


def main(source: str, peer_python: str) -> None:
    text = "\n\n".join(paragraphs_of(Path(source), 20_000))
    for method in ("completion", "inlineCompletion"):
        type_at_a_writers_pace(text, method)
    compare_steps(text, peer_python)


if __name__ == "__main__":
    main(*sys.argv[1:])
