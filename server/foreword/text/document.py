"""A document, held as lines grouped into blocks, so that an edit costs little in a long file.

A block is a run of lines that can be parsed alone: usually a paragraph, a heading or a list item.
Each keeps the two things that it needs from the text above it. One is the syntax's state, such as
"a code fence is open". The other is the label scope: how much of the text is hidden as secret
because a label such as `Passwords:` stands above (see `secrets/redaction.py`).

A long table, quote or the like is split into several blocks. The start of a block in the middle of
such a construct is called a cut.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import MAX_LABEL_DISTANCE, possible_label_offsets
from foreword.text.secrets.redaction import EMPTY_SCOPE, LabelScope, redact
from foreword.text.syntax import TOP, BlockStart, State, Syntax, clipped

# In characters. A longer document is kept in sync, but not read. War and Peace has 3 million.
LONGEST_DOCUMENT = 20_000_000
# A table, quote or the like is cut into blocks of about this size.
_BLOCK_SIZE = 2000
# It is not cut near a label, which would lose its value, until the block is this long.
_LONGEST_BLOCK = 4 * _BLOCK_SIZE
# A block that is longer than this even so, being one line, is read in parts.
PART_SIZE = 20_000

# A line with its end, or a last line that has none.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Position(NamedTuple):
    """A line number and a `str` index into that line, both counted from 0."""

    line: int
    column: int


class BlockChange(NamedTuple):
    """An edit's effect: from block `first` on, `removed` blocks gave way to `added` new blocks."""

    first: int
    removed: int
    added: int


class Checkpoint(NamedTuple):
    """Everything that the text above a block contributes to reading it."""

    state: State = TOP
    label_scope: LabelScope = EMPTY_SCOPE


AT_THE_TOP = Checkpoint()


def split_lines(text: str) -> list[str]:
    """Split text into lines that keep their ends.

    Only LF, CRLF and CR end a line. The last line has no end, so it may be empty.
    """
    lines = _LINE.findall(text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text))
    return lines if lines and not lines[-1].endswith(("\r", "\n")) else [*lines, ""]


