"""Typst, in which markup, code and maths nest inside each other.

The state is a stack of the delimiters that are open, and its top decides how the text is read. In
`#figure(caption: [A $x` the stack is `(`, `[`, `$`. Text is prose only when the stack is empty or
has `[` on top. In the prose, one OPAQUE_MARKER stands for anything else, so that the words on
either side of it do not look adjacent.
"""

from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes.linewise import (
    BREAK,
    NOTHING,
    Line,
    Linewise,
    heading,
    item,
    part_of_table,
)
from foreword.text.syntaxes.tables import CellCount

# Two entries on the stack that are not plain delimiters.
_STATEMENT = "#"  # such as `#let`, which ends with its line
_DISPLAY_MATHS = "$ "  # which, unlike inline maths, may span blank lines
_DEEPEST = 50  # entries on the stack that are kept from line to line

# The next token in each mode. A group `opener` pushes on the stack, and `closer` pops. A
# `comment` leaves no trace in the prose, nor does the name of a call that `content` follows.
_RAW_MATHS_OR_COMMENT = r"(?P<opener>```+|`|\$|/\*)|(?P<comment>//.*)"
_IN_MARKUP = regex.compile(
    rf"""
      \\.?                # an escaped symbol
    | https?://[^\s\]]*   # in which `//` opens no comment
    | {_RAW_MATHS_OR_COMMENT}
    | (?P<opener>\#) (?= (?:let|set|show|import|include|if|for|while|context) \b )
      # A variable or a call: `#name`, `#a.b(`, `#emph[`, or `.method(` after another call
    | (?: \# | (?<=[)\]])\. ) [\p{{L}}_][\w-]*+ (?: \.\p{{L}}[\w-]*+ )*
      (?: (?P<opener>\() | (?=(?P<content>\[)) )?
    | \# (?P<opener>[({{]) | (?P<opener>\[) | (?P<closer>\])
    | (?P<comment> <[\p{{L}}_][\w:.-]*+>? )   # a label, `<intro>`, is dropped as a comment is
    | (?<!\w) @[\w-]+ (?:[:.][\w-]+)*         # a reference: `@intro`
    | ~                                       # a space that does not break
    """,
    regex.VERBOSE,
)
_STRING = r'"(?:\\.|[^"\\])*+"?'
_IN_CODE = regex.compile(
    rf"{_STRING}|{_RAW_MATHS_OR_COMMENT}|(?P<opener>[(\[{{])|(?P<closer>[)\]}};])"
)
_IN_MATHS = regex.compile(r'\\.|"[^"$]*"|(?P<closer>\$)')
_IN_COMMENT = regex.compile(r"(?P<opener>/\*)|(?P<closer>\*/)")  # comments nest

_HEADING = regex.compile(r"(=+) +")
_OPENS_TABLE = regex.compile(r"(?r)(?<![\w.-])table\(")  # matched backwards from the `(`
# `columns: 3` or `columns: (1fr, auto)`
_COLUMNS = regex.compile(r"columns: *(?:(?P<count>[0-9]{1,3})\b|\((?P<widths>[^()]*)\))")
_LIST_MARKER = regex.compile(r"(?:[-+/]|\d+\.)(?: +|$)")  # `- `, `/ `, `1. `


class _TypstState(NamedTuple):
    openers: tuple[str, ...] = ()
    table_depth: int = 0  # the stack's depth just inside `table(`, or 0 outside any table
    cells: CellCount = CellCount()


class Typst(Linewise[_TypstState]):
    """Typst. Its prose is the markup, including content in `[...]` however deep in code."""

    suffixes = (".typ",)
    language_ids = ("typst", "typst-ts")
    first_state = _TypstState()

    def read_line(self, line: str, state: _TypstState) -> tuple[Line, _TypstState]:
        """Scan a line for its prose, and classify it as table cells, a heading, an item or text."""
        if not line.strip():
            # Inline maths or raw text that was never closed ends with its paragraph.
            if state.openers[-1:] in (("$",), ("`",)):
                state = state._replace(openers=state.openers[:-1])
            # A blank line ends a paragraph, but means nothing between a table's cells.
            return (NOTHING if state.table_depth else BREAK), state
        scanner = _TypstScanner(state)
        text = scanner.prose_of(line).strip(" ")
        after = scanner.state_at_line_end()
        if scanner.was_in_table:
            return part_of_table(text, state.cells.column), after
        if title := _HEADING.match(text):
            return heading(text[title.end() :], len(title[1])), after
        if marker := _LIST_MARKER.match(text):
            return item(text[marker.end() :]), after
        return (Line(text) if text.strip() else NOTHING), after


