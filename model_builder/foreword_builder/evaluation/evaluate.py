"""Evaluating a model by typing text into the engine, as a writer would."""

import multiprocessing
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import NDArray
from tqdm import tqdm

from foreword.engine.engine import Engine
from foreword.errors import ForewordError
from foreword.neural import store
from foreword.settings import Settings
from foreword.text.markers import as_markdown
from foreword.text.syntaxes import PLAIN
from foreword_builder.corpus.read import prose_of, until_failure, usable_texts
from foreword_builder.corpus.sources import Warn, files_of, syntax_of
from foreword_builder.evaluation.typist import WORD, FluentTally, type_fluently, type_word
from foreword_builder.recipe import source_at

Metrics = dict[str, Any]

DEFAULT_WORDS = 20_000
_RESAMPLES = 1000
_BOOTSTRAP_BLOCK = 50  # words resampled together, since neighbours are not independent
_ROW_TITLES = {
    "top1": "Top-1 accuracy, %",
    "top3": "Top-3 accuracy, %",
    "savings": "Keystroke savings, %",
    "saved": "Ghost text: keys saved, %",
    "glances": "Ghost text: glances in 100 words",
    "taken": "Ghost text: taken, %",
    "perplexity": "Perplexity",
    "unknown": "Unknown words, %",
    "milliseconds": "Time a prediction, ms",
    "memory_mb": "Memory, MB",
    "file_mb": "File, MB",
    "words": "Words typed",
}


class _WordOutcome(NamedTuple):
    """The result of typing one word, in fields that can be summed over words."""

    words: int
    top1: bool
    top3: bool
    keys_saved: int
    keys: int  # to type it and its space unaided
    unknown: bool
    scored: bool  # whether it had a probability, and so counts towards perplexity
    surprisal: float  # nats
    predictions: int
    seconds: float


def read_documents(paths: Sequence[Path], warn: Warn) -> Iterator[Iterable[str]]:
    """Yield each file's text in segments. A file with markup gives only its prose."""
    for source in map(source_at, paths):
        for path, text in usable_texts(source, files_of(source, warn), warn):
            if syntax_of(path) is PLAIN:
                yield text
            else:
                yield map(_as_typed, until_failure(prose_of(path, text, False), path, warn))


def held_out_documents(path: Path, seed: int) -> Iterator[Iterable[str]]:
    """Return the held-out documents, shuffled so that the first few are a fair sample."""
    text = path.read_text("utf-8")
    documents = text.split("\n\n" if "\n\n" in text.strip() else "\n")
    random.Random(seed).shuffle(documents)
    return ([_as_typed(document)] for document in documents)


def first_words(documents: Iterable[Iterable[str]], limit: int) -> list[str]:
    """Return the documents' texts, cut off after `limit` words in all."""
    texts: list[str] = []
    for segments in documents:
        text = ""
        for segment in segments:
            ends = [word.end() for word in WORD.finditer(segment)][:limit]
            limit -= len(ends)
            text += segment if limit else segment[: ends[-1]]
            if not limit:
                return [*texts, text]
        texts.append(text)
    if not any(map(WORD.search, texts)):
        raise ForewordError("There are no words to evaluate on. Give more text.")
    return texts


