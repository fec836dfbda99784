"""Measure each network: installing it, typing with it, and one step beside transformers.

    python -m benchmarks.neural TEXT PEER_PYTHON [SIZE...]

PEER_PYTHON is the interpreter of an environment that has torch and transformers. The weights are
downloaded to a scratch folder, and nothing that is installed is touched.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measure import SERVER, Typist, paragraphs_of, scratch_home, watching_memory
from foreword.neural.install.download import download
from foreword.neural.sizes import SIZES
from foreword.neural.worker import open_predictor
from foreword.settings import Settings
from tests.support.client import Client

CACHED, STEPS = 400, 60
KEYS, KEY_PAUSE_S = 200, 0.15


def install(source: Path) -> None:
    command = [*SERVER[:-1], "neural", "install", str(source), "--porcelain"]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    assert process.returncode == 0
    print(f"installing: {time.perf_counter() - began:.0f} s, at most {peak / 1e6:.0f} MB")


def compare_steps(text: str, size: str, source: Path, peer_python: str) -> None:
    predictor = open_predictor(size)
    tokens = predictor.window(text[:3500])[1][: CACHED + STEPS]
    with tempfile.TemporaryDirectory() as folder:
        script, output = Path(__file__).with_name("transformers_peer.py"), f"{folder}/peer.npz"
        command = [peer_python, script, source, output, CACHED, *tokens]
        subprocess.run(list(map(str, command)), check=True)
        their_times, expected = np.load(output).values()
    our_times, distances, agreements = [], [], []
    predictor.network.predict([tokens[:CACHED]])
    for length, theirs in enumerate(expected, CACHED + 1):
        began = time.perf_counter()
        (ours,) = predictor.network.predict([tokens[:length]])
        our_times.append(time.perf_counter() - began)
        distances.append(np.abs(ours - theirs).sum() / 2)
        agreements.append(ours.argmax() == theirs.argmax())
    our_ms, their_ms = (1000 * statistics.median(times) for times in (our_times, their_times))
    print(f"a step: {our_ms:.1f} ms, transformers {their_ms:.1f} ms: {their_ms / our_ms:.1f}x")
    print(
        f"total variation from transformers: mean {np.mean(distances):.3f}, largest "
        f"{max(distances):.3f}; the same likeliest token at {sum(agreements)} of {STEPS} steps"
    )


def type_at_a_writers_pace(text: str, size: str, method: str) -> None:
    """Type at the end of a document that fills the window, a few seconds after opening it."""
    with scratch_home() as env, Client(SERVER, env) as client, watching_memory(client) as readings:
        client.start({"neural": True, "neuralSize": size})
        typist = Typist(client, text[:8000], method=method)
        client.wait_until_idle()
        assert not client.messages, client.messages
        time.sleep(6)
        typist.type(text[8000 : 8000 + KEYS], KEY_PAUSE_S)
        missed = sum(ms >= Settings().neural_deadline_ms for ms in typist.times_ms)
        time.sleep(1)
        server = psutil.Process(client.process.pid)
        processes = [server, *server.children()]
        idle = sum(process.cpu_percent(1) for process in processes)
        network_mb = max(process.memory_info().rss for process in processes) / 1e6
        print(
            f"{method}: {missed / KEYS:.1%} missed the deadline; {typist.summary()}; "
            f"the network's process {network_mb:.0f} MB, all at most {max(readings):.0f} MB; "
            f"{idle:.0f}% of a core when idle"
        )


def main(path: str, peer_python: str, *sizes: str) -> None:
    text = "\n\n".join(paragraphs_of(Path(path), 20_000))
    for size in sizes or SIZES:
        print(f"-- {size}")
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HF_HOME"] = folder
            download(SIZES[size], source := Path(folder, "source"), lambda share: None)
            install(source)
            for method in ("completion", "inlineCompletion"):
                type_at_a_writers_pace(text, size, method)
            compare_steps(text, size, source, peer_python)


if __name__ == "__main__":
    main(*sys.argv[1:])