class Document:
    """The text of a file or buffer, which takes edits and gives each block's prose.

    Prose is the text without markup or secrets. It is worked out when asked for. An edit updates
    only the blocks' boundaries and checkpoints, and reports which blocks changed.
    """

    def __init__(self, text: str, syntax: Syntax, start: Checkpoint = AT_THE_TOP) -> None:
        """Group `text` into blocks. Pass `start` if it continues a longer text."""
        self.syntax = syntax
        self._start = start
        # A block with a label is parsed for its scope, and often wanted again for its prose.
        self._redact_cached = lru_cache(maxsize=8)(partial(_redacted, syntax))
        self.lines = split_lines(text)
        self.size = len(text)
        self._group_all()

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
        return self._label_scopes[-1]

    def block_at(self, line: int) -> int:
        return int(self._bounds.searchsorted(line, "right")) - 1

    def lines_of(self, block: int) -> range:
        return range(self._bounds[block], self._bounds[block + 1])

    def size_of(self, block: int) -> int:
        """Return a block's length in characters."""
        return sum(map(len, self._source_of(block)))

    def last_block(self) -> tuple[str, Checkpoint]:
        """Return the last block's text and checkpoint, from which to resume when more comes."""
        last = self.block_count - 1
        state, _ = self._states[last]
        return "".join(self._source_of(last)), Checkpoint(state, self._label_scopes[last])

    def all_prose(self, blocks: int | None = None) -> Iterator[str]:
        """Yield the prose of every block, or of the first so many, leaving out what is empty."""
        for block in range(self.block_count if blocks is None else blocks):
            yield from filter(None, self.prose(block))

    def read(self, block: int, lines: list[str], cursor: str | None = None) -> str:
        """Return the prose that `lines` would give if they stood in place of the block.

        `cursor` is a character in them that marks where the writer is, as for `redact`.
        """
        return self._redact(block, lines, cursor)[0]

    def prose(self, block: int) -> Iterator[str]:
        """Yield a block's prose: in one part, or in several if it is longer than `PART_SIZE`."""
        if self.is_too_long:
            return
        lines = self._source_of(block)
        if self.size_of(block) <= PART_SIZE:
            yield self.read(block, lines)
            return
        for part in _parts_of("".join(lines)):
            prose = self.read(block, split_lines(part))
            yield prose
            if not prose.strip(f"{OPAQUE_MARKER} \n"):
                return  # it is code, which the next part would not show

    def take(self, rows: range, characters: int) -> list[str]:
        """Return the lines numbered in `rows`, in that order, up to a total of `characters`.

        `rows` may count down. The line that does not fit is shortened at its far end.
        """
        taken = []
        for row in rows:
            line = self.lines[row]
            if len(line) > characters:
                # Shorten it at a space, since half a word would be learned as a word.
                if rows.step > 0:
                    taken.append(line[:characters].rpartition(" ")[0])
                else:
                    taken.append(line[len(line) - characters :].partition(" ")[2])
                break
            taken.append(line)
            characters -= len(line)
        return taken

    def edit(self, start: Position, end: Position, text: str) -> BlockChange:
        """Replace the text from `start` to `end`, and return which blocks changed.

        Most keystrokes cannot move a block's start, and skip the regrouping.
        """
        was_too_long, old_count = self.is_too_long, self.block_count
        old_line = self.lines[start.line]
        first, last, new = self._replace_lines(start, end, text)
        if was_too_long or self.is_too_long:
            self._group_all()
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
        return self._propagate_label_scope(change)

    def _source_of(self, block: int) -> list[str]:
        return self.lines[self._bounds[block] : self._bounds[block + 1]]

    def _is_cut_near_label(self, block: int) -> bool:
        """Tell whether a block begins or ends at a cut that has a label near it."""
        edges = range(block, min(block + 2, self.block_count))
        cuts = (int(self._bounds[edge]) for edge in edges if self._states[edge][1])
        return any(map(self._is_near_label, cuts))

    def _is_near_label(self, line: int) -> bool:
        above = self.take(range(line - 1, -1, -1), MAX_LABEL_DISTANCE)[::-1]
        below = self.take(range(line, len(self.lines)), MAX_LABEL_DISTANCE)
        return _may_hold_label([*above, *below])

    def _replace_lines(
        self, start: Position, end: Position, text: str
    ) -> tuple[int, int, list[str]]:
        """Apply an edit to `lines`. Return the first and last line replaced, and the new lines."""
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

    def _group_all(self) -> None:
        top = BlockStart(0, self._start.state)
        starts = [top] if self.is_too_long else self._choose_starts(top, len(self.lines), set())
        # Each block's first line, then the number of lines.
        self._bounds = np.array([*(start.line for start in starts), len(self.lines)])
        # Each block's syntax state, and whether it starts at a cut.
        self._states = [(start.state, start.is_inner) for start in starts]
        # The label scope at the start of each block, then at the end of the document.
        self._label_scopes = [self._start.label_scope] + [EMPTY_SCOPE] * len(starts)
        if not self.is_too_long:
            self._propagate_label_scope(BlockChange(0, len(starts), len(starts)))

    def _choose_starts(self, first: BlockStart, stop: int, old_cuts: set[int]) -> list[BlockStart]:
        """Choose where blocks start, from `first` up to the line `stop`.

        Every outer start that the syntax offers is taken. An inner one becomes a cut once the block
        has `_BLOCK_SIZE` characters, unless that would separate a label from its value. At
        `_LONGEST_BLOCK` it does so regardless.

        `old_cuts` are the lines at which blocks started before an edit. They are preferred, so that
        few blocks change. For example, a code block with 50 lines of 100 characters is cut at lines
        20 and 40. Deleting line 5 moves those cuts to 19 and 39, where they stay, and only the
        first block changes. Cutting afresh at 20 and 40 would change all three.
        """
        window = self.lines[first.line : stop]
        offsets = np.cumsum([0, *map(len, window)]).tolist()
        chosen = [first]
        block_offset, was_forced = 0, False
        construct_offset = -_BLOCK_SIZE if first.is_inner else 0  # where the table or quote began
        for row, state, is_inner in self.syntax.block_starts(window, first.state):
            line, offset = first.line + row, offsets[row]
            # An old cut is dropped if it has come close to the construct's beginning.
            is_kept = line in old_cuts and offset - construct_offset >= _BLOCK_SIZE // 2
            size = offset - block_offset
            is_due = is_kept or size >= _BLOCK_SIZE
            # An old cut that was forced near a label stays too, or all the cuts below would move.
            is_forced = size >= _LONGEST_BLOCK or (
                is_kept and (was_forced or size >= _LONGEST_BLOCK // 2)
            )
            if not is_inner or is_forced or (is_due and not self._is_near_label(line)):
                chosen.append(BlockStart(line, state, is_inner))
                block_offset, was_forced = offset, is_inner and size >= _LONGEST_BLOCK
            if not is_inner:
                construct_offset = offset
        return chosen

    def _regroup(self, first_line: int, last_line: int, growth: int) -> BlockChange:
        """Find the blocks' starts again after an edit, parsing as few lines as possible.

        The edit replaced the lines from `first_line` to `last_line`, and added `growth` lines.
        Parsing begins two blocks earlier, since an edit can join a block to the one above. It
        ends once a block below the edit starts at the same text and in the same state as before,
        because all that follows must then be unchanged.

        For example, take seven Markdown paragraphs, A to G, which are blocks 0 to 6:

        - A blank line is typed in the middle of D. Parsing B to F gives B, C, D1, D2, E, F. E
          starts as it did, and B and C are the same, so the result is `BlockChange(3, 1, 2)`.
        - A code fence is opened at the start of D. Now neither E nor F starts a block, so the
          window widens, here to the end. D to G become one block: `BlockChange(3, 4, 1)`.
        """
        first, last = self.block_at(first_line), self.block_at(last_line)
        old = self._bounds.copy()  # the old starts, with the line numbers that they now have
        old[last + 1 :] += growth
        # The old blocks from `low` up to `high` are the ones to replace.
        low, high = max(first - 2, 0), last + 1
        header_lines = self.syntax.header_line_count(self.lines[0])
        if first_line < header_lines:  # the edit may move the end of the front matter
            low, high = 0, high + int(old[high:].searchsorted(header_lines))

        def old_start(block: int) -> BlockStart:
            return BlockStart(int(old[block]), *self._states[block])

        # Widen the window until it holds an old start below the edit, or reaches the end.
        first_untouched = high
        while True:
            stop = min(high + 2, self.block_count)
            old_cuts = {*old[low : first + 1].tolist(), *old[last + 1 : stop].tolist()}
            starts = self._choose_starts(old_start(low), old[stop], old_cuts)
            known = set(starts)
            unchanged = [b for b in range(first_untouched, stop) if old_start(b) in known]
            if unchanged or stop == self.block_count:
                high = unchanged[0] if unchanged else stop
                break
            high += 2 * (high - low)
        starts = [start for start in starts if start.line < old[high]]

        # Blocks before the edit that came out the same are not reported.
        while low < first and len(starts) > 1 and starts[1] == old_start(low + 1):
            low, starts = low + 1, starts[1:]
        self._bounds = np.concatenate([old[:low], [start.line for start in starts], old[high:]])
        self._states[low:high] = [(start.state, start.is_inner) for start in starts]
        # These are placeholders, which `_propagate_label_scope` fills in.
        self._label_scopes[low + 1 : high] = [EMPTY_SCOPE] * (len(starts) - 1)
        return BlockChange(low, high - low, len(starts))

    def _propagate_label_scope(self, change: BlockChange) -> BlockChange:
        """Update the label scopes from the changed blocks down, until one is as it was.

        Return `change`, extended over the further blocks whose scope changed. Typing `Passwords:`
        above a list, for example, changes the prose of each of its items.
        """
        changed_end = change.first + change.added
        block = change.first
        while block < self.block_count:
            label_scope = self._label_scope_after(block)
            block += 1
            if block >= changed_end and label_scope == self._label_scopes[block]:
                break
            self._label_scopes[block] = label_scope
        further = block - changed_end
        return BlockChange(change.first, change.removed + further, change.added + further)

    def _label_scope_after(self, block: int) -> LabelScope:
        lines = list(map(clipped, self._source_of(block)))
        if self._label_scopes[block] == EMPTY_SCOPE and not _may_hold_label(lines):
            return EMPTY_SCOPE
        return self._redact(block, lines, None)[1]

    def _redact(self, block: int, lines: list[str], cursor: str | None) -> tuple[str, LabelScope]:
        state, _ = self._states[block]
        return self._redact_cached(tuple(lines), state, self._label_scopes[block], cursor)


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
    """Return `split_lines(head + text + tail)` without searching `head` and `tail`.

    Each of those is part of one line, and may be huge.
    """
    if tail == "\r\n":
        text, tail = text + tail, ""
    lines = split_lines(head[-1:] + text + tail[:1])
    lines[0] = head[:-1] + lines[0]
    lines[-1] += tail[1:]
    if tail[1:].endswith(("\r", "\n")):
        lines.append("")
    return lines


def _parts_of(text: str) -> Iterator[str]:
    """Yield parts of at most `PART_SIZE`, each ending after a sentence or else after a word."""
    start = 0
    while len(text) - start > PART_SIZE:
        limit = start + PART_SIZE
        period = text.rfind(". ", limit - 1000, limit)
        gap = period + 1 if period >= 0 else text.rfind(" ", start + 1, limit)
        stop = gap + 1 if gap > start else limit
        yield text[start:stop]
        start = stop
    yield text[start:]
