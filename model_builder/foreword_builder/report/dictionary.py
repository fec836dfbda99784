"""Which words a dictionary lacks."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from foreword.errors import ForewordError
from foreword.tables.model_file import BUNDLED_MODEL, open_model
from foreword.text.case import lower
from foreword_builder.lexicon import read_word_list
from foreword_builder.spellings import Word


def check_dictionary(path: Path | None) -> None:
    if path and not path.is_file():
        raise ForewordError(f"The dictionary {path} does not exist. Check the path.")
    if path and path.suffix == ".dic" and not path.with_suffix(".aff").is_file():
        raise ForewordError(f"A Hunspell dictionary needs {path.with_suffix('.aff')} beside it.")


def missing_from(dictionary: Path | None, words: list[Word]) -> list[Word]:
    """None stands for the default model's vocabulary. Case is ignored."""
    knows = _open(dictionary)
    return [word for word in words if not knows(word.spelling)]


@lru_cache(maxsize=1)
def _open(path: Path | None) -> Callable[[str], bool]:
    if not path:
        return set(map(lower, open_model(BUNDLED_MODEL).lexicon().tokens)).__contains__
    if path.suffix != ".dic":
        return set(read_word_list(path, print)).__contains__
    from spylls.hunspell import Dictionary

    try:
        hunspell = Dictionary.from_files(str(path.resolve().with_suffix("")))
    except (ValueError, LookupError) as error:
        raise ForewordError(f"Cannot read {path} as a Hunspell dictionary: {error}") from None
    return lambda word: any(map(hunspell.lookup, (word, word.capitalize(), word.upper())))