class _TypstScanner:
    """Reads one line, and follows what it opens and closes."""

    def __init__(self, state: _TypstState) -> None:
        self._stack = list(state.openers)
        self._table_depth, self._cells = state.table_depth, state.cells
        self.was_in_table = bool(state.table_depth)

    def prose_of(self, line: str) -> str:
        """Return the line's prose, updating the stack and the table's cells token by token."""
        stack = self._stack
        # A line that begins in code, maths or raw text interrupts the prose. The code between a
        # table's cells does not, since the cells are kept apart anyway.
        interrupts = not (_is_markup(stack) or stack[-1] == "/*" or self._table_depth)
        parts = [OPAQUE_MARKER] if interrupts else []
        at = 0
        self._note_columns(line, 0)
        while token := _pattern_for(stack).search(line, at):
            was_markup = _is_markup(stack)
            opens_cell = token[0] == "[" and self._is_between_cells()
            # `#link("a")[text]` shows only its text, so at `)[` the call's marker is taken back.
            follows_call = at == token.start() and line.endswith(")[", 0, token.end())
            if was_markup and follows_call and parts[-1:] == [OPAQUE_MARKER]:
                parts.pop()
            if was_markup:
                parts += [line[at : token.start()], _text_for(token)]
            at = token.end()
            _update_stack(token, stack)
            self._follow_table(line, at)
            if opens_cell:
                separator, self._cells = self._cells.next_cell()
                parts.append(separator)  # which begins a new cell or a new row
            elif not was_markup and token[0] == "[":  # content inside code, such as a caption
                parts.append("\t")  # in prose, a tab is a line break inside a paragraph
            elif was_markup and token[0] == "]" and not _is_markup(stack):
                parts.append(" ")
        return "".join(parts) + (line[at:] if _is_markup(stack) else "")

    def state_at_line_end(self) -> _TypstState:
        while self._stack[-1:] == [_STATEMENT]:
            self._stack.pop()
        return _TypstState(tuple(self._stack[-_DEEPEST:]), self._table_depth, self._cells)

    def _is_between_cells(self) -> bool:
        return bool(self._table_depth) and "[" not in self._stack[self._table_depth :]

    def _follow_table(self, line: str, at: int) -> None:
        if len(self._stack) < self._table_depth:
            self._table_depth, self._cells = 0, CellCount()
        elif not self._table_depth and _OPENS_TABLE.match(line, endpos=at):
            self._table_depth, self.was_in_table = len(self._stack), True
            self._note_columns(line, at)

    def _note_columns(self, line: str, at: int) -> None:
        if self._table_depth and not self._cells.width and (found := _COLUMNS.search(line, at)):
            widths = (found["widths"] or "").strip(", ").split(",")
            self._cells = self._cells._replace(width=int(found["count"] or len(widths)))


def _update_stack(token: regex.Match[str], stack: list[str]) -> None:
    """Push the delimiter that a token opens, or pop the one that it closes."""
    opener, closer = token.groupdict().get("opener"), token.groupdict().get("closer")
    if opener == "$" and token.string[token.end() : token.end() + 1] in ("", " "):
        stack.append(_DISPLAY_MATHS)
    elif opener and (stack or opener != "["):  # at the top, brackets change nothing
        stack.append(opener)
    elif closer and stack and stack[-1] == _STATEMENT:
        stack.pop()
        if closer != ";" and stack:  # in `[#set text(red)]`, the `]` ends both
            stack.pop()
    elif closer and stack and closer != ";":
        stack.pop()


def _text_for(token: regex.Match[str]) -> str:
    """Return the text that stands in the prose for a token of markup."""
    if token["comment"] or token["content"] or token[0] in ("[", "]", "/*", "\\"):
        return ""
    if token[0].startswith("\\") and not token[0][1].isalnum():  # an escaped symbol
        return token[0][1]
    return " " if token[0] == "~" else OPAQUE_MARKER


def _is_markup(stack: list[str]) -> bool:
    return not stack or stack[-1] == "["


def _pattern_for(stack: list[str]) -> regex.Pattern[str]:
    if _is_markup(stack):
        return _IN_MARKUP
    if stack[-1].startswith("`"):
        return regex.compile(f"(?P<closer>{stack[-1]})")
    return {"$": _IN_MATHS, _DISPLAY_MATHS: _IN_MATHS, "/*": _IN_COMMENT}.get(stack[-1], _IN_CODE)
