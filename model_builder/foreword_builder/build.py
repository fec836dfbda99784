"""The stages, joined: a recipe in, a model file out."""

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
from foreword_builder.ngrams.count import Counter, Tally
from foreword_builder.ngrams.estimate import fit_smoother
from foreword_builder.ngrams.prune import GRADES, Pruner, cut_within
from foreword_builder.ngrams.runs import Shard, delete_runs, sort_chunks
from foreword_builder.ngrams.topics import topic_sections
from foreword_builder.ngrams.write import fixed_size, join_shards, pack_shard, word_sections
from foreword_builder.recipe import Recipe
from foreword_builder.vocabulary.lexicon import (
    choose_words,
    default_blocklist,
    is_english_corpus,
    make_lexicon,
    read_lowered,
)
from foreword_builder.vocabulary.proofreading import proofread, with_rare_words_for_rare_names
from foreword_builder.vocabulary.spelling_variants import pair_spellings, with_both_spellings
from foreword_builder.vocabulary.spellings import merge_tallies


def build(recipe: Recipe, output: Path, runner: TaskRunner) -> None:
    blocklist = read_lowered(recipe.blocklist, runner.warn) if recipe.blocklist else None
    chunks = tokenise_corpus(recipe, runner)
    lexicon = learn_lexicon(recipe, chunks, blocklist, runner)
    shards, unigrams, spectra = count_ngrams(recipe, chunks, lexicon, runner)
    lexicon = replace(
        lexicon, frequencies=(unigrams.masses / unigrams.masses.sum()).astype(np.float32)
    )
    smoother = fit_smoother(recipe, unigrams, spectra)
    pruner = Pruner(smoother, recipe.min_count)
    facts = _facts(recipe, chunks, lexicon)
    whole = word_sections(lexicon, smoother.unigrams) | topic_sections(recipe, chunks, lexicon)
    least = fixed_size(whole, facts)
    if 0 < recipe.max_size < least:
        raise ForewordError(
            f"The vocabulary alone takes {least:,} bytes. "
            "Raise --max-size, or lower --vocabulary or --coverage."
        )
    sizes = sum(runner.run("Smoothing", pruner.grade_shard, shards), np.zeros(GRADES))
    cut = cut_within(sizes, recipe.max_size - least) if recipe.max_size else 1
    list(runner.run("Pruning", partial(pack_shard, pruner, recipe.order, cut), shards))
    join_shards(shards, whole, facts, output)


def learn_lexicon(
    recipe: Recipe, chunks: Sequence[Chunk], blocklist: Sequence[str] | None, runner: TaskRunner
) -> Lexicon:
    total_weight = sum(chunk.words * chunk.weight for chunk in chunks)
    commonest_first = merge_tallies(chunks, runner, keep_case=True)
    words = choose_words(commonest_first, total_weight, recipe)
    if blocklist is None:
        blocklist = default_blocklist(words, total_weight, runner.warn)
    variants = []
    # With no dictionary named, only English has one: the bundled model's vocabulary.
    if recipe.word_lists or is_english_corpus(words, total_weight):
        dictionary = Dictionary(recipe.word_lists, runner.warn)
        left_out = (word for word in commonest_first if word.times >= recipe.min_count)
        words = with_rare_words_for_rare_names(words, left_out, dictionary)
        words = proofread(words, dictionary, chunks, runner)
    if recipe.american and recipe.british:
        lists = [read_word_list(path, runner.warn) for path in (recipe.american, recipe.british)]
        variants = pair_spellings(lists[0], lists[1], {word.spelling for word in words})
        words = with_both_spellings(words, variants)
    return make_lexicon(words, total_weight, blocklist, variants)


def count_ngrams(
    recipe: Recipe, chunks: Sequence[Chunk], lexicon: Lexicon, runner: TaskRunner
) -> tuple[list[Shard], Tally, NDArray[np.int64]]:
    """The shards, with their counts on disk; the unigrams; and the counts of counts."""
    shards = sort_chunks(chunks, lexicon, recipe.order, runner)
    repeats = recipe.repeats if recipe.smoothing == "kneser-ney" else 1
    counter = Counter(chunks, len(lexicon.tokens), recipe.order, repeats)
    unigrams: Any = 0
    spectra: Any = 0
    for shard_unigrams, shard_spectra in runner.run("Counting", counter.count_shard, shards):
        unigrams, spectra = unigrams + np.array(shard_unigrams), spectra + shard_spectra
    delete_runs(chunks)
    return shards, Tally(*unigrams), spectra


def _facts(recipe: Recipe, chunks: Sequence[Chunk], lexicon: Lexicon) -> dict[str, Any]:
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
