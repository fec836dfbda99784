"""A document: lines grouped into blocks, so that work follows the size of an edit."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import LABEL_REACH, possible_label_offsets
from foreword.text.secrets.redaction import EMPTY_SCOPE, LabelScope, redact
from foreword.text.syntax import TOP, BlockStart, State, Syntax, clipped

# In characters. A longer document is followed, but not read: War and Peace has 3 million.
LONGEST_DOCUMENT = 20_000_000
# A table, quote or the like is cut into blocks of about this size.
_BLOCK_SIZE = 2000
# It is not cut near a label, which would lose its value, until the block is this long.
_LONGEST_BLOCK = 4 * _BLOCK_SIZE
# A block that is longer than this even so, being one line, is read in parts.
PART_SIZE = 20_000

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Position(NamedTuple):
    line: int
    column: int


class BlockChange(NamedTuple):
    """From block `first` on, `removed` blocks gave way to `added` new ones."""

    first: int
    removed: int
    added: int


class Checkpoint(NamedTuple):
    """All that the text above a block means for reading it."""

    state: State = TOP
    label_scope: LabelScope = EMPTY_SCOPE


AT_THE_TOP = Checkpoint()


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF, CRLF and CR end one, and the last has no end."""
    lines = _LINE.findall(text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text))
    return lines if lines and not lines[-1].endswith(("\r", "\n")) else [*lines, ""]


