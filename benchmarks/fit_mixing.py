"""Derive how far the neural stage favours words that the earlier stages expect too.

    python -m benchmarks.fit_mixing MODEL SIZE SET...

The sets come from `development_sets`, and the model must not have seen them. The network of
that size must be installed.
"""

import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from foreword.engine.engine import Engine
from foreword.model.ids import FIRST_WORD
from foreword.settings import Settings
from foreword.stages.neural import stage
from foreword.text.syntaxes import PLAIN
from foreword_builder.evaluation.evaluate import first_words
from foreword_builder.evaluation.typist import WORD

AGREEMENTS = (0, 0.05, 0.1, 0.15, 0.2)
WORDS = 600  # of each set


def score(engine: Engine, text: str, hits: Counter[float]) -> None:
    """Count, for each candidate, the words that it puts among the first three."""
    document = engine.open("", PLAIN)
    for word in WORD.finditer(text):
        engine.edit(document, document.end, document.end, text[document.size : word.start()])
        with patch.object(stage, "mix", wraps=stage.mix) as mix:
            engine.wait_until_final(lambda: engine.complete(document, document.end))
        tokens = engine._models.pipelines[0].vocabulary.tokens
        for agreement in AGREEMENTS if mix.called else ():
            words = stage.mix(*mix.call_args.args[:3], agreement)[FIRST_WORD:]
            best = {tokens[FIRST_WORD + i].lower() for i in np.argpartition(-words, 3)[:3]}
            hits[agreement] += word[0].lower() in best
    engine.close(document)


def main(model: str, size: str, *sets: str) -> None:
    hits: Counter[float] = Counter()
    settings = Settings(model=model, neural=True, neural_size=size)
    for folder in map(Path, sets):
        files = sorted((folder / "typed").iterdir())
        with Engine(settings, [folder / "past"]) as engine:
            for text in first_words(([file.read_text("utf-8")] for file in files), WORDS):
                score(engine, text, hits)
    print(f"agreement = {max(hits, key=hits.__getitem__)}, from {dict(hits)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
