"""A file's text, however it is compressed or encoded, in stretches of whole lines."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

import regex
from xopen import xopen

from foreword.errors import ForewordError, UnreadableError
from foreword.text.encoding import check_for_damage, encoding_of
from foreword_builder.corpus.sources import Warn

_STEP = 1 << 20  # bytes read at a time
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_WIKIEXTRACTOR_TAG = re.compile(r"^</?doc\b.*>$", re.MULTILINE)


class UnusableFileError(ForewordError):
    """Fatal for a file that the user named; a file merely found in a folder is skipped."""


def read_text(path: Path, warn: Warn) -> Iterator[str]:
    """Each stretch ends in a line feed. A line of several megabytes is cut between words."""
    undecodable = stretches = 0
    try:
        for stretch in _whole_lines(_decoded(_blocks(path))):
            if not stretches:
                _check_opening(stretch[:20_000])
            stretches += 1
            undecodable += stretch.count("\ufffd")
            stretch = stretch.replace("\0", "").replace("\x1a", "").removeprefix("\ufeff")
            yield _WIKIEXTRACTOR_TAG.sub("", stretch) if "doc>" in stretch else stretch
    except UnreadableError as error:
        # Once part of a file has been used, it is too late to skip it.
        raise (ForewordError if stretches else UnusableFileError)(f"{path} {error}") from None
    if undecodable:
        warn(
            f"{path} has {undecodable:,} unreadable characters, and the words that hold them "
            "were left out. If it mixes encodings, convert it to UTF-8."
        )


def _blocks(path: Path) -> Iterator[bytes]:
    if not path.is_file():
        raise UnreadableError("is not a regular file. Save the text to a file first.")
    try:
        with xopen(path, "rb", threads=0) as file:
            while block := file.read(_STEP) + file.readline(_STEP):
                yield block
    except Exception as error:  # each of xopen's decompressors has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise UnreadableError(f"cannot be read: {error.strerror}.") from None
        raise UnreadableError(
            "cannot be decompressed: it is damaged or cut short. Get it again, or remove it."
        ) from None


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    """ASCII fits every encoding, so the first block with anything else in it decides."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    encoding, decoder = "ascii", codecs.getincrementaldecoder("ascii")()
    for block in blocks:
        if encoding == "ascii":
            encoding = encoding_of(block)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        else:
            check_for_damage(block, encoding)
        yield line_ends.decode(decoder.decode(block))
    yield line_ends.decode(decoder.decode(b"", final=True), final=True)


def _whole_lines(texts: Iterator[str]) -> Iterator[str]:
    unfinished = ""
    for text in texts:
        whole, end, unfinished = (unfinished + text).rpartition("\n")
        if not end and len(unfinished) > _STEP:
            whole, end, unfinished = unfinished.rpartition(" ")
            if not end:
                whole, end, unfinished = unfinished, "\n", ""
        if end:
            yield whole + "\n"
    if unfinished:
        yield unfinished + "\n"


def _check_opening(opening: str) -> None:
    if opening.lstrip().startswith("<mediawiki"):
        raise UnreadableError(
            "is wiki markup. Extract its text with WikiExtractor, and build from that."
        )
    if len(_UNSPACED.findall(opening)) > sum(map(str.isalpha, opening)) / 2:
        raise UnreadableError(
            "is in a script written without spaces, such as Chinese, Japanese or Thai. "
            "Foreword finds words by the spaces between them, so it cannot use this text."
        )
