"""Measure what 4-bit weights and a shorter window cost a network, in next tokens guessed first.

    python -m benchmarks.precision FOLDER TEXT...

FOLDER holds the network's weights. A thousand tokens of each TEXT are read.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from benchmarks.measure import paragraphs_of
from foreword.neural import store
from foreword.neural.install.installer import prepare
from foreword.neural.network import SINKS, WINDOW, Network

TOKENS, STRIDE = 1000, 64


def hits(network: Network, tokens: list[int], window: int) -> list[bool]:
    found, start = [], SINKS  # of the tokens that follow the sinks
    network.predict([tokens[:SINKS]])
    for first in range(SINKS + 1, len(tokens), STRIDE):
        if first + STRIDE - start > window:
            assert network.slide(tokens[:SINKS] + tokens[start : start + window // 4])
            start += window // 4
        ends = range(first, min(first + STRIDE, len(tokens)))[::-1]  # the cache keeps the first
        guesses = network.predict([tokens[:SINKS] + tokens[start:end] for end in ends])
        found += [guess.argmax() == tokens[end] for end, guess in zip(ends, guesses, strict=True)]
    return found


def main(source: Path, *paths: Path) -> None:
    tokenizer = Tokenizer.from_file(str(source / store.TOKENIZER)).compile()
    texts = ["\n\n".join(paragraphs_of(path, 7000)) for path in paths]
    encoded = [list(tokenizer.encode(t, add_special_tokens=False).ids)[:TOKENS] for t in texts]
    for bits in (8, 4):
        with tempfile.TemporaryDirectory() as folder:
            prepare(source, Path(folder), bits, lambda message, percent: None)
            network = Network(Path(folder))
            for window in (WINDOW, WINDOW // 2):
                found = [hits(network, [network.start_token, *ids], window) for ids in encoded]
                top1 = 100 * np.concatenate(found).mean()
                print(f"{bits} bits in the widening matrices, window {window}: {top1:.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
