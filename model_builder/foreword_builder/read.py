"""Stage 1: files and folders in, a stream of prose out. A line of prose is a paragraph."""

import io
import lzma
import random
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import regex
from xopen import xopen

from foreword.errors import ForewordError
from foreword.text.document import split_lines
from foreword.text.encoding import encoding_of, is_binary
from foreword.text.secrets import redact
from foreword.text.syntax import MARKDOWN_SUFFIXES, Syntax
from foreword_builder.recipe import Recipe, Source

Warn = Callable[[str], None]

_COMPRESSED = frozenset({".gz", ".bz2", ".xz"})
_TEXT_SUFFIXES = MARKDOWN_SUFFIXES | {".txt", ".text", ""}
_STEP = 1 << 20  # characters read at a time
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_GARBLED = re.compile("[À-ÿ]{5}|â€|[ÃÐÑ][\xa0-¿]")
_BLANK_LINE = re.compile(r"\S[^\S\n]*\n[^\S\n]*\n\s*\S")
_WRAP = re.compile(r"(?<=\S)[^\S\n]*\n(?=[^\S\n]*\S)")
_WIKIEXTRACTOR_TAG = re.compile(r"^</?doc\b.*>$", re.MULTILINE)


class UnusableFileError(ForewordError):
    """Fatal for a file that the user named; a file merely found in a folder is skipped."""


def files_of(source: Source) -> list[Path]:
    if not source.path.exists():
        raise ForewordError(f"The corpus {source.path} does not exist. Check the path.")
    if not source.path.is_dir():
        return [source.path]
    return sorted(
        path
        for path in source.path.rglob("*")
        if _suffix(path) in _TEXT_SUFFIXES
        and path.is_file()
        and not any(
            part.startswith(".") or part == "node_modules"
            for part in path.relative_to(source.path).parts
        )
    )


def read_source(source: Source, recipe: Recipe, warn: Warn) -> Iterator[tuple[str, str]]:
    """Stretches of whole lines: those to train on, and those held out."""
    for path in files_of(source):
        try:
            prose = read_prose(path, recipe.wrapped, warn)
            yield from _divide(
                prose, recipe, "/".join(path.relative_to(source.path).parts) or path.name
            )
        except UnusableFileError as error:
            if path == source.path:
                raise
            warn(f"Skipped: {error}")


def read_prose(path: Path, wrapped: bool, warn: Warn) -> Iterator[str]:
    if is_markdown(path):
        yield from _markdown_prose(read_text(path, warn))
    else:
        stretches = read_text(path, warn)
        yield from map(redact, _unwrap(stretches) if wrapped else stretches)


def is_markdown(path: Path) -> bool:
    return _suffix(path) in MARKDOWN_SUFFIXES


def read_text(path: Path, warn: Warn) -> Iterator[str]:
    """A file's text in stretches of whole lines, each line ending in a line feed."""
    undecodable = 0
    try:
        with _open_text(path) as file:
            while stretch := file.read(_STEP) + file.readline(_STEP):
                undecodable += stretch.count("\ufffd")
                stretch = stretch.replace("\0", "").replace("\x1a", "").removeprefix("\ufeff")
                if "doc>" in stretch:
                    stretch = _WIKIEXTRACTOR_TAG.sub("", stretch)
                yield stretch if stretch.endswith("\n") else stretch + "\n"
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ForewordError(f"Cannot read {path}: {error}. Repair or remove it.") from None
    if undecodable:
        warn(
            f"{path} has {undecodable:,} unreadable characters, and the words that hold them "
            "were left out. If it mixes encodings, convert it to UTF-8."
        )


def _open_text(path: Path) -> TextIO:
    if not path.is_file():
        raise UnusableFileError(f"{path} is not a regular file. Save the text to a file first.")
    with xopen(path, "rb", threads=0) as file:
        head = file.read(_STEP)
        if rest_of_line := file.readline(_STEP):
            # Whole characters, whether they are UTF-8 or UTF-16.
            head += rest_of_line[: len(rest_of_line) // 2 * 2]
    encoding = encoding_of(head)
    opening = head.decode(encoding)[:20_000] if encoding else ""
    if not encoding or is_binary(opening):
        raise UnusableFileError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Convert it to UTF-8 text."
        )
    if encoding == "cp1252" and len(_GARBLED.findall(opening)) > len(opening) / 2000:
        raise UnusableFileError(
            f"{path} is damaged UTF-8, or in a code page other than Windows-1252. "
            "Convert it to UTF-8."
        )
    if opening.lstrip().startswith("<mediawiki"):
        raise UnusableFileError(
            f"{path} is wiki markup. Extract its text with WikiExtractor, and build from that."
        )
    if len(_UNSPACED.findall(opening)) > sum(map(str.isalpha, opening)) / 2:
        raise UnusableFileError(
            f"{path} is in a script written without spaces, such as Chinese, Japanese or Thai. "
            "Foreword finds words by the spaces between them, so it cannot use this text."
        )
    return io.TextIOWrapper(xopen(path, "rb", threads=0), encoding, errors="replace")


def _suffix(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path).suffix.lower()


def _markdown_prose(stretches: Iterator[str]) -> Iterator[str]:
    lines: list[str] = []
    at_top = True
    for stretch in stretches:
        if lines and (last := Syntax.MARKDOWN.block_starts(lines, at_top)[-1]):
            yield Syntax.MARKDOWN.prose(lines[:last], at_top) + "\n"
            lines, at_top = lines[last:], False
        lines += split_lines(stretch)[:-1]
    yield Syntax.MARKDOWN.prose(lines, at_top) + "\n"


def _unwrap(stretches: Iterator[str]) -> Iterator[str]:
    unfinished = ""
    for stretch in stretches:
        whole, gap, unfinished = (unfinished + stretch).rpartition("\n\n")
        if not gap:
            whole, unfinished = unfinished, ""
        yield _WRAP.sub("\t", whole + gap)
    yield _WRAP.sub("\t", unfinished)


def _divide(stretches: Iterator[str], recipe: Recipe, name: str) -> Iterator[tuple[str, str]]:
    """Sample lines, and hold out documents: runs of lines between blank ones, or else lines."""
    if recipe.sample == 1 and not recipe.holdout:
        yield from ((stretch, "") for stretch in stretches)
        return
    dice = random.Random(f"{recipe.seed} {name}")
    has_documents = held = None
    for stretch in stretches:
        if has_documents is None:
            has_documents = bool(_BLANK_LINE.search(stretch))
        training: list[str] = []
        held_out: list[str] = []
        for line in stretch.split("\n")[:-1]:
            if not line.strip():
                if held:
                    held_out.append("\n")
                held = None
                continue
            if held is None or not has_documents:
                held = dice.random() < recipe.holdout
            if dice.random() < recipe.sample:
                (held_out if held else training).append(line + "\n")
        yield "".join(training), "".join(held_out)
