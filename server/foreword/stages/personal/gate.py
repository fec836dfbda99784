"""The gating network, which sets the weight of each expert in the personal stage's mixture.

A small network, fitted by benchmarks/fit_gate.py, maps features of the context to a logit for each
expert. An online bias is added to each logit, and follows how well that expert has been predicting
this writer. The biases are kept in memory only.
"""

import json
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.stages.personal.experts import EXPERTS, FEATURES

GATE_FILE = Path(__file__).with_name("gate.json")
_LEARNING_RATE = 0.03
_LARGEST_BIAS = 3.0  # in nats, so that an expert can always win its way back


class MixtureWeights(NamedTuple):
    """Each expert's share of one prediction, and what the shares were computed from."""

    features: Mapping[str, float]
    active: Container[str]  # the experts that predicted anything; the others' share is 0
    shares: dict[str, float]


class Gate:
    """Weighs the experts with one hidden layer and a softmax."""

    def __init__(self, file: Path = GATE_FILE) -> None:
        stored = json.loads(file.read_text())
        for part, names in (("features", FEATURES), ("experts", EXPERTS)):
            if unmatched := sorted(stored[part].keys() ^ set(names)):
                raise ValueError(f"{file.name} was fitted for other {part}: {unmatched}")
        self._hidden = np.array([stored["features"][name] for name in FEATURES])
        self._hidden_bias = np.array(stored["hidden_bias"])
        self._output = np.array([stored["experts"][name]["weights"] for name in EXPERTS]).T
        self._output_bias = np.array([stored["experts"][name]["bias"] for name in EXPERTS])
        self._online_biases = np.zeros(len(EXPERTS))

    def weigh(self, features: Mapping[str, float], active: Container[str]) -> MixtureWeights:
        """Share out one prediction among the active experts."""
        inputs = [features[name] for name in FEATURES]
        hidden = np.tanh(np.dot(inputs, self._hidden) + self._hidden_bias)
        odds = np.exp(hidden @ self._output + self._output_bias + self._online_biases)
        odds *= [name in active for name in EXPERTS]
        shares = (odds / odds.sum()).tolist()
        return MixtureWeights(features, active, dict(zip(EXPERTS, shares, strict=True)))

    def learn(self, weights: MixtureWeights, given: Mapping[str, float], token: int) -> None:
        """Take a gradient step on the log-likelihood of the token that was really written.

        `given` is the probability that each expert gave to that token.
        """
        shares = np.array([weights.shares[name] for name in EXPERTS])
        credit = shares * [given[name] for name in EXPERTS]
        if total := credit.sum():
            self._online_biases += _LEARNING_RATE * (credit / total - shares)
            self._online_biases.clip(-_LARGEST_BIAS, _LARGEST_BIAS, out=self._online_biases)
