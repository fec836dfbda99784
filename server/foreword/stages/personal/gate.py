"""How much to believe each expert.

A small network, fitted by benchmarks/fit_gate.py, judges the evidence at hand. On top of it, each
expert has a standing that follows how well it has been predicting this writer.
"""

import json
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.stages.personal.experts import EXPERTS, FEATURES

GATE_FILE = Path(__file__).with_name("gate.json")
_LEARNING_RATE = 0.03
_LARGEST_STANDING = 3.0  # in nats, so that an expert can always win its way back


class MixtureWeights(NamedTuple):
    features: Mapping[str, float]
    heard: Container[str]  # the experts that had an opinion; the others' share is 0
    shares: dict[str, float]


class Gate:
    def __init__(self, file: Path = GATE_FILE) -> None:
        stored = json.loads(file.read_text())
        for part, names in (("features", FEATURES), ("experts", EXPERTS)):
            if unmatched := sorted(stored[part].keys() ^ set(names)):
                raise ValueError(f"{file.name} was fitted for other {part}: {unmatched}")
        self._hidden = np.array([stored["features"][name] for name in FEATURES])
        self._hidden_bias = np.array(stored["hidden_bias"])
        self._output = np.array([stored["experts"][name]["weights"] for name in EXPERTS]).T
        self._output_bias = np.array([stored["experts"][name]["bias"] for name in EXPERTS])
        self._standings = np.zeros(len(EXPERTS))

    def weigh(self, features: Mapping[str, float], heard: Container[str]) -> MixtureWeights:
        inputs = [features[name] for name in FEATURES]
        hidden = np.tanh(np.dot(inputs, self._hidden) + self._hidden_bias)
        odds = np.exp(hidden @ self._output + self._output_bias + self._standings)
        odds *= [name in heard for name in EXPERTS]
        shares = (odds / odds.sum()).tolist()
        return MixtureWeights(features, heard, dict(zip(EXPERTS, shares, strict=True)))

    def learn(self, weights: MixtureWeights, given: Mapping[str, float], token: int) -> None:
        """A gradient step on the log-likelihood of a token, from what each expert gave it."""
        shares = np.array([weights.shares[name] for name in EXPERTS])
        credit = shares * [given[name] for name in EXPERTS]
        if total := credit.sum():
            self._standings += _LEARNING_RATE * (credit / total - shares)
            self._standings.clip(-_LARGEST_STANDING, _LARGEST_STANDING, out=self._standings)
