"""Finding the commonest phrases in the builder's n-gram counts."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import partial
from typing import NamedTuple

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

TOP = 20  # entries in each list
LONGEST = 4  # words in a phrase


class _CountedPhrase(NamedTuple):
    with_stop_words: bool  # whether it is for the list that allows them
    occurrences: int
    ids: list[int]


def top_phrases(
    chunks: Sequence[Chunk], lexicon: Lexicon, stop_words: Container[str], runner: TaskRunner
) -> dict[tuple[int, bool], list[tuple[str, int]]]:
    """Return the commonest phrases and their counts, keyed by length and `with_stop_words`.

    No phrase contains punctuation, nor a stop word unless `with_stop_words` is true.
    """
    # With this smoothing, the adjusted counts are the raw ones.
    plain_counts = Recipe((), order=LONGEST, smoothing="stupid-backoff")
    shards, _, _ = count_ngrams(plain_counts, chunks, lexicon, runner)
    is_word = np.arange(len(lexicon.tokens)) >= FIRST_WORD
    is_content = is_word & np.array([token not in stop_words for token in lexicon.tokens])
    task = partial(_top_of_shard, {True: is_word, False: is_content})
    tops = defaultdict(list)
    for found in runner.run("Ranking", task, shards):
        for with_stop_words, count, ids in found:
            phrase = " ".join(lexicon.tokens[token] for token in ids)
            tops[len(ids), with_stop_words].append((phrase, count))
    return {key: sorted(top, key=lambda row: (-row[1], row[0]))[:TOP] for key, top in tops.items()}


def _top_of_shard(allowed: dict[bool, NDArray[np.bool_]], shard: Shard) -> list[_CountedPhrase]:
    """Return a shard's commonest phrases of each length, with and without stop words.

    `allowed[with_stop_words]` tells which tokens a phrase may contain.
    """
    bigrams, slices = read_counts(shard)
    found = []
    for number, levels in enumerate(slices):
        tree = [bigrams, *levels]
        for with_stop_words, is_allowed in allowed.items():
            context_fits = np.array([True])
            for depth, level in enumerate(tree):
                context_fits = context_fits[level.parents] & is_allowed[level.oldest]
                if level is bigrams and number > 0:  # the slices share their bigrams
                    continue
                fits = np.flatnonzero(context_fits[level.contexts] & is_allowed[level.tokens])
                for ngram in _commonest(fits, level):
                    count = int(level.adjusted_counts[ngram])
                    ids = _token_ids(tree[: depth + 1], ngram)
                    found.append(_CountedPhrase(with_stop_words, count, ids))
    return found


def _commonest(ngrams: NDArray[np.intp], level: NgramCounts) -> list[int]:
    """Return the `TOP` commonest of some n-grams, and perhaps a few that tie with them."""
    counts = level.adjusted_counts[ngrams]
    least = np.partition(counts, -TOP)[-TOP] if len(counts) > TOP else 0
    return [*ngrams[counts > least].tolist(), *ngrams[counts == least][:TOP].tolist()]


def _token_ids(tree: list[NgramCounts], ngram: int) -> list[int]:
    """Return the tokens of an n-gram in the tree's last level, oldest first."""
    words = []
    context = tree[-1].contexts[ngram]
    for level in reversed(tree):
        words.append(int(level.oldest[context]))
        context = level.parents[context]
    return [*words, int(tree[-1].tokens[ngram])]
