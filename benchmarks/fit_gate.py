"""Fit the network that weighs the personal stage's experts, and write its gate.json.

    python -m benchmarks.fit_gate MODEL SET...

The sets come from `development_sets`, and the model must not have seen them.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.engine.parser import RequestParser
from foreword.learning.scope import LearningScope
from foreword.model.ids import FIRST_WORD
from foreword.model.model_file import open_model
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.query import Chain, Query
from foreword.runtime.background import Host
from foreword.stages.id_mapping import IdMapper
from foreword.stages.ngram import NgramStage
from foreword.stages.personal.experts import EXPERTS, FEATURES
from foreword.stages.personal.gate import GATE_FILE, Gate, MixtureWeights
from foreword.stages.personal.stage import PersonalStage
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine
from foreword.text.document import Position
from foreword.text.syntaxes import PLAIN
from foreword.workspace.workspace import Workspace
from foreword_builder.evaluation.typist import WORD

Array = NDArray[np.float64]

HIDDEN, STEPS, BATCH, STEP_SIZE, DECAY = 32, 6000, 512, 0.01, 3e-5
MARK_WEIGHT = 0.4  # marks matter to ghost text's confidence, but are never suggested


class Recorder(Gate):
    """A gate that notes its examples instead of learning from them. It needs no gate.json."""

    def __init__(self) -> None:
        self.rows: list[list[Array]] = []

    def weigh(self, features, active) -> MixtureWeights:
        return MixtureWeights(features, active, {name: float(name == "tables") for name in EXPERTS})

    def learn(self, weights, given, token) -> None:
        row = (
            [weights.features[name] for name in FEATURES],
            [name in weights.active for name in EXPERTS],
            [given[name] for name in EXPERTS],
            1 if token >= FIRST_WORD else MARK_WEIGHT,
        )
        self.rows.append([np.array(part, float) for part in row])


def examples(model: Path, files: list[Path], folders: list[Path]) -> list[list[Array]]:
    """Return a row for each token typed: features, active experts, their probabilities, weight."""
    opened = open_model(model)
    vocabulary, recorder = Vocabulary(opened.lexicon()), Recorder()
    chain = Chain(
        vocabulary,
        (
            NgramStage(opened, vocabulary),
            PersonalStage(vocabulary, IdMapper(vocabulary), recorder),
        ),
    )
    workspace = Workspace(host := Host())
    workspace.learn(LearningScope(tuple(folder.resolve() for folder in folders), ()), [vocabulary])
    host.drain()
    parser = RequestParser(Snippets(()), vocabulary.in_model)

    def predict_at_end(document) -> None:
        if request := parser.parse(SplitLine.at(document, document.end)):
            query = Query(chain, workspace.activate(document, request.cursor.block), request)
            query.train_stages()
            query.predict(query.context)

    for file in files:
        text, typed = file.read_text("utf-8"), 0
        document = workspace.open("", PLAIN)
        for word in WORD.finditer(text):
            workspace.edit(document, document.end, document.end, text[typed : word.start()])
            predict_at_end(document)
            typed = word.end()
            workspace.edit(document, document.end, document.end, word[0] + " ")
            line, column = document.end
            if text[typed : typed + 1] in ".,;:!?)":
                predict_at_end(document)
            workspace.edit(document, Position(line, column - 1), document.end, "")
        workspace.close(document)
    workspace.stop_learning()
    return recorder.rows


def fit(features: Array, active: Array, given: Array, weights: Array) -> list[Array]:
    """Fit the layers by Adam. A token that no expert allowed for teaches nothing."""
    rng = np.random.default_rng(0)
    mean, spread = features.mean(0), features.std(0) + 1e-6
    inputs = (features - mean) / spread
    shapes = [(inputs.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, given.shape[1]), (given.shape[1],)]
    layers = [rng.normal(0, 0.1, shape) for shape in shapes]
    momenta, energies = ([np.zeros(shape) for shape in shapes] for _ in range(2))
    possible = np.flatnonzero((active * given).sum(1))
    for step in range(STEPS):
        rows = rng.choice(possible, BATCH)
        hidden = np.tanh(inputs[rows] @ layers[0] + layers[1])
        odds = np.exp(hidden @ layers[2] + layers[3]) * active[rows]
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


def write_gate(layers: list[Array], file: Path = GATE_FILE) -> None:
    hidden, hidden_bias, output, output_bias = (layer.round(4) for layer in layers)
    experts = zip(EXPERTS, output.T.tolist(), output_bias.tolist(), strict=True)
    named = {
        "features": dict(zip(FEATURES, hidden.tolist(), strict=True)),
        "hidden_bias": hidden_bias.tolist(),
        "experts": {name: {"weights": weights, "bias": bias} for name, weights, bias in experts},
    }
    file.write_text(json.dumps(named).replace('], "', '],\n"') + "\n")


def main(model_name: str, *sets: str) -> None:
    model = Path(model_name)
    rows = []
    for folder in map(Path, sets):
        files = sorted((folder / "typed").iterdir())
        rows += examples(model, files, [folder / "past"]) + examples(model, files[::3], [])
    layers = fit(*map(np.array, zip(*rows, strict=True)))
    write_gate(layers)
    print(f"Fitted on {len(rows):,} tokens")


if __name__ == "__main__":
    main(*sys.argv[1:])
