"""Building small models in tests."""

import random
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from foreword.model.model_file import open_model
from foreword.model.ngrams import Tables
from foreword_builder.build import build
from foreword_builder.execution.task_runner import TaskRunner
from foreword_builder.recipe import Recipe, source_at

FIXTURES = Path(__file__).parents[1] / "fixtures"


def build_from(folder, *sources, working_memory=10**8, **options):
    """Each source is text, a path or a Source. Threads stand in for any other executor."""
    named = []
    for number, source in enumerate(sources):
        if isinstance(source, str):
            (path := folder / f"text{number}.txt").write_text(source, "utf-8")
            source = path
        named.append(source_at(source) if isinstance(source, Path) else source)
    output = folder / "model.fwm"
    with ThreadPoolExecutor(1) as executor, tempfile.TemporaryDirectory() as scratch:
        runner = TaskRunner(executor, Path(scratch), 1, working_memory, quiet=True)
        build(Recipe(tuple(named), **options), output, runner)
    return output


class Model:
    def __init__(self, path):
        self.file = open_model(path)
        self.tokens = self.file.lexicon().tokens
        self.tables = Tables(self.file)

    def score(self, ngram):
        *history, token = map(self.tokens.index, ngram.split())
        return self.tables.score(history, token)


def babble(lines, seed=0):
    """Invented text with Zipf's frequencies, in which each word prefers certain successors."""
    rng = random.Random(seed)
    syllables = [a + b for a in "bdgklmnprst" for b in "aeiou"]
    words = [first + second for first in syllables[:40] for second in syllables[::5]]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    text = []
    for _ in range(lines):
        ranks = rng.choices(range(len(words)), weights, k=rng.randint(1, 14))
        for at in range(1, len(ranks)):
            ranks[at] = (ranks[at] + 7 * ranks[at - 1] * (rng.random() < 0.5)) % len(words)
        text.append(" ".join(words[rank] for rank in ranks) + ".\n")
    return "".join(text)


def run(*command, **options):
    arguments = list(map(str, command))
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", check=False, **options)


def the_message(result):
    """The one message of a command that failed."""
    assert result.returncode == 1, result.stderr
    assert "Traceback" not in result.stderr
    (message,) = (line for line in result.stderr.splitlines() if line.startswith("Error: "))
    return message
