"""Finding the words that a dictionary lacks, as a task for a worker process."""

from functools import lru_cache
from pathlib import Path

from foreword_builder.corpus.dictionary import Dictionary
from foreword_builder.vocabulary.word_counts import Word


def missing_from(dictionary: Path | None, words: list[Word]) -> list[Word]:
    """Return the words that the dictionary lacks, ignoring case.

    If `dictionary` is None, the bundled model's vocabulary is used.
    """
    return [word for word in words if not _open(dictionary).knows(word.spelling)]


@lru_cache(maxsize=1)
def _open(path: Path | None) -> Dictionary:
    return Dictionary([path] if path else [], print)
