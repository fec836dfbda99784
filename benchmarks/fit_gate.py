"""Fit the network that weighs the personal stage's experts, and write its gate.json.

    python -m benchmarks.fit_gate MODEL SET...

The sets come from `development_sets`, and the model must not have seen them.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.engine import Engine
from foreword.personal.gate import GATE_FILE
from foreword.settings import Settings
from foreword.text.document import Position
from foreword.text.syntax import Syntax
from foreword.vocabulary import FIRST_WORD

Array = NDArray[np.float64]

HIDDEN, STEPS, BATCH, STEP_SIZE, DECAY = 32, 6000, 512, 0.01, 3e-5
MARK_WEIGHT = 0.4  # marks matter to ghost text's confidence, but are never suggested
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


def examples(model: str, files: list[Path], folders: list[Path]) -> list[list[Array]]:
    """For each token typed: the features, who had an opinion, what each gave it, and a weight."""
    rows = []
    with Engine(Settings(model=model), folders) as engine:
        engine.host.settle()
        mixer = engine.predictor.mixer

        def record(context) -> None:
            for (experts, features, _), token in mixer.forecasts.settled_by(context):
                opinions = [expert.total > 0 for expert in experts]
                given = [expert.probability(token) for expert in experts]
                weight = 1 if token >= FIRST_WORD else MARK_WEIGHT
                rows.append([np.array(part, float) for part in (features, opinions, given, weight)])

        mixer.observe = record
        for file in files:
            text, typed = file.read_text("utf-8"), 0
            document = engine.open("", Syntax.PLAIN)
            for word in WORD.finditer(text):
                engine.edit(document, document.end, document.end, text[typed : word.start()])
                engine.complete(document, document.end)
                typed = word.end()
                engine.edit(document, document.end, document.end, word[0] + " ")
                line, column = document.end
                if text[typed : typed + 1] in ".,;:!?)":
                    engine.complete(document, document.end)
                engine.edit(document, Position(line, column - 1), document.end, "")
            engine.close(document)
    return rows


def fit(features: Array, opinions: Array, given: Array, weights: Array) -> list[Array]:
    """Maximum likelihood by Adam. A token that no expert allowed for teaches nothing."""
    random = np.random.default_rng(0)
    mean, spread = features.mean(0), features.std(0) + 1e-6
    inputs = (features - mean) / spread
    shapes = [(inputs.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, given.shape[1]), (given.shape[1],)]
    layers = [random.normal(0, 0.1, shape) for shape in shapes]
    momenta, energies = ([np.zeros(shape) for shape in shapes] for _ in range(2))
    possible = np.flatnonzero(given.sum(1))
    for step in range(STEPS):
        rows = random.choice(possible, BATCH)
        hidden = np.tanh(inputs[rows] @ layers[0] + layers[1])
        odds = np.exp(hidden @ layers[2] + layers[3]) * opinions[rows]
        credit = odds * given[rows]
        error = odds / odds.sum(1, keepdims=True) - credit / credit.sum(1, keepdims=True)
        error *= weights[rows, None] / BATCH
        inner = error @ layers[2].T * (1 - hidden**2)
        slopes = [inputs[rows].T @ inner, inner.sum(0), hidden.T @ error, error.sum(0)]
        for layer, slope, momentum, energy in zip(layers, slopes, momenta, energies, strict=True):
            slope += DECAY * layer
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope**2 - energy)
            layer -= STEP_SIZE * (1 - step / STEPS) * momentum / (np.sqrt(energy) + 1e-8)
    return [layers[0] / spread[:, None], layers[1] - mean / spread @ layers[0], *layers[2:]]


def main(model: str, *sets: str) -> None:
    rows = []
    for folder in map(Path, sets):
        files = sorted((folder / "typed").iterdir())
        rows += examples(model, files, [folder / "past"]) + examples(model, files[::3], [])
    layers = fit(*map(np.array, zip(*rows, strict=True)))
    GATE_FILE.write_text(json.dumps([layer.round(4).tolist() for layer in layers]) + "\n")
    print(f"Fitted on {len(rows):,} tokens")


if __name__ == "__main__":
    main(*sys.argv[1:])
