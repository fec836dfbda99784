"""The whole build, from a recipe to a model file.

The steps run in this order, and pass their results to each other in scratch files:

1. Read the corpus and tokenise it in chunks (`corpus.chunks`).
2. Choose the vocabulary and proofread it (`vocabulary`).
3. Sort each chunk's n-grams, and divide them into shards (`ngrams.runs`).
4. Count each shard's n-grams (`ngrams.count`).
5. Smooth the counts, and score each n-gram for pruning (`ngrams.estimate`, `ngrams.prune`).
6. Prune and pack each shard, and join the shards into one file (`ngrams.write`).
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreword.errors import ForewordError
from foreword.model.vocabulary import Lexicon
from foreword_builder.corpus.chunks import Chunk, tokenise_corpus, words_by_source
from foreword_builder.corpus.dictionary import Dictionary, read_word_list
from foreword_builder.execution.task_runner import TaskRunner
from foreword_builder.ngrams.count import CountSums, ShardCounter
from foreword_builder.ngrams.estimate import fit_smoother
from foreword_builder.ngrams.prune import SCORE_BINS, Pruner, threshold_to_fit
from foreword_builder.ngrams.runs import Shard, delete_runs, sort_chunks
from foreword_builder.ngrams.topics import topic_sections
from foreword_builder.ngrams.write import fixed_size, join_shards, pack_shard, word_sections
from foreword_builder.recipe import Recipe
from foreword_builder.vocabulary.lexicon import (
    choose_words,
    default_blocklist,
    is_english_corpus,
    make_lexicon,
    read_lowercase_words,
)
from foreword_builder.vocabulary.proofreading import proofread, replace_rare_names
from foreword_builder.vocabulary.spelling_variants import pair_spellings, with_both_spellings
from foreword_builder.vocabulary.word_counts import merge_tallies


def build(recipe: Recipe, output: Path, runner: TaskRunner) -> None:
    """Build the model that `recipe` describes, and write it to `output`."""
    blocklist = read_lowercase_words(recipe.blocklist, runner.warn) if recipe.blocklist else None
    chunks = tokenise_corpus(recipe, runner)
    lexicon = learn_lexicon(recipe, chunks, blocklist, runner)
    shards, unigrams, counts_of_counts = count_ngrams(recipe, chunks, lexicon, runner)
    frequencies = unigrams.raw_weights / unigrams.raw_weights.sum()
    lexicon = replace(lexicon, frequencies=frequencies.astype(np.float32))
    smoother = fit_smoother(recipe, unigrams, counts_of_counts)
    pruner = Pruner(smoother, recipe.min_count)
    facts = _facts(recipe, chunks, lexicon)
    unsharded = word_sections(lexicon, smoother.unigrams) | topic_sections(recipe, chunks, lexicon)
    least_size = fixed_size(unsharded, facts)
    if 0 < recipe.max_size < least_size:
        raise ForewordError(
            f"The vocabulary alone takes {least_size:,} bytes. "
            "Raise --max-size, or lower --vocabulary or --coverage."
        )
    bytes_by_score = sum(runner.run("Smoothing", pruner.score_shard, shards), np.zeros(SCORE_BINS))
    threshold = (
        threshold_to_fit(bytes_by_score, recipe.max_size - least_size) if recipe.max_size else 1
    )
    list(runner.run("Pruning", partial(pack_shard, pruner, recipe.order, threshold), shards))
    join_shards(shards, unsharded, facts, output)


def learn_lexicon(
    recipe: Recipe, chunks: Sequence[Chunk], blocklist: Sequence[str] | None, runner: TaskRunner
) -> Lexicon:
    """Choose the model's words, drop the misspelled ones, and pair American and British forms.

    If `blocklist` is None, the default for the corpus's language is used.
    """
    total_weight = sum(chunk.words * chunk.weight for chunk in chunks)
    commonest_first = merge_tallies(chunks, runner, keep_case=True)
    words = choose_words(commonest_first, total_weight, recipe)
    if blocklist is None:
        blocklist = default_blocklist(words, total_weight, runner.warn)
    variants = []
    # With no dictionary named, only English has one: the bundled model's vocabulary.
    if recipe.word_lists or is_english_corpus(words, total_weight):
        dictionary = Dictionary(recipe.word_lists, runner.warn)
        left_out = (word for word in commonest_first if word.occurrences >= recipe.min_count)
        words = replace_rare_names(words, left_out, dictionary)
        words = proofread(words, dictionary, chunks, runner)
    if recipe.american and recipe.british:
        american = read_word_list(recipe.american, runner.warn)
        british = read_word_list(recipe.british, runner.warn)
        variants = pair_spellings(american, british, {word.spelling for word in words})
        words = with_both_spellings(words, variants)
    return make_lexicon(words, total_weight, blocklist, variants)


def count_ngrams(
    recipe: Recipe, chunks: Sequence[Chunk], lexicon: Lexicon, runner: TaskRunner
) -> tuple[list[Shard], CountSums, NDArray[np.int64]]:
    """Count the n-grams of every order, and leave the counts on disk for `read_counts`.

    Return the shards, the unigram counts, and the counts of counts for each order from 2 up.
    """
    shards = sort_chunks(chunks, lexicon, recipe.order, runner)
    repeats = recipe.repeats if recipe.smoothing == "kneser-ney" else 1
    counter = ShardCounter(chunks, len(lexicon.tokens), recipe.order, repeats)
    unigrams: Any = 0
    counts_of_counts: Any = 0
    for shard_unigrams, shard_counts_of_counts in runner.run(
        "Counting", counter.count_shard, shards
    ):
        unigrams = unigrams + np.array(shard_unigrams)
        counts_of_counts = counts_of_counts + shard_counts_of_counts
    delete_runs(chunks)
    return shards, CountSums(*unigrams), counts_of_counts


def _facts(recipe: Recipe, chunks: Sequence[Chunk], lexicon: Lexicon) -> dict[str, Any]:
    """Return the metadata that the model file stores as JSON."""
    sources = zip(recipe.sources, words_by_source(recipe, chunks), strict=True)
    return {
        "order": recipe.order,
        "smoothing": recipe.smoothing,
        "extra_discount": float(recipe.extra_discount),
        "repeats": float(recipe.repeats),
        "licence": str(recipe.licence),
        "abbreviations": sorted(lexicon.abbreviations),
        "blocklist": lexicon.blocklist,
        "variants": lexicon.variants,
        "sources": [
            {
                "name": source.name,
                "words": words,
                "weight": float(source.weight),
                "credit": str(source.credit),
                "licence": str(source.licence),
            }
            for source, words in sources
        ],
    }
