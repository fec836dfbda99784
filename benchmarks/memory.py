"""Measure resident memory over a long stretch of writing, beside a pygls server that does nothing.

    python -m benchmarks.memory TEXT

TEXT is prose with a paragraph a line. Each document gets 10,000 keys, and is then closed.
"""

import sys
from pathlib import Path

from benchmarks.measure import IDLE_SERVER, SERVER, Typist, paragraphs_of, resident_mb, scratch_home
from tests.support.client import Client

KEYS, DOCUMENTS = 10_000, 10


def main(path: str) -> None:
    text = "\n\n".join(paragraphs_of(Path(path), KEYS * DOCUMENTS))
    with scratch_home() as env, Client(IDLE_SERVER) as idle, Client(SERVER, env) as ours:
        for client in (idle, ours):
            client.start()
        for number in range(DOCUMENTS):
            for client in (idle, ours):
                method = "inlineCompletion" if number % 2 and client is ours else "completion"
                Typist(client, method=method).type(text[number * KEYS :][:KEYS])
            print(
                f"{(number + 1) * KEYS:7,} keys: {resident_mb(ours):.1f} MB, "
                f"idle pygls {resident_mb(idle):.1f} MB"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
