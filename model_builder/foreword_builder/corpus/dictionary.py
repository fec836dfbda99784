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
    def __init__(self, paths: Sequence[Path], warn: Warn) -> None:
        """With no path, the bundled model's vocabulary serves."""
        check_dictionaries(paths)
        self._hunspells = [_open_hunspell(path) for path in paths if path.suffix == ".dic"]
        self._subwords = {
            word for path in paths if path.suffix != ".dic" for word in read_word_list(path, warn)
        }
        if not paths:
            self._subwords = set(open_model(BUNDLED_MODEL).lexicon().tokens)
        self._lowered = set(map(lower, self._subwords))

    def lists(self, word: str) -> bool:
        """In just this case."""
        return word in self._subwords or any(lookup(word) for lookup in self._hunspells)

    def knows(self, word: str) -> bool:
        """In whatever case."""
        if lower(word) in self._lowered:
            return True
        return any(lookup(word) or lookup(word.upper()) for lookup in self._hunspells)


def check_dictionaries(paths: Sequence[Path]) -> None:
    for path in paths:
        if not path.is_file():
            raise ForewordError(f"The dictionary {path} does not exist. Check the path.")
        if path.suffix == ".dic" and not (affixes := path.with_suffix(".aff")).is_file():
            raise ForewordError(f"A Hunspell dictionary needs {affixes} beside it.")


def read_word_list(path: Path, warn: Warn) -> set[str]:
    """`#` begins a comment."""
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
