"""The commonest phrases, read off the builder's counts."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import FIRST_WORD
from foreword.model.vocabulary import Lexicon
from foreword_builder.build import count_ngrams
from foreword_builder.corpus.chunks import Chunk
from foreword_builder.execution.task_runner import TaskRunner
from foreword_builder.ngrams.count import NgramCounts, read_counts
from foreword_builder.ngrams.runs import Shard
from foreword_builder.recipe import Recipe

TOP = 20
LONGEST = 4

# A phrase's length, whether stop words are allowed in it, its count and its words.
Found = tuple[int, bool, int, list[int]]


def top_phrases(
    chunks: Sequence[Chunk], lexicon: Lexicon, stop_words: Container[str], runner: TaskRunner
) -> dict[tuple[int, bool], list[tuple[str, int]]]:
    """By length and by whether stop words are allowed. No phrase spans a mark or a stop word."""
    plain_counts = Recipe((), order=LONGEST, smoothing="stupid-backoff")
    shards, _, _ = count_ngrams(plain_counts, chunks, lexicon, runner)
    is_word = np.arange(len(lexicon.tokens)) >= FIRST_WORD
    is_content = is_word & np.array([token not in stop_words for token in lexicon.tokens])
    task = partial(_top_of_shard, {True: is_word, False: is_content})
    tops = defaultdict(list)
    for found in runner.run("Ranking", task, shards):
        for length, with_stop_words, times, words in found:
            tops[length, with_stop_words].append(
                (" ".join(lexicon.tokens[w] for w in words), times)
            )
    return {key: sorted(top, key=lambda row: (-row[1], row[0]))[:TOP] for key, top in tops.items()}


def _top_of_shard(admitted: dict[bool, NDArray[np.bool_]], shard: Shard) -> list[Found]:
    bigrams, slices = read_counts(shard)
    found = []
    for number, levels in enumerate(slices):
        tree = [bigrams, *levels]
        for with_stop_words, is_admitted in admitted.items():
            context_fits = np.array([True])
            for depth, level in enumerate(tree):
                context_fits = context_fits[level.parents] & is_admitted[level.oldest]
                if depth or not number:
                    fits = np.flatnonzero(context_fits[level.contexts] & is_admitted[level.tokens])
                    found += [
                        (
                            depth + 2,
                            with_stop_words,
                            int(level.adjusted_counts[i]),
                            _words(tree[: depth + 1], i),
                        )
                        for i in _largest(fits, level)
                    ]
    return found


def _largest(ngrams: NDArray[np.intp], level: NgramCounts) -> list[int]:
    times = level.adjusted_counts[ngrams]
    least = np.partition(times, -TOP)[-TOP] if len(times) > TOP else 0
    return [*ngrams[times > least].tolist(), *ngrams[times == least][:TOP].tolist()]


def _words(tree: list[NgramCounts], ngram: int) -> list[int]:
    words = []
    context = tree[-1].contexts[ngram]
    for level in reversed(tree):
        words.append(int(level.oldest[context]))
        context = level.parents[context]
    return [*words, int(tree[-1].tokens[ngram])]
