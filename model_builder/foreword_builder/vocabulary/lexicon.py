"""Stage 4: choose the vocabulary, and learn the language's facts from the corpus."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from foreword.errors import ForewordError
from foreword.model.vocabulary import Lexicon, Variant
from foreword.text.case import fold, lower
from foreword.text.english import is_english
from foreword.text.tokens import SPECIAL_TOKENS
from foreword_builder.corpus.dictionary import read_word_list
from foreword_builder.corpus.sources import Warn
from foreword_builder.recipe import LARGEST_VOCABULARY, Recipe
from foreword_builder.vocabulary.spellings import Word

_ENGLISH_BLOCKLIST = Path(__file__).with_name("english-blocklist.txt")
_USUAL_VOCABULARY = 100_000
_FILE_BYTES_PER_WORD = 100  # leaves about four fifths of a small file to the n-grams


def choose_words(words: Iterable[Word], total_weight: float, recipe: Recipe) -> list[Word]:
    """The first of `words`, which come commonest first, that the recipe has room for."""
    limit = recipe.vocabulary or (LARGEST_VOCABULARY if recipe.coverage else _USUAL_VOCABULARY)
    if recipe.max_size and not (recipe.vocabulary or recipe.coverage):
        limit = min(limit, max(recipe.max_size // _FILE_BYTES_PER_WORD, 1))
    chosen = []
    covered = 0.0
    # A word that only ever stands in the likes of `Grobnitz-1987` may be part of a password.
    usable = (w for w in words if w.times >= recipe.min_count and w.times > w.in_key)
    for word in islice(usable, limit):
        chosen.append(word)
        covered += word.weight
        if recipe.coverage and covered >= recipe.coverage * total_weight:
            break
    if not chosen:
        raise ForewordError(f"No word occurs {recipe.min_count} times. Lower --min-count.")
    return chosen


def make_lexicon(
    words: Sequence[Word],
    total_weight: float,
    blocklist: Sequence[str],
    variants: Sequence[Variant] = (),
) -> Lexicon:
    ordered = sorted(words, key=lambda word: (fold(word.spelling), word.spelling))
    frequencies = [word.weight / total_weight for word in ordered]
    fragments = list(map(_is_fragment, ordered, frequencies))
    return Lexicon(
        tokens=[*SPECIAL_TOKENS, *(word.spelling for word in ordered)],
        frequencies=np.array([0] * len(SPECIAL_TOKENS) + frequencies, np.float32),
        fragments=np.array([False] * len(SPECIAL_TOKENS) + fragments),
        abbreviations=frozenset(word.spelling for word in words if _is_abbreviation(word)),
        blocklist=tuple(blocklist),
        variants=tuple(variants),
    )


def read_lowered(path: Path, warn: Warn) -> list[str]:
    return sorted(set(map(lower, read_word_list(path, warn))))


def default_blocklist(words: Sequence[Word], total_weight: float, warn: Warn) -> list[str]:
    """The English list, unless the corpus is in a language where its words may be innocent."""
    return read_lowered(_ENGLISH_BLOCKLIST, warn) if is_english_corpus(words, total_weight) else []


def is_english_corpus(words: Sequence[Word], total_weight: float) -> bool:
    weights: defaultdict[str, float] = defaultdict(float)
    for word in words:
        weights[word.spelling.lower()] += word.weight
    return is_english(lambda word: weights[word] / total_weight)


def _is_abbreviation(word: Word) -> bool:
    """Short, and mostly followed by a period that does not end the paragraph."""
    if len(word.spelling) == 1:
        return word.before_period > 0.15 * word.times and word.times >= 5
    if word.times < 5 or len(word.spelling) > 6:
        return False
    # A period that ends a sentence is not followed by a small letter, a number or a comma.
    if word.in_mid_sentence >= max(0.1 * word.times, 0.5 * word.before_period, 5):
        return True
    return len(word.spelling) <= 5 and word.before_period > 0.5 * word.times


def _is_fragment(word: Word, frequency: float) -> bool:
    if len(word.spelling) == 1:
        return frequency < 5e-4
    return word.times >= 10 and word.before_hyphen > 0.7 * word.times
