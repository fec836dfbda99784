"""A stand-in for the network and its tokeniser, so that the neural stage is tested offline."""

import os
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from foreword.neural.worker import Predictor

FATAL = "Crash"
PIECES = ["<start>", "other", "Ġother", FATAL, "Ġthe", "Ġzebra", "Ġcrossing"]
SUCCESSORS = {"Ġthe": "Ġzebra", "Ġzebra": "Ġcrossing"}


class FakeTokenizer:
    def id_to_token(self, index):
        return PIECES[index]

    def encode(self, text, add_special_tokens):
        pieces = [word.replace(" ", "Ġ") for word in re.findall(r" ?\w+|\S", text)]
        ids = [PIECES.index(p) if p in PIECES else 1 + p.startswith("Ġ") for p in pieces]
        return SimpleNamespace(ids=ids)


class FakeNetwork:
    """It notes each step's texts in the file that FAKE_NETWORK_LOG names, if there is one."""

    start_token = 0
    size = len(PIECES)

    def read(self, tokens, most):
        return False

    def interrupt(self, is_wanted=True):
        pass

    def slide(self, opening):
        return False

    def predict(self, sequences):
        if log := os.environ.get("FAKE_NETWORK_LOG"):
            with Path(log).open("a") as file:
                print(*(PIECES[tokens[-1]] for tokens in sequences), file=file)
        return [self._after(tokens) for tokens in sequences]

    def _after(self, tokens):
        if PIECES.index(FATAL) in tokens:
            os._exit(1)
        probabilities = np.full(self.size, 1e-6, np.float32)
        probabilities[PIECES.index(SUCCESSORS.get(PIECES[tokens[-1]], "Ġother"))] = 1
        return probabilities / probabilities.sum()


def open_fake_predictor(size):
    return Predictor(FakeNetwork(), FakeTokenizer())
