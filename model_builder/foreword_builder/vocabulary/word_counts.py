"""Merging the chunks' tallies into one list of words, and choosing each word's capitalisation."""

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
from foreword_builder.corpus.chunks import FORCED_CASE, FREE_CASE, WORD_SAMPLE_STEP, Chunk
from foreword_builder.execution.task_runner import TaskRunner

# A second casing is a word of its own if it has this share of mid-sentence uses. Small letters
# need more, because hurried writers drop the capitals of `I` and `English`.
_CAPITALS_SHARE, _SMALL_LETTERS_SHARE = 0.004, 0.06
_BYTES_PER_SPELLING = 1000  # of memory, while a bucket is merged


class Word(NamedTuple):
    """A word of the corpus in one capitalisation, with counts of how it is used."""

    spelling: str
    weight: float  # its occurrences, each weighted by its source
    occurrences: int
    # The rest count particular uses. See the tally's columns in `corpus.chunks`.
    before_period: int
    before_hyphen: int
    in_code: int
    before_inner_period: int


def commonest_first(word: Word) -> tuple[float, str]:
    """Return a sort key that orders words by falling weight, and then by spelling."""
    return -word.weight, word.spelling


def merge_tallies(chunks: Sequence[Chunk], runner: TaskRunner, keep_case: bool) -> Iterator[Word]:
    """Return every word of the corpus, commonest first, in lower case unless `keep_case`.

    The words are divided by hash into buckets that fit in memory, with a task for each.
    """
    sampled = {word for chunk in chunks for word in chunk.sampled_word_hashes}
    spellings = WORD_SAMPLE_STEP * len(sampled)  # an estimate
    buckets = max(ceil(spellings * _BYTES_PER_SPELLING / runner.working_memory), runner.jobs)
    task = partial(merge_bucket, chunks, runner.scratch, keep_case, buckets)
    files = list(runner.run("Listing words", task, range(buckets)))
    return merge(*map(_read_words, files), key=commonest_first)


def merge_bucket(
    chunks: Sequence[Chunk], folder: Path, keep_case: bool, buckets: int, bucket: int
) -> Path:
    """Sum one bucket's tallies over all chunks, and return a file of its words, commonest first."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    # For each spelling: the weight of its FREE_CASE uses, and then the numeric fields of `Word`.
    totals = np.zeros((0, 7))
    for chunk in chunks:
        spellings, tally = chunk.tally(bucket, buckets)
        rows = np.fromiter(map(numbers.__getitem__, spellings), np.int64)
        if len(numbers) > len(totals):
            totals = np.pad(totals, ((0, len(numbers)), (0, 0)))
        occurrences = tally[:, FREE_CASE] + tally[:, FORCED_CASE]
        weights = chunk.weight * np.stack([tally[:, FREE_CASE], occurrences], axis=1)
        totals[rows] += np.column_stack([weights, occurrences, tally[:, FORCED_CASE + 1 :]])
    casings_of = defaultdict(list)
    for spelling in numbers:
        casings_of[lower(spelling)].append(spelling)
    words = []
    for lowercase, casings in casings_of.items():
        if len(casings) == 1:  # as most are
            _, weight, *counts = totals[numbers[casings[0]]].tolist()
            words.append(Word(casings[0] if keep_case else lowercase, weight, *map(int, counts)))
            continue
        uses = {spelling: totals[numbers[spelling]].tolist() for spelling in casings}
        free = {spelling: row[0] for spelling, row in uses.items()}
        groups = _choose_casings(free) if keep_case else {lowercase: casings}
        for kept, members in groups.items():
            _, weight, *counts = map(sum, zip(*(uses[m] for m in members), strict=True))
            words.append(Word(kept, weight, *map(int, counts)))
    path = folder / f"words{bucket}"
    with path.open("w", encoding="utf-8") as file:
        words.sort(key=commonest_first)
        for start in range(0, len(words), 1000):
            print(json.dumps(words[start : start + 1000]), file=file)
    return path


def _choose_casings(free_uses: dict[str, float]) -> dict[str, list[str]]:
    """Map each casing of a word that is kept to the casings that count towards it.

    `free_uses` holds each casing's weight where no capital was forced. For example, `may` and `May`
    are both kept if both are common in mid-sentence, and a stray `MAy` counts towards the commoner.
    """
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
