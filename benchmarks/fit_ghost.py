"""Derive the stages' overconfidences, and the thresholds that ghost text must pass by default.

    python -m benchmarks.fit_ghost MODEL SET... [--neural | --foreign]

The sets come from `development_sets`, and the model must not have seen them. With
`--foreign`, give the set in another language. Each is typed once,
noting the phrases on offer at every key. A fluent typist is then simulated under each candidate.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from foreword.engine.parser import RequestParser
from foreword.engine.pipeline import Pipeline
from foreword.learning.scope import LearningScope
from foreword.runtime.background import Host
from foreword.settings import Settings
from foreword.stages import ngram as tables
from foreword.stages.neural import stage as neural
from foreword.stages.personal import stage as personal
from foreword.suggest.ghost import FLUENT, Phrase, Thresholds, calibrated, choose
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine
from foreword.text.syntaxes import PLAIN
from foreword.workspace.workspace import Workspace
from foreword_builder.evaluation.evaluate import first_words
from foreword_builder.evaluation.typist import FluentTally, is_right, type_fluently

# A text, and the phrases on offer before each of its characters.
Recording = tuple[str, list[list[Phrase]]]

LEAST_RECORDED = 0.2
FACTORS = np.geomspace(0.5, 16, 71).round(2).tolist()
CONFIDENCES, GAINS = [0.35, 0.4, 0.45, 0.5, 0.55], [1.25, 1.5, 1.75, 2.0, 2.25, 2.5]
NEAR_THRESHOLD = 0.65  # calibration matters only where it decides what is shown
# The most glances in 100 words, which is half of what finishing every word takes; and the least
# share of ghost texts taken.
LIMITS, NEURAL_LIMITS = (36, 55), (45, 68)


def record(model: Path, settings: Settings, words: int, folder: Path) -> list[Recording]:
    """Type one set's texts, and note the phrases that are on offer before each key."""
    host = Host()
    pipeline, workspace = Pipeline(model, host), Workspace(host)
    pipeline.configure(settings)
    if settings.learn:
        workspace.learn(LearningScope(((folder / "past").resolve(),), ()), [pipeline.vocabulary])
    host.drain()
    parser = RequestParser(Snippets(()), pipeline.vocabulary.in_model)
    files = sorted((folder / "typed").iterdir())
    recordings = []
    for text in first_words(([f.read_text("utf-8").replace("’", "'")] for f in files), words):
        document, offers = workspace.open("", PLAIN), []
        for key in text:
            phrases = []
            request = parser.parse(SplitLine.at(document, document.end), is_invoked=False)
            while request:
                block = workspace.activate(document, request.cursor.block)
                phrases, is_pending = pipeline.phrases(block, request, LEAST_RECORDED)
                if not is_pending:
                    break
                host.run_next()
            offers.append(phrases)
            workspace.edit(document, document.end, document.end, key)
        workspace.close(document)
        recordings.append((text, offers))
    workspace.stop_learning()
    pipeline.close()
    return recordings


def simulate(
    recordings: list[Recording], factor: float, confidence: float, thresholds: Thresholds
) -> tuple[dict[str, float], list[tuple[float, bool]]]:
    """Simulate a fluent typist, with the overconfidence multiplied by `factor`.

    Returns the typist's figures, and each ghost text's probability and whether it was right.
    """
    outcomes = []

    def ghost_at(text: str, offers: list[list[Phrase]], at: int, left_over: str) -> str:
        if left_over:
            return left_over
        chances = {phrase: calibrated(chance, factor) for phrase, chance in offers[at]}
        if shown := choose((Phrase(*p) for p in chances.items() if p[1] >= confidence), thresholds):
            outcomes.append((chances[shown], is_right(shown, text, at)))
        return shown

    tallies = [type_fluently(text, partial(ghost_at, text, offers)) for text, offers in recordings]
    return FluentTally.total(tallies).figures(), outcomes


def calibrating_factor(recordings: list[Recording]) -> float:
    """Find the factor under which ghost texts are right as often as they claim."""

    def error(factor: float) -> float:
        _, outcomes = simulate(recordings, factor, min(CONFIDENCES), FLUENT._replace(least_gain=0))
        return abs(
            np.mean([chance - right for chance, right in outcomes if chance < NEAR_THRESHOLD])
        )

    return min(FACTORS, key=error)


def print_best_thresholds(recordings: list[Recording], factor: float, is_neural: bool) -> None:
    """Print the thresholds that save the most keys within the limits on glances."""
    most_glances, least_taken = NEURAL_LIMITS if is_neural else LIMITS
    results = []
    for confidence, gain in product(CONFIDENCES, [FLUENT.least_gain] if is_neural else GAINS):
        figures, _ = simulate(recordings, factor, confidence, FLUENT._replace(least_gain=gain))
        if figures["glances"] <= most_glances and figures["taken"] >= least_taken:
            results.append((figures["saved"], confidence, gain, figures))
    _, confidence, gain, figures = max(results)
    print(f"confidence = {confidence}, least_gain = {gain}:", end="")
    print(*(f" {name} {value:.1f}" for name, value in figures.items()))


def main(arguments: list[str]) -> None:
    model, *sets = (Path(argument) for argument in arguments if not argument.startswith("--"))
    cases = [(personal, Settings(), 1500), (tables, Settings(learn=False), 800)]
    name = "FOREIGN_OVERCONFIDENCE" if "--foreign" in arguments else "OVERCONFIDENCE"
    if "--foreign" in arguments:
        cases = [(personal, Settings(), 5000)]
    elif "--neural" in arguments:
        cases = [(neural, Settings(neural=True, neural_size="medium"), 400)]
    for stage, settings, words in cases:
        with ProcessPoolExecutor(1 if settings.neural else 2) as pool:
            parts = pool.map(partial(record, model, settings, words), sets)
            recordings = [recording for part in parts for recording in part]
        factor = calibrating_factor(recordings)
        print(f"{stage.__name__}: {name} = {getattr(stage, name) * factor:.2f}")
        if stage is not tables and "--foreign" not in arguments:
            print_best_thresholds(recordings, factor, settings.neural)


if __name__ == "__main__":
    main(sys.argv[1:])
