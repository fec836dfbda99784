"""Which words a dictionary lacks."""

from functools import lru_cache
from pathlib import Path

from foreword_builder.corpus.dictionary import Dictionary
from foreword_builder.vocabulary.spellings import Word


def missing_from(dictionary: Path | None, words: list[Word]) -> list[Word]:
    """None stands for the default model's vocabulary. Case is ignored."""
    return [word for word in words if not _open(dictionary).knows(word.spelling)]


@lru_cache(maxsize=1)
def _open(path: Path | None) -> Dictionary:
    return Dictionary([path] if path else [], print)
