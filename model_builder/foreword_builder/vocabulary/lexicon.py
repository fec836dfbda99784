"""Choosing the vocabulary, and learning its abbreviations and affixes from the corpus."""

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
from foreword_builder.vocabulary.word_counts import Word

_ENGLISH_BLOCKLIST = Path(__file__).with_name("english-blocklist.txt")
_USUAL_VOCABULARY = 100_000
_FILE_BYTES_PER_WORD = 100  # leaves about four fifths of a small file to the n-grams


def choose_words(words: Iterable[Word], total_weight: float, recipe: Recipe) -> list[Word]:
    """Take words, which come commonest first, until the recipe's size or coverage is reached."""
    limit = recipe.vocabulary or (LARGEST_VOCABULARY if recipe.coverage else _USUAL_VOCABULARY)
    if recipe.max_size and not (recipe.vocabulary or recipe.coverage):
        limit = min(limit, max(recipe.max_size // _FILE_BYTES_PER_WORD, 1))
    chosen = []
    covered = 0.0
    # A word that only ever stands in the likes of `Grobnitz-1987` may be part of a password.
    usable = (w for w in words if w.occurrences >= recipe.min_count and w.occurrences > w.in_code)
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
    """Return the lexicon of these words, sorted alphabetically after the special tokens."""
    ordered = sorted(words, key=lambda word: (fold(word.spelling), word.spelling))
    frequencies = [word.weight / total_weight for word in ordered]
    is_affix = list(map(_is_affix, ordered, frequencies))
    return Lexicon(
        tokens=[*SPECIAL_TOKENS, *(word.spelling for word in ordered)],
        frequencies=np.array([0] * len(SPECIAL_TOKENS) + frequencies, np.float32),
        is_affix=np.array([False] * len(SPECIAL_TOKENS) + is_affix),
        abbreviations=frozenset(word.spelling for word in words if _is_abbreviation(word)),
        blocklist=tuple(blocklist),
        variants=tuple(variants),
    )


def read_lowercase_words(path: Path, warn: Warn) -> list[str]:
    return sorted(set(map(lower, read_word_list(path, warn))))


def default_blocklist(words: Sequence[Word], total_weight: float, warn: Warn) -> list[str]:
    """Return the English blocklist, or none for another language, where its words may be fine."""
    return (
        read_lowercase_words(_ENGLISH_BLOCKLIST, warn)
        if is_english_corpus(words, total_weight)
        else []
    )


def is_english_corpus(words: Sequence[Word], total_weight: float) -> bool:
    weights: defaultdict[str, float] = defaultdict(float)
    for word in words:
        weights[word.spelling.lower()] += word.weight
    return is_english(lambda word: weights[word] / total_weight)


def _is_abbreviation(word: Word) -> bool:
    """Tell whether a word is short and is often followed by a period in mid-paragraph."""
    if len(word.spelling) == 1:
        return word.before_period > 0.15 * word.occurrences and word.occurrences >= 5
    if word.occurrences < 5 or len(word.spelling) > 6:
        return False
    # A period that ends a sentence is not followed by a small letter, a number or a comma.
    if word.before_inner_period >= max(0.1 * word.occurrences, 0.5 * word.before_period, 5):
        return True
    return len(word.spelling) <= 5 and word.before_period > 0.5 * word.occurrences


def _is_affix(word: Word, frequency: float) -> bool:
    """Tell whether a word seldom stands alone: a rare letter, or a prefix such as `non`."""
    if len(word.spelling) == 1:
        return frequency < 5e-4
    return word.occurrences >= 10 and word.before_hyphen > 0.7 * word.occurrences
