"""The check that `-o` overwrites only an earlier file of the kind being written."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from foreword.errors import ForewordError
from foreword.model.model_file import MAGIC
from foreword_builder.corpus.sources import files_of
from foreword_builder.recipe import Source


class OutputKind(NamedTuple):
    """A kind of output file, and the bytes by which an existing one is recognised."""

    name: str
    prefix: bytes
    marker: bytes = b""  # must occur in the file's first 1,000 bytes


# A text file can begin with FOREWORD too, but lacks the NUL bytes of the format's version number.
MODEL = OutputKind("a Foreword model", MAGIC, b"\0\0\0")
ARPA = OutputKind("an ARPA file", b"\\data\\", b"ngram ")
REPORT = OutputKind("a Foreword report", b"<!doctype html>", b"<title>What is in this text</title>")


def check_output(output: Path, kind: OutputKind, inputs: Sequence[Source]) -> None:
    """Raise an error if `output` has no folder, is an input, or is a file of another kind."""
    if not output.parent.is_dir():
        raise ForewordError(f"The folder {output.parent} does not exist. Create it first.")
    if not output.exists():
        return
    files = (file for source in inputs for file in files_of(source, lambda _: None))
    if any(output.samefile(file) for file in files):
        raise ForewordError(f"{output} is also an input, and would be lost. Choose another name.")
    if not _is_replaceable(output, kind):
        raise ForewordError(
            f"{output} exists and is not {kind.name}, so it is left as it is. "
            "Give -o another name, or delete that file first."
        )


def _is_replaceable(path: Path, kind: OutputKind) -> bool:
    """Tell whether `path` is an empty file or a file of this kind."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(1000)
    except OSError:
        return False
    return not head or (head.lstrip().startswith(kind.prefix) and kind.marker in head)
