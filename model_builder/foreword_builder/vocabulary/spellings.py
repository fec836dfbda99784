"""Stage 3: merge the chunks' tallies, and settle how each word is spelled."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import count
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.text.case import lower
from foreword_builder.corpus.chunks import FORCED, FREE, ONE_WORD_IN, Chunk
from foreword_builder.execution.task_runner import TaskRunner

# A second casing is a word of its own if it has this share of mid-sentence uses. Small letters
# need more, because hurried writers drop the capitals of `I` and `English`.
_CAPITALS_SHARE, _SMALL_LETTERS_SHARE = 0.004, 0.06
_BYTES_PER_SPELLING = 1000


class Word(NamedTuple):
    spelling: str
    weight: float
    times: int
    before_period: int
    before_hyphen: int
    in_key: int
    in_mid_sentence: int  # before a period that a small letter, number or comma follows


def commonest_first(word: Word) -> tuple[float, str]:
    return -word.weight, word.spelling


def merge_tallies(chunks: Sequence[Chunk], runner: TaskRunner, keep_case: bool) -> Iterator[Word]:
    """Every word of the corpus, commonest first."""
    spellings = ONE_WORD_IN * len({word for chunk in chunks for word in chunk.picked_words})
    buckets = max(ceil(spellings * _BYTES_PER_SPELLING / runner.working_memory), runner.jobs)
    task = partial(merge_bucket, chunks, runner.scratch, keep_case, buckets)
    files = list(runner.run("Listing words", task, range(buckets)))
    return merge(*map(_read_words, files), key=commonest_first)


def merge_bucket(
    chunks: Sequence[Chunk], folder: Path, keep_case: bool, buckets: int, bucket: int
) -> Path:
    numbers: dict[str, int] = defaultdict(count().__next__)
    totals = np.zeros((0, 7))
    for chunk in chunks:
        spellings, tally = chunk.tally(bucket, buckets)
        rows = np.fromiter(map(numbers.__getitem__, spellings), np.int64)
        if len(numbers) > len(totals):
            totals = np.pad(totals, ((0, len(numbers)), (0, 0)))
        times = tally[:, FREE] + tally[:, FORCED]
        weights = chunk.weight * np.stack([tally[:, FREE], times], axis=1)
        totals[rows] += np.column_stack([weights, times, tally[:, FORCED + 1 :]])
    families = defaultdict(list)
    for spelling in numbers:
        families[lower(spelling)].append(spelling)
    words = []
    for small, family in families.items():
        if len(family) == 1:  # as most are
            _, weight, *counts = totals[numbers[family[0]]].tolist()
            words.append(Word(family[0] if keep_case else small, weight, *map(int, counts)))
            continue
        uses = {spelling: totals[numbers[spelling]].tolist() for spelling in family}
        free = {spelling: row[0] for spelling, row in uses.items()}
        for kept, members in (_settle(free) if keep_case else {small: family}).items():
            _, weight, *counts = map(sum, zip(*(uses[m] for m in members), strict=True))
            words.append(Word(kept, weight, *map(int, counts)))
    path = folder / f"words{bucket}"
    with path.open("w", encoding="utf-8") as file:
        words.sort(key=commonest_first)
        for start in range(0, len(words), 1000):
            print(json.dumps(words[start : start + 1000]), file=file)
    return path


def _settle(free_uses: dict[str, float]) -> dict[str, list[str]]:
    """The spellings to keep, each with those that count towards it."""
    usual = max(free_uses, key=lambda spelling: (free_uses[spelling], spelling))
    total = sum(free_uses.values())
    kept: dict[str, list[str]] = defaultdict(list)
    for spelling, uses in free_uses.items():
        share = _SMALL_LETTERS_SHARE if spelling.islower() else _CAPITALS_SHARE
        kept[spelling if uses > share * total else usual].append(spelling)
    return kept


def _read_words(path: Path) -> Iterator[Word]:
    with path.open(encoding="utf-8") as file:
        for line in file:
            yield from map(Word._make, json.loads(line))
