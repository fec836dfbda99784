"""Measure keystroke time, start-up and memory over stdio, beside a pygls server that does nothing.

    python -m benchmarks.keystrokes TEXT

TEXT is prose with a paragraph a line, from which the documents are made.
"""

import re
import statistics
import sys
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.measure import IDLE_SERVER, SERVER, Typist, paragraphs_of, resident_mb, scratch_home
from tests.support.client import Client

ROUNDS = 8


def markdown(paragraphs: list[str], size: int) -> str:
    parts, length = [], 0
    while length < size:
        paragraph = paragraphs[len(parts) % len(paragraphs)]
        decorations = ("## A heading\n\n{}", "{}", "- {}\n- An item", "{}\n\n```\ncode\n```", "{}")
        parts.append(decorations[len(parts) % 5].format(paragraph) + "\n\n")
        length += len(parts[-1])
    return "".join(parts)


def first_suggestion_s(command: list[str], env: dict[str, str]) -> float:
    began = time.perf_counter()
    with Client(command, env) as client:
        client.start()
        client.open("Thank ")
        client.items(0, 6)
        return time.perf_counter() - began


def compare(paragraphs: list[str], learn: bool, env: dict[str, str]) -> None:
    small, large = (markdown(paragraphs[50:], size) for size in (10**4, 10**7))
    cases = {
        "idle pygls": (IDLE_SERVER, "", None, "completion"),
        "10 KB": (SERVER, small, None, "completion"),
        "10 KB, ghost text": (SERVER, small, None, "inlineCompletion"),
        "10 MB, end": (SERVER, large, None, "completion"),
        "10 MB, middle": (SERVER, large.replace("\n\n## ", "\n\n\n\n## "), -1, "completion"),
        "1 MB line": (SERVER, " ".join(paragraphs * 9)[: 10**6] + " ", None, "completion"),
    }
    with ExitStack() as stack:
        typists = {}
        for name, (command, text, line, method) in cases.items():
            client = stack.enter_context(Client(command, env))
            client.start({"learn": learn})
            if line:
                middle = text.count("\n", 0, text.index("\n\n\n\n## ", len(text) // 2)) + 2
            typists[name] = Typist(client, text, middle if line else None, method)
            client.wait_until_idle()
        for typist in typists.values():
            typist.wait_until_idle()
        # Turn by turn, so that a busy moment on the machine falls on all alike.
        for paragraph in [p for p in paragraphs if 200 < len(p) < 600][:ROUNDS]:
            for name, typist in typists.items():
                typist.type(paragraph + (" " if name == "1 MB line" else "\n\n"))
        means = {name: statistics.mean(typist.times_ms) for name, typist in typists.items()}
        print(f"\nlearn: {learn}")
        for name, typist in typists.items():
            print(
                f"{name:18} {typist.summary()}  {means[name] / means['idle pygls']:.2f}x idle"
                f" ({typist.percentile(50) / typists['idle pygls'].percentile(50):.2f}x at p50)"
                f"  {means[name] / means['10 KB']:.2f}x 10 KB  {resident_mb(typist.client):.0f} MB"
            )


def enter_in_long_constructs(paragraphs: list[str], env: dict[str, str]) -> None:
    """Time Enter at a line's end, with the list that follows, inside 1 MB constructs."""
    lines = [
        paragraph[:60] for paragraph in paragraphs if paragraph[:60].replace(" ", "").isalpha()
    ]
    shapes = {
        "table": ("| a | b |\n|-|-|\n", "| {} | cell |\n"),
        "quote": ("", "> {}\n"),
        "paragraph": ("", "{}\n"),
        "outline": ("- Top\n", "  - {}\n"),
        "fence": ("```\n", "{}\n"),
    }
    print("\nEnter in 1 MB")
    for name, (opening, shape) in shapes.items():
        text = opening + "".join(map(shape.format, islice(cycle(lines), 16_000)))
        with Client(SERVER, env) as client:
            client.start(general={"positionEncodings": ["utf-32"]})
            typist = Typist(client, text)
            typist.wait_until_idle()
            for line in range(500, 16_000, 777):
                end = {"line": line, "character": 999}
                began = time.perf_counter()
                client.insert("\n", line, 999)
                client.items(line + 1, 0)
                typist.times_ms.append(1000 * (time.perf_counter() - began))
                span = {"start": end, "end": {"line": line + 1, "character": 0}}
                client.change({"range": span, "text": ""})
                typist.wait_until_idle()
            print(f"{name:18} {typist.summary()}")


def corrections(paragraphs: list[str], env: dict[str, str]) -> None:
    """Time the last key of each long word, typed with two letters swapped."""
    words = list(dict.fromkeys(re.findall(r"\b[a-z]{7,}\b", " ".join(paragraphs))))[:300]
    times = {}
    for name, command in (("idle pygls", IDLE_SERVER), ("correcting", SERVER)):
        with Client(command, env) as client:
            client.start()
            typist, times[name] = Typist(client), []
            for word in words:
                typist.type(f"{word[:2]}{word[3]}{word[2]}{word[4:]}")
                times[name].append(typist.times_ms[-1])
                typist.type(" and the rest of it is so.\n\n")
    idle, ours = (np.percentile(times[name], [50, 99]) for name in times)
    print(f"\ncorrection  p50 {ours[0]:.2f}  p99 {ours[1]:.2f} ms  {ours[0] / idle[0]:.1f}x idle")


def main(text: str) -> None:
    with scratch_home() as env:
        starts = [[first_suggestion_s(c, env) for c in (IDLE_SERVER, SERVER)] for _ in range(5)]
        idle, ours = map(statistics.median, zip(*starts, strict=True))
        print(f"first suggestion {ours:.2f} s, idle pygls {idle:.2f} s: {ours / idle:.2f}x")
        paragraphs = paragraphs_of(Path(text), 2_000_000)
        for learn in (False, True):
            compare(paragraphs, learn, env)
        corrections(paragraphs, env)
        enter_in_long_constructs(paragraphs, env)


if __name__ == "__main__":
    main(*sys.argv[1:])
