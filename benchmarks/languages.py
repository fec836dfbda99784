"""Score two models together and each alone, on paragraphs that alternate between their languages.

    python -m benchmarks.languages MODEL TEXT OTHER_MODEL OTHER_TEXT

Each TEXT has a paragraph a line, which its model has not seen. "" is the bundled model. The last
line is ghost text under the first model alone, in the language that it does not cover.
"""

import random
import sys
from pathlib import Path

import numpy as np

from benchmarks.measure import paragraphs_of
from foreword.engine.engine import Engine
from foreword.settings import Settings
from foreword.text.syntaxes import PLAIN
from foreword_builder.evaluation.typist import WORD, is_right, type_fluently

PARAGRAPHS = 120  # of each language


def top3(settings: Settings, paragraphs: list[tuple[int, str]]) -> dict[int, float]:
    """Return, by each language's number, the percentage of words that are in the top three."""
    hits: dict[int, list[bool]] = {}
    with Engine(settings) as engine:
        document = engine.open("", PLAIN)
        for language, paragraph in paragraphs:
            typed = 0
            for word in WORD.finditer(paragraph):
                engine.edit(document, document.end, document.end, paragraph[typed : word.start()])
                typed = word.start()
                found = engine.complete(document, document.end).suggestions[:3]
                is_hit = any(is_right(suggestion.text, paragraph, typed) for suggestion in found)
                hits.setdefault(language, []).append(is_hit)
            engine.edit(document, document.end, document.end, f"{paragraph[typed:]}\n\n")
    return {language: 100 * float(np.mean(words)) for language, words in hits.items()}


def uncovered(model: str, paragraphs: list[str]) -> dict[str, float]:
    text = "\n\n".join(paragraphs)
    with Engine(Settings(model=model)) as engine:
        document = engine.open("", PLAIN)

        def ghost_at(at: int, left_over: str) -> str:
            engine.edit(document, document.end, document.end, text[document.size : at])
            return engine.ghost(document, document.end).text

        return type_fluently(text, ghost_at).figures()


def main(*arguments: str) -> None:
    models = arguments[::2]
    texts = [paragraphs_of(Path(path), 10**5)[:PARAGRAPHS] for path in arguments[1::2]]
    numbered = [[(number, text) for text in texts[number]] for number in range(2)]
    alternating = [paragraph for pair in zip(*numbered, strict=True) for paragraph in pair]
    queues = list(map(iter, numbered))
    order = random.Random(0).sample([0, 1] * PARAGRAPHS, 2 * PARAGRAPHS)
    shuffled = [next(queues[number]) for number in order]
    for learn in (False, True):
        alone = [top3(Settings(model=models[n], learn=learn), numbered[n])[n] for n in range(2)]
        print(f"learn {learn!s:5}  each alone   {alone[0]:.1f}  {alone[1]:.1f}")
        for name, paragraphs in (("alternating", alternating), ("at random", shuffled)):
            together = top3(Settings(model=models, learn=learn), paragraphs)
            print(f"learn {learn!s:5}  {name:12} {together[0]:.1f}  {together[1]:.1f}")
    figures = uncovered(models[0], texts[1])
    print("not covered:", *(f"{name} {value:.1f}" for name, value in figures.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
