"""Measuring a corpus for the report."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword_builder.corpus.chunks import Chunk, tokenise_corpus
from foreword_builder.corpus.dictionary import check_dictionaries, read_word_list
from foreword_builder.corpus.sources import Warn, files_of
from foreword_builder.execution.task_runner import TaskRunner, load_arrays
from foreword_builder.recipe import Recipe, Source, source_at
from foreword_builder.report.advice import advice
from foreword_builder.report.missing_words import missing_from
from foreword_builder.report.phrases import LONGEST, TOP, top_phrases
from foreword_builder.vocabulary.lexicon import (
    is_english_corpus,
    make_lexicon,
    read_lowercase_words,
)
from foreword_builder.vocabulary.word_counts import Word, merge_tallies

CorpusFigures = dict[str, Any]

_ENGLISH_STOP_WORDS = Path(__file__).with_name("english-stop-words.txt")
_MOST_PARTS = 30
_PHRASE_VOCABULARY = 60_000  # a word rarer than these is in no common phrase
_GUESSED_STOP_WORDS = 100
_CLOUD_WORDS = 120
_CURVE_POINTS = 200


def split_into_parts(path: Path, warn: Warn) -> list[Source]:
    """Return a source for each file and subfolder of a folder, or one for it all if too many."""
    whole = source_at(path)
    if not path.is_dir():
        return [whole]
    files = files_of(whole, warn)
    parts = defaultdict(list)
    for file in files:
        parts[file.relative_to(path).parts[0]].append(file)
    if not 0 < len(parts) <= _MOST_PARTS:
        return [replace(whole, files=tuple(files))]
    return [Source(path / name, name, files=tuple(parts[name])) for name in sorted(parts)]


def with_distinct_names(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Rename the sources that share a name, with as much of their paths as tells them apart."""

    def name_of(source: Source) -> str:
        own = source.path.resolve().parts
        namesakes = {s.path.resolve().parts for s in sources if s.name == source.name} - {own}
        length = next(n for n in count(1) if all(other[-n:] != own[-n:] for other in namesakes))
        return "/".join(own[-length:]) if namesakes else source.name

    return tuple(replace(source, name=name_of(source)) for source in sources)


def measure(
    recipe: Recipe, dictionary: Path | None, stop_list: Path | None, runner: TaskRunner
) -> CorpusFigures:
    """Read the corpus, and return the figures that `--json` prints and the page shows."""
    check_dictionaries([dictionary] if dictionary else [])
    stop_words = set(read_lowercase_words(stop_list, runner.warn)) if stop_list else None
    chunks = tokenise_corpus(recipe, runner)
    total = sum(chunk.words for chunk in chunks)
    commonest: list[Word] = []
    all_counts = array("q")

    def batches(words: Iterator[Word]) -> Iterator[list[Word]]:
        """Yield the words in batches, noting the commonest and all counts on the way."""
        while batch := list(islice(words, 5000)):
            commonest.extend(batch[: _PHRASE_VOCABULARY - len(commonest)])
            all_counts.extend(word.occurrences for word in batch)
            yield batch

    commonest_first = merge_tallies(chunks, runner, keep_case=False)
    missing_words = missing_occurrences = 0
    missing_top: list[Word] = []
    look_up = partial(missing_from, dictionary)
    for missing in runner.run("Looking up", look_up, batches(commonest_first)):
        missing_words += len(missing)
        missing_occurrences += sum(word.occurrences for word in missing)
        missing_top += missing[: TOP - len(missing_top)]

    stop_origin = stop_list.name if stop_list else ""
    if stop_words is None:
        stop_words, stop_origin = _default_stop_words(commonest, total, runner.warn)
    content = list(islice((w for w in commonest if w.spelling not in stop_words), _CLOUD_WORDS))
    # Abbreviations serve only to judge capitals, which the report ignores.
    lexicon = replace(make_lexicon(commonest, total, blocklist=()), abbreviations=frozenset())
    # These are keyed by a phrase's length, and by whether it may hold stop words.
    tops = top_phrases(chunks, lexicon, stop_words, runner)
    tops[1, True], tops[1, False] = _rows(commonest[:TOP]), _rows(content[:TOP])
    figures = {
        "sample": recipe.sample,  # the share of the corpus that was read
        "sources": [
            _describe(source, [chunk for chunk in chunks if chunk.source == number])
            for number, source in enumerate(recipe.sources)
        ],
        "words": total,
        **_frequencies(np.array(all_counts)),
        "top": {
            name: {str(length): tops.get((length, allowed), []) for length in range(1, LONGEST + 1)}
            for name, allowed in (("with_stop_words", True), ("without_stop_words", False))
        },
        "stop_words": stop_origin,
        "cloud": _rows(content),
        "dictionary": {
            "name": dictionary.name if dictionary else "the default model's English vocabulary",
            # These two are shares: of the distinct words, and of all their occurrences.
            "missing_distinct": missing_words / len(all_counts),
            "missing_running": missing_occurrences / total,
            "commonest_missing": _rows(missing_top),
        },
    }
    return {**figures, "advice": list(advice(figures, recipe.sources))}


def _rows(words: Sequence[Word]) -> list[tuple[str, int]]:
    return [(word.spelling, word.occurrences) for word in words]


def _default_stop_words(commonest: Sequence[Word], total: int, warn: Warn) -> tuple[set[str], str]:
    """Return the stop words for the corpus's language, and a phrase that names their origin."""
    if is_english_corpus(commonest, total):
        english = read_word_list(_ENGLISH_STOP_WORDS, warn)
        return english, "Foreword's list of English function words"
    guessed = {word.spelling for word in commonest[:_GUESSED_STOP_WORDS]}
    return guessed, f"this text's {len(guessed)} commonest words"


def _describe(source: Source, chunks: Sequence[Chunk]) -> CorpusFigures:
    """Return one source's size and the lengths of its lines."""
    # Each chunk has a histogram: lengths in characters, and how many lines have each.
    parts = [tuple(load_arrays(chunk.file("lines"))) for chunk in chunks]
    lengths, counts = map(np.concatenate, zip(*parts, strict=True))
    lines, words = int(counts.sum()), sum(chunk.words for chunk in chunks)
    by_power_of_two = np.bincount(np.log2(lengths).astype(int), counts)
    return {
        "name": source.name.encode(errors="replace").decode(),
        "bytes": sum(file.stat().st_size for file in files_of(source, lambda _: None)),
        "lines": lines,
        "words": words,
        "characters": int(lengths @ counts),
        "words_a_line": words / lines if lines else None,
        "longest_line": int(lengths.max()) if lines else None,
        "line_lengths": [
            {"from": 2**power, "to": 2 ** (power + 1) - 1, "lines": int(number)}
            for power, number in enumerate(by_power_of_two)
        ],
    }


def _frequencies(counts: NDArray[np.int64]) -> CorpusFigures:
    """Return the figures for Zipf's law and coverage, from word counts in falling order."""
    covered = np.cumsum(counts)
    ranks = np.unique(np.geomspace(1, len(counts), _CURVE_POINTS).round().astype(int)).tolist()
    return {
        "distinct_words": len(counts),
        "words_seen_once": int(np.count_nonzero(counts == 1)),
        "words_to_cover": {
            str(percent): int((100 * covered).searchsorted(percent * covered[-1])) + 1
            for percent in (50, 90, 99)
        },
        "ranks": [
            {
                "rank": r,
                "times": int(counts[r - 1]),
                "coverage": float(covered[r - 1] / covered[-1]),
            }
            for r in ranks
        ],
    }
