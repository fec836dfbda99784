"""Reading a file's text, however it is compressed or encoded, in segments of whole lines."""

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

_BLOCK_SIZE = 1 << 20  # bytes read at a time
# Scripts that are written without spaces between words.
_UNSPACED_SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
_UNSPACED_LETTER = regex.compile(
    "[" + "".join(rf"\p{{{name}}}" for name in _UNSPACED_SCRIPTS) + "]"
)
# A line such as `<doc id="12" title="Tea">` or `</doc>`.
_WIKIEXTRACTOR_TAG = re.compile(r"^</?doc\b.*>$", re.MULTILINE)


class UnusableFileError(ForewordError):
    """A file cannot be used: an error if the user named it, and otherwise a reason to skip it."""


def read_text(path: Path, warn: Warn) -> Iterator[str]:
    """Yield a file's text in segments of about a megabyte, each ending in a line feed.

    A line of several megabytes is cut between words.
    """
    undecodable = segments = 0
    try:
        for segment in _whole_lines(_decoded(_blocks(path))):
            if not segments:
                _check_opening(segment[:20_000])
            segments += 1
            undecodable += segment.count("\ufffd")
            segment = segment.replace("\0", "").replace("\x1a", "").removeprefix("\ufeff")
            yield _WIKIEXTRACTOR_TAG.sub("", segment) if "doc>" in segment else segment
    except UnreadableError as error:
        # Once part of a file has been used, it is too late to skip it.
        raise (ForewordError if segments else UnusableFileError)(f"{path} {error}") from None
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
            while block := file.read(_BLOCK_SIZE) + file.readline(_BLOCK_SIZE):
                yield block
    except Exception as error:  # each of xopen's decompressors has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise UnreadableError(f"cannot be read: {error.strerror}.") from None
        raise UnreadableError(
            "cannot be decompressed: it is damaged or cut short. Get it again, or remove it."
        ) from None


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    """Yield the blocks as text, with every line ending turned into a line feed.

    The first block that is not plain ASCII decides the encoding.
    """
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
    """Yield the same text, regrouped so that each segment ends in a line feed."""
    unfinished = ""
    for text in texts:
        whole, end, unfinished = (unfinished + text).rpartition("\n")
        if not end and len(unfinished) > _BLOCK_SIZE:
            whole, end, unfinished = unfinished.rpartition(" ")
            if not end:
                whole, end, unfinished = unfinished, "\n", ""
        if end:
            yield whole + "\n"
    if unfinished:
        yield unfinished + "\n"


def _check_opening(opening: str) -> None:
    """Raise an error if the text is wiki markup, or mostly in a script without spaces."""
    if opening.lstrip().startswith("<mediawiki"):
        raise UnreadableError(
            "is wiki markup. Extract its text with WikiExtractor, and build from that."
        )
    if len(_UNSPACED_LETTER.findall(opening)) > sum(map(str.isalpha, opening)) / 2:
        raise UnreadableError(
            "is in a script written without spaces, such as Chinese, Japanese or Thai. "
            "Foreword finds words by the spaces between them, so it cannot use this text."
        )
