"""Building small models in tests."""

import json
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
    """Build a model in `folder` and return its path. Each source is text, a path or a Source.

    The tasks run in a thread, which starts faster than a process.
    """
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
    """An opened model file whose n-grams can be looked up by their words."""

    def __init__(self, path):
        self.file = open_model(path)
        self.tokens = self.file.lexicon().tokens
        self.tables = Tables(self.file)

    def score(self, ngram):
        """Return the stored score of an n-gram's last word, as in `score("a b c")`."""
        *history, token = map(self.tokens.index, ngram.split())
        return self.tables.score(history, token)


def random_text(lines, seed=0):
    """Invent text with Zipf's frequencies, in which each word prefers certain successors."""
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


def json_output(*arguments):
    """Run `foreword-model` with `--json`, and return what it prints, parsed."""
    result = run("foreword-model", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def error_message(result):
    """Return the one error message of a command, checking that it failed cleanly."""
    assert result.returncode == 1, result.stderr
    assert "Traceback" not in result.stderr
    (message,) = (line for line in result.stderr.splitlines() if line.startswith("Error: "))
    return message