class Document:
    def __init__(self, text: str, syntax: Syntax, start: Checkpoint = AT_THE_TOP) -> None:
        """`start` is for text that is the rest of a longer one."""
        self.syntax = syntax
        self._start = start
        # A block with a label is parsed for its taint, and often wanted again for its prose.
        self._redact_again = lru_cache(maxsize=8)(partial(_redacted, syntax))
        self.lines = split_lines(text)
        self.size = len(text)
        self._group()

    @property
    def is_too_long(self) -> bool:
        return self.size > LONGEST_DOCUMENT

    @property
    def end(self) -> Position:
        return Position(len(self.lines) - 1, len(self.lines[-1]))

    @property
    def block_count(self) -> int:
        return len(self._bounds) - 1

    @property
    def label_scope_at_end(self) -> LabelScope:
        return self._taints[-1]

    def block_at(self, line: int) -> int:
        return int(self._bounds.searchsorted(line, "right")) - 1

    def lines_of(self, block: int) -> range:
        return range(self._bounds[block], self._bounds[block + 1])

    def size_of(self, block: int) -> int:
        return sum(map(len, self._text_of(block)))

    def last_block(self) -> tuple[str, Checkpoint]:
        """Return the last block's text and checkpoint, from which to read on when more comes."""
        last = self.block_count - 1
        return "".join(self._text_of(last)), Checkpoint(self._states[last][0], self._taints[last])

    def all_prose(self, blocks: int | None = None) -> Iterator[str]:
        """Yield the prose of every block, or of the first so many, leaving out what is empty."""
        for block in range(self.block_count if blocks is None else blocks):
            yield from filter(None, self.prose(block))

    def read(self, block: int, lines: list[str], cursor: str | None = None) -> str:
        """The prose, less secrets, that `lines` would give if they were the block."""
        return self._redact(block, lines, cursor)[0]

    def prose(self, block: int) -> Iterator[str]:
        """A block's prose, less secrets. It comes in parts, of which most blocks have one."""
        if self.is_too_long:
            return
        lines = self._text_of(block)
        if self.size_of(block) <= PART_SIZE:
            yield self.read(block, lines)
            return
        for part in _parts_of("".join(lines)):
            prose = self.read(block, split_lines(part))
            yield prose
            if not prose.strip(f"{OPAQUE_MARKER} \n"):
                return  # it is code, which the next part would not show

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
        was_too_long, old_count = self.is_too_long, self.block_count
        old_line = self.lines[start.line]
        first, last, new = self._replace_lines(start, end, text)
        if was_too_long or self.is_too_long:
            self._group()
            return BlockChange(0, old_count, self.block_count)
        is_in_one_line = first == last and len(new) == 1
        if (
            is_in_one_line
            and self.syntax.keeps_structure(old_line, new[0])
            and not self._is_cut_near_label(self.block_at(first))
        ):
            change = BlockChange(self.block_at(first), 1, 1)
        else:
            change = self._regroup(first, last, len(new) - (last + 1 - first))
        return self._spread_taint(change)

    def _text_of(self, block: int) -> list[str]:
        return self.lines[self._bounds[block] : self._bounds[block + 1]]

    def _is_cut_near_label(self, block: int) -> bool:
        """Tell whether a block begins or ends inside a paragraph, and within a label's reach."""
        edges = range(block, min(block + 2, self.block_count))
        cuts = (int(self._bounds[edge]) for edge in edges if self._states[edge][1])
        return any(map(self._is_near_label, cuts))

    def _is_near_label(self, line: int) -> bool:
        above = self.take(range(line - 1, -1, -1), LABEL_REACH)[::-1]
        below = self.take(range(line, len(self.lines)), LABEL_REACH)
        return _may_hold_label([*above, *below])

    def _replace_lines(
        self, start: Position, end: Position, text: str
    ) -> tuple[int, int, list[str]]:
        """The first and last line that were replaced, and what took their place."""
        first, last = start.line, end.line
        head, tail = self.lines[first][: start.column], self.lines[last][end.column :]
        if head and first == last and text.isprintable():
            new = [f"{head}{text}{tail}"]
        else:
            if first and not head and self.lines[first - 1].endswith("\r"):
                first -= 1  # a line feed may now join that carriage return
                head = self.lines[first]
            new = _join_and_split(head, text, tail)
            if not new[-1] and last < len(self.lines) - 1:
                new.pop()
        self.size += sum(map(len, new)) - sum(map(len, self.lines[first : last + 1]))
        self.lines[first : last + 1] = new
        return first, last, new

    def _group(self) -> None:
        top = BlockStart(0, self._start.state)
        starts = [top] if self.is_too_long else self._choose_starts(top, len(self.lines), set())
        # Each block's first line, then the number of lines.
        self._bounds = np.array([*(start.line for start in starts), len(self.lines)])
        self._states = [(start.state, start.is_inner) for start in starts]
        # The taint on each block, then on the end.
        self._taints = [self._start.label_scope] + [EMPTY_SCOPE] * len(starts)
        if not self.is_too_long:
            self._spread_taint(BlockChange(0, len(starts), len(starts)))

    def _choose_starts(self, first: BlockStart, stop: int, old_cuts: set[int]) -> list[BlockStart]:
        """The blocks from `first` up to a line. Old cuts are kept, so that few blocks change."""
        window = self.lines[first.line : stop]
        offsets = np.cumsum([0, *map(len, window)]).tolist()
        chosen = [first]
        block_offset, was_forced = 0, False
        whole_offset = -_BLOCK_SIZE if first.is_inner else 0  # where the table or quote began
        for row, state, is_inner in self.syntax.block_starts(window, first.state):
            line, offset = first.line + row, offsets[row]
            is_kept = line in old_cuts and offset - whole_offset >= _BLOCK_SIZE // 2
            size = offset - block_offset
            is_due = is_kept or size >= _BLOCK_SIZE
            # Where labels left no better place, an old cut stays, or all below it would move.
            is_forced = size >= _LONGEST_BLOCK or (
                is_kept and (was_forced or size >= _LONGEST_BLOCK // 2)
            )
            if not is_inner or is_forced or (is_due and not self._is_near_label(line)):
                chosen.append(BlockStart(line, state, is_inner))
                block_offset, was_forced = offset, is_inner and size >= _LONGEST_BLOCK
            if not is_inner:
                whole_offset = offset
        return chosen

    def _regroup(self, first_line: int, last_line: int, growth: int) -> BlockChange:
        """Parse from a little before an edit until old and new blocks fall into step again."""
        first, last = self.block_at(first_line), self.block_at(last_line)
        old = self._bounds.copy()
        old[last + 1 :] += growth
        low, high = max(first - 2, 0), last + 1
        if first_line < (reach := self.syntax.header_reach(self.lines[0])):
            low, high = 0, high + int(old[high:].searchsorted(reach))

        def old_start(block: int) -> BlockStart:
            return BlockStart(int(old[block]), *self._states[block])

        least = high
        while True:
            stop = min(high + 2, self.block_count)
            old_cuts = {*old[low : first + 1].tolist(), *old[last + 1 : stop].tolist()}
            starts = self._choose_starts(old_start(low), old[stop], old_cuts)
            known = set(starts)
            in_step = [block for block in range(least, stop) if old_start(block) in known]
            if in_step or stop == self.block_count:
                high = in_step[0] if in_step else stop
                break
            high += 2 * (high - low)
        starts = [start for start in starts if start.line < old[high]]

        # Blocks before the edit that came out the same are not reported.
        while low < first and len(starts) > 1 and starts[1] == old_start(low + 1):
            low, starts = low + 1, starts[1:]
        self._bounds = np.concatenate([old[:low], [start.line for start in starts], old[high:]])
        self._states[low:high] = [(start.state, start.is_inner) for start in starts]
        self._taints[low + 1 : high] = [EMPTY_SCOPE] * (len(starts) - 1)
        return BlockChange(low, high - low, len(starts))

    def _spread_taint(self, change: BlockChange) -> BlockChange:
        """A label's reach may go past the blocks that changed. Those that it does change too."""
        changed_end = change.first + change.added
        block = change.first
        while block < self.block_count:
            label_scope = self._taint_after(block)
            block += 1
            if block >= changed_end and label_scope == self._taints[block]:
                break
            self._taints[block] = label_scope
        further = block - changed_end
        return BlockChange(change.first, change.removed + further, change.added + further)

    def _taint_after(self, block: int) -> LabelScope:
        lines = list(map(clipped, self._text_of(block)))
        if self._taints[block] == EMPTY_SCOPE and not _may_hold_label(lines):
            return EMPTY_SCOPE
        return self._redact(block, lines, None)[1]

    def _redact(self, block: int, lines: list[str], cursor: str | None) -> tuple[str, LabelScope]:
        state, _ = self._states[block]
        return self._redact_again(tuple(lines), state, self._taints[block], cursor)


def _redacted(
    syntax: Syntax,
    lines: tuple[str, ...],
    state: State,
    label_scope: LabelScope,
    cursor: str | None,
) -> tuple[str, LabelScope]:
    return redact(syntax.paragraphs(lines, state), label_scope, cursor)


def _may_hold_label(lines: list[str]) -> bool:
    return bool(possible_label_offsets("".join(lines).replace("\0", "")))


def _join_and_split(head: str, text: str, tail: str) -> list[str]:
    """`split_lines` of the three, without searching the parts of lines that may be huge."""
    if tail == "\r\n":
        text, tail = text + tail, ""
    lines = split_lines(head[-1:] + text + tail[:1])
    lines[0] = head[:-1] + lines[0]
    lines[-1] += tail[1:]
    if tail[1:].endswith(("\r", "\n")):
        lines.append("")
    return lines


def _parts_of(text: str) -> Iterator[str]:
    """Cut after a sentence, or else after a word."""
    start = 0
    while len(text) - start > PART_SIZE:
        limit = start + PART_SIZE
        gap = text.rfind(". ", limit - 1000, limit) + 1 or text.rfind(" ", start + 1, limit)
        stop = gap + 1 if gap > start else limit
        yield text[start:stop]
        start = stop
    yield text[start:]
