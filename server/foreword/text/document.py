"""An open document: lines grouped into blocks, so that work follows the size of an edit."""

import re
from typing import NamedTuple

import numpy as np
import regex

from foreword.text.markdown import FRONT_MATTER_FENCES, LONGEST_FRONT_MATTER
from foreword.text.syntax import Syntax

# Of a longer block, only this many characters are read as prose.
LONGEST_BLOCK = 200_000

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_RUNNING_TEXT = regex.compile(r"\p{L}[\p{L}\p{N} ,.'’]*")


class Position(NamedTuple):
    line: int
    column: int


class BlockChange(NamedTuple):
    """From block `first` on, `removed` blocks gave way to `added` new ones."""

    first: int
    removed: int
    added: int


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF, CRLF and CR end one, and the last has no end."""
    lines = _LINE.findall(_LONE_SURROGATE.sub("\ufffd", text))
    return lines if lines and not lines[-1].endswith(("\r", "\n")) else [*lines, ""]


class Document:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.syntax = syntax
        self.lines = split_lines(text)
        # Each block's first line, then the number of lines.
        self._bounds = np.array([*syntax.block_starts(self.lines, True), len(self.lines)])

    @property
    def end(self) -> Position:
        return Position(len(self.lines) - 1, len(self.lines[-1]))

    @property
    def block_count(self) -> int:
        return len(self._bounds) - 1

    def block_at(self, line: int) -> int:
        return int(self._bounds.searchsorted(line, "right")) - 1

    def lines_of(self, block: int) -> range:
        return range(self._bounds[block], self._bounds[block + 1])

    def prose(self, block: int) -> str:
        return self.syntax.prose(self.take(self.lines_of(block), LONGEST_BLOCK), block == 0)

    def take(self, rows: range, characters: int) -> list[str]:
        """The lines in `rows`, in that order, until they hold so many characters."""
        taken = []
        for row in rows:
            if len(line := self.lines[row]) > characters:
                part = line[:characters] if rows.step > 0 else line[len(line) - characters :]
                # A cut word would be learned as a word.
                taken.append(part.rpartition(" ")[0] if rows.step > 0 else part.partition(" ")[2])
                break
            taken.append(line)
            characters -= len(line)
        return taken

    def edit(self, start: Position, end: Position, text: str) -> BlockChange:
        first, last = start.line, end.line
        joined = self.lines[first][: start.column] + text + self.lines[last][end.column :]
        if first and joined.startswith("\n") and self.lines[first - 1].endswith("\r"):
            first -= 1
            joined = self.lines[first] + joined
        within_line = first == last and text.isprintable() and len(joined) > 2
        new = [joined] if within_line else split_lines(joined)
        if not within_line and last < len(self.lines) - 1:
            new.pop()
        old_line = self.lines[first]
        self.lines[first : last + 1] = new
        if within_line and self._same_structure(old_line, joined):
            return BlockChange(self.block_at(first), 1, 1)
        return self._regroup(first, last, len(new) - (last + 1 - first))

    def _same_structure(self, old_line: str, new_line: str) -> bool:
        old, new = (_RUNNING_TEXT.sub("a", self.syntax.outline(x)) for x in (old_line, new_line))
        return old == new and "<" not in new and "]:" not in new

    def _regroup(self, first_line: int, last_line: int, growth: int) -> BlockChange:
        """Parse from a little before an edit until old and new blocks fall into step again."""
        first, last = self.block_at(first_line), self.block_at(last_line)
        old = self._bounds.copy()
        old[last + 1 :] += growth
        low, high = max(first - 2, 0), last + 1
        has_fence = self.syntax.outline(self.lines[0]).rstrip() in FRONT_MATTER_FENCES
        if first_line < LONGEST_FRONT_MATTER and (has_fence or first == 0):
            low, high = 0, max(high, int(old[high:].searchsorted(LONGEST_FRONT_MATTER)) + high)
        while True:
            high = min(high, self.block_count)
            window = self.lines[old[low] : old[min(high + 2, self.block_count)]]
            starts = old[low] + np.array(self.syntax.block_starts(window, low == 0))
            if high == self.block_count or old[high] in starts:
                break
            high += 4 * (high - low)
        self._bounds = new = np.concatenate([old[:low], starts[starts < old[high]], old[high:]])
        added_end = high + len(new) - len(old)
        if not has_fence and first > 0:
            while low < min(first, added_end - 1) and old[low + 1] == new[low + 1]:
                low += 1
        return BlockChange(low, high - low, added_end - low)
