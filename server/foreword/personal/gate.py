"""How much to believe each expert.

A small network, fitted by benchmarks/fit_gate.py, judges the evidence at hand. On top of it, each
expert has a standing that follows how well it has been predicting this writer.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

GATE_FILE = Path(__file__).with_name("gate.json")
LEARNING_RATE = 0.03
_LARGEST_STANDING = 3.0  # in nats, so that an expert can always win its way back

Shares = NDArray[np.float64]


class Gate:
    def __init__(self) -> None:
        layers = json.loads(GATE_FILE.read_text())
        self._hidden, self._hidden_bias, self._output, self._output_bias = map(np.array, layers)
        self._standings = np.zeros(len(self._output_bias))

    def shares(self, features: list[float], has_opinion: list[bool]) -> Shares:
        hidden = np.tanh(np.dot(features, self._hidden) + self._hidden_bias)
        odds: Shares = np.exp(hidden @ self._output + self._output_bias + self._standings)
        odds *= has_opinion
        return odds / odds.sum()

    def learn(self, shares: Shares, probabilities: list[float]) -> None:
        """A gradient step on the log-likelihood of a token that the writer went on to write."""
        credit = shares * probabilities
        if total := credit.sum():
            self._standings += LEARNING_RATE * (credit / total - shares)
            self._standings.clip(-_LARGEST_STANDING, _LARGEST_STANDING, out=self._standings)