def evaluate(texts: list[str], settings: Settings) -> Metrics:
    """Type the texts with these settings, and return the metrics.

    This runs in a process of its own, so that the memory measured is this model's alone.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(_evaluate, texts, settings).result()


def as_table(columns: Sequence[Metrics]) -> str:
    """Format the results of `evaluate` as a table, with a column for each."""
    rows = [
        ["", *(column["model"] for column in columns)],
        ["Learning", *("on" if column["learning"] else "off" for column in columns)],
    ]
    for key, title in _ROW_TITLES.items():
        rows.append([title, *(_cell(column[key]) for column in columns)])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([*lines, "", "Brackets hold 95% confidence intervals."])


def _cell(figure: Any) -> str:
    if figure is None:
        return "-"
    if not isinstance(figure, dict):
        return f"{figure:,}"
    style = ".2f" if figure["value"] < 5 else ".1f"
    interval = " to ".join(format(bound, style) for bound in figure["interval"] or ())
    return format(figure["value"], style) + (f" [{interval}]" if interval else "")


def _as_typed(prose: str) -> str:
    """Replace the internal markers in extracted prose by text that a writer could type."""
    return as_markdown(prose, opaque="`0`")


def _evaluate(texts: list[str], settings: Settings) -> Metrics:
    if settings.neural:
        store.checked_folder(settings.neural_size)
    with Engine(settings) as engine:
        engine.host.drain()
        typed = (outcome for text in texts for outcome in _type_with_list(engine, text))
        total = sum(len(WORD.findall(text)) for text in texts)
        outcomes = list(tqdm(typed, "Typing", total, leave=False, unit="word", disable=None))
        tallies = [_type_with_ghost_text(engine, text) for text in texts]
        fluent = FluentTally.total(tallies).figures()
        processes = [psutil.Process(), *psutil.Process().children()]
        return {
            "model": engine.model_paths[0].name,
            "learning": settings.learn,
            "neural": settings.neural,
            **_summarise(outcomes),
            **{
                name: {"value": round(value, 3), "interval": None} for name, value in fluent.items()
            },
            "memory_mb": round(sum(process.memory_info().rss for process in processes) / 1e6),
            "file_mb": round(engine.model_paths[0].stat().st_size / 1e6, 2),
            "words": len(outcomes),
        }


def _type_with_list(engine: Engine, text: str) -> Iterator[_WordOutcome]:
    """Type a text into a new document, and yield the outcome for each word."""
    document = engine.open("", PLAIN)

    def type_up_to(at: int) -> None:
        engine.edit(document, document.end, document.end, text[document.size : at])

    def suggestions_at(at: int) -> list[str]:
        type_up_to(at)
        prefix, found, _ = engine.wait_until_final(lambda: engine.complete(document, document.end))
        return [s.text[len(prefix) :] if s.text.startswith(prefix) else "" for s in found]

    for word in WORD.finditer(text):
        began = time.perf_counter()
        suggestions_at(word.start())
        first_seconds = time.perf_counter() - began
        probability = engine.probability(document, document.end, word[0])
        typed = type_word(text, word, suggestions_at)
        yield _WordOutcome(
            words=1,
            top1=typed.first_rank == 0,
            top3=typed.first_rank is not None,
            keys_saved=typed.keys_saved,
            keys=typed.keys,
            unknown=not engine.knows(word[0]),
            scored=bool(probability),
            surprisal=-log(probability) if probability else 0.0,
            predictions=len(typed.seconds),
            seconds=first_seconds + sum(typed.seconds[1:]),  # the first list was asked for above
        )
    engine.close(document)


def _type_with_ghost_text(engine: Engine, text: str) -> FluentTally:
    document = engine.open("", PLAIN)

    def ghost_at(at: int, left_over: str) -> str:
        engine.edit(document, document.end, document.end, text[document.size : at])
        return engine.wait_until_final(lambda: engine.ghost(document, document.end)).text

    tally = type_fluently(text, ghost_at)
    engine.close(document)
    return tally


def _summarise(outcomes: list[_WordOutcome]) -> Metrics:
    """Return each metric, with a bootstrap interval if there is enough text for one."""
    blocks = np.add.reduceat(np.array(outcomes, float), range(0, len(outcomes), _BOOTSTRAP_BLOCK))
    size = len(blocks)
    draws = np.random.default_rng(0).multinomial(size, [1 / size] * size, _RESAMPLES)
    # The first row of sums is for the text itself, and the others are for the resamples.
    sums = _WordOutcome(*(np.vstack([np.ones(size), draws]) @ blocks).T)
    with np.errstate(invalid="ignore"):
        figures: dict[str, Any] = {
            "top1": 100 * sums.top1 / sums.words,
            "top3": 100 * sums.top3 / sums.words,
            "savings": 100 * sums.keys_saved / sums.keys,
            "perplexity": np.exp(sums.surprisal / sums.scored),
            "unknown": 100 * sums.unknown / sums.words,
            "milliseconds": 1000 * sums.seconds / sums.predictions,
        }
    return {name: _estimate(values, with_interval=size > 4) for name, values in figures.items()}


def _estimate(values: NDArray[np.float64], with_interval: bool) -> dict[str, Any] | None:
    """Return the first value and the 95% interval of them all, or None if it is undefined."""
    if np.isnan(values[0]):
        return None
    interval = np.nanpercentile(values, [2.5, 97.5]).round(3).tolist() if with_interval else None
    return {"value": round(float(values[0]), 3), "interval": interval}
