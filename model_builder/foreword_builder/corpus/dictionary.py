"""Lists of correctly spelled words: plain ones, Hunspell's, or the bundled model's vocabulary."""

from collections.abc import Callable, Sequence
from pathlib import Path

from foreword.errors import ForewordError
from foreword.model.model_file import BUNDLED_MODEL, open_model
from foreword.runtime.extras import require
from foreword.text.case import lower
from foreword.text.tokens import normalise
from foreword_builder.corpus.sources import Warn
from foreword_builder.corpus.text_files import read_text


class Dictionary:
    """The union of some word lists and Hunspell dictionaries (`.dic` files).

    With no paths, it holds the bundled model's vocabulary.
    """

    def __init__(self, paths: Sequence[Path], warn: Warn) -> None:
        check_dictionaries(paths)
        self._hunspell_lookups = [_open_hunspell(path) for path in paths if path.suffix == ".dic"]
        self._words = {
            word for path in paths if path.suffix != ".dic" for word in read_word_list(path, warn)
        }
        if not paths:
            self._words = set(open_model(BUNDLED_MODEL).lexicon().tokens)
        self._lowercase_words = set(map(lower, self._words))

    def lists(self, word: str) -> bool:
        """Tell whether the dictionary has `word` with this capitalisation."""
        return word in self._words or any(lookup(word) for lookup in self._hunspell_lookups)

    def knows(self, word: str) -> bool:
        """Tell whether the dictionary has `word`, ignoring case."""
        if lower(word) in self._lowercase_words:
            return True
        return any(lookup(word) or lookup(word.upper()) for lookup in self._hunspell_lookups)


def check_dictionaries(paths: Sequence[Path]) -> None:
    """Raise an error if a dictionary, or a Hunspell dictionary's affix file, is missing."""
    for path in paths:
        if not path.is_file():
            raise ForewordError(f"The dictionary {path} does not exist. Check the path.")
        if path.suffix == ".dic" and not (affixes := path.with_suffix(".aff")).is_file():
            raise ForewordError(f"A Hunspell dictionary needs {affixes} beside it.")


def read_word_list(path: Path, warn: Warn) -> set[str]:
    """Return the words in a file, where white space separates them and `#` begins a comment."""
    if not path.is_file():
        raise ForewordError(f"The word list {path} does not exist. Check the path.")
    lines = "".join(read_text(path, warn)).split("\n")
    return {normalise(word) for line in lines for word in line.partition("#")[0].split()}


def _open_hunspell(path: Path) -> Callable[[str], bool]:
    require("report")
    from spylls import hunspell

    try:
        return hunspell.Dictionary.from_files(str(path.resolve().with_suffix(""))).lookup
    except (ValueError, LookupError) as error:
        raise ForewordError(f"Cannot read {path} as a Hunspell dictionary: {error}") from None
