"""reStructuredText, with Sphinx's directives and roles."""

from itertools import pairwise
from typing import NamedTuple

import regex

from foreword.text.secrets.labels import label_offsets
from foreword.text.syntax import ParagraphKind
from foreword.text.syntaxes import directives
from foreword.text.syntaxes.linewise import (
    BREAK,
    CODE,
    Line,
    Linewise,
    heading,
    indent_of,
    item,
    part_of_table,
    row,
    without_markup,
)
from foreword.text.syntaxes.tables import GRID_RULE, NEW_CELL, NEW_ROW

_RANKS = "#*=-~^"  # Sphinx's custom; the document's own order would need all that is above
_UNDERLINE = regex.compile(r"([\p{P}\p{S}])\1{2,}")
_SIMPLE_RULE = regex.compile(r"=+(?: +=+)+")
_OTHER_RULE = regex.compile(r"-+(?: +-+)+|\|[-:| ]+\|")
_LISTED_CELL = regex.compile(r" *(?:(?P<row>[*+-]) +)?(?P<cell>[*+-])(?: +|$)")
_BAR = regex.compile(r"(?<= )\|(?= )")
_MARKDOWN_HEADING = regex.compile(r"(#{1,6}) +(?=\S)")  # not reST, but its writer means a heading
_DIRECTIVE = regex.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:.+-]+?) ?::(?: +|$)")
_FOOTNOTE = regex.compile(r"\.\. +\[[^\]\s]+\](?: +|$)")
_EXPLICIT = regex.compile(r"(?:\.\.|__)(?: |$)")  # a comment or a link's target
_MARKER = regex.compile(r"(?:(?:[-*+•]|\(?(?:\d+|[a-z#]|[ivx]+)[.)])(?: +|$))+")
_FIELD = regex.compile(r":(?=\S)[^:`]+:(?: +|$)")
_FIELD_BEGUN = regex.compile(r":\w[^:`]*")
_INLINE = regex.compile(
    # First comes a link with code in its text.
    r"`(?=``|\w)(?P<text>(?:[^`<]*+``[^`]++``)++[^`<]*?)\s*<[^`]*+`__?"
    r"|``.*?(?:``(?!`)|$)"
    r"|:(?:emphasis|strong|term|dfn|abbr|title|guilabel):`(?P<text>[^`<]*+)(?:<[^`]*+)?`?"
    r"|:(?:ref|doc|numref|download|any):`(?P<text>[^`<]+?)\s+<[^`]*+`?"
    r"|(?<!\w):[\w:.+-]+:`[^`]*+`?"
    r"|`(?P<text>[^`<]*?)\s*(?:<[^`]*+)?`__?|_`(?P<text>[^`]*+)`?"
    r"|`[^`]*+(?:`(?::[\w:]+:)?)?"
    r"|(?<!\S)\|[^|\s][^|\t]*+\|?_{0,2}|(?<!\S):\w[\w:.+-]*+"
    r"|(?P<text>) ?\[[#*\w-]+\]_|\\ (?P<text>)|\\(?P<text>[|*_])|(?P<text>:):(?=\t|$)",
    regex.DOTALL,
)


class _State(NamedTuple):
    # Each is an indent beyond which lines are not prose, or None.
    code_beyond: int | None = None
    options_beyond: int | None = None  # up to a blank line
    literal_beyond: int | None = None  # the last line ended in `::`, so a blank one begins code
    comment_beyond: int | None = None  # the last line was `..` alone
    in_doctest: bool = False


class _Table(NamedTuple):
    """The table that is open, in one of three layouts."""

    is_grid: bool = False
    column_starts: tuple[int, ...] = ()  # in a simple table
    may_end: bool = False  # the last line was a simple table's rule
    listed_beyond: int | None = None  # the indent of a `list-table` directive
    cell_indent: int = 0  # of the markers that open its cells
    column: int = 0


class Rst(Linewise[tuple[_State, _Table]]):
    suffixes = (".rst", ".rest")
    language_ids = ("restructuredtext", "rst", "rest")
    first_state = (_State(), _Table())

    def read_line(
        self, line: str, state: tuple[_State, _Table]
    ) -> tuple[Line, tuple[_State, _Table]]:
        read, after = _read_line(line, state[0])
        read, table = (read, state[1]) if read == CODE else _as_table_line(line, read, state[1])
        return read, (after, table)

    def inline(self, text: str) -> str:
        return without_markup(_INLINE, text)


def _read_line(line: str, state: _State) -> tuple[Line, _State]:
    text, indent = line.strip(), indent_of(line)
    if not text:
        beyond = state.literal_beyond if state.code_beyond is None else state.code_beyond
        return BREAK, _State(code_beyond=beyond)
    if state.in_doctest or _is_beyond(indent, state.code_beyond):
        return CODE, state
    if _is_beyond(indent, state.comment_beyond):
        return CODE, _State(code_beyond=state.comment_beyond)
    is_option = text.startswith(":") and "`" not in text.split()[0]
    if is_option and _is_beyond(indent, state.options_beyond):
        return BREAK, state
    if text.startswith(">>>"):
        return CODE, _State(in_doctest=True)
    if marker := _MARKER.match(text):
        text, indent = text[marker.end() :], indent + marker.end()
    if directive := _DIRECTIVE.match(text):
        return _directive(directive[1].lower(), text[directive.end() :], indent)
    if label := _FOOTNOTE.match(text) or _FIELD.match(text):
        # A field's name is no prose, but a credential's must stay to govern its value.
        start = 1 if label_offsets(label[0]) else label.end()
        return item(text[start:]), _after(text, indent + 1)
    if text == "..":  # with a blank line below, it only parts two blocks
        return BREAK, _State(comment_beyond=indent)
    if _EXPLICIT.match(text):
        return BREAK, _State(code_beyond=indent)
    return (item(text) if marker else _plain_line(text)), _after(text, indent)


def _as_table_line(line: str, read: Line, table: _Table) -> tuple[Line, _Table]:
    """Give a line its place in a table, if it opens one or lies in one."""
    text = line.strip()
    if not text:
        return read, _Table() if table.is_grid or table.may_end else table
    if _is_beyond(indent_of(line), table.listed_beyond):
        return _as_listed_cell(line, read, table)
    if text.startswith(".. list-table::"):
        return read, _Table(listed_beyond=indent_of(line))
    if GRID_RULE.fullmatch(text):
        return BREAK, _Table(is_grid=True)
    if table.is_grid and read.kind is ParagraphKind.ROW:
        return read._replace(opens=False, is_side_by_side=True), table
    if _SIMPLE_RULE.fullmatch(text):
        starts = tuple(run.start() for run in regex.finditer("=+", line))
        return BREAK, _Table(column_starts=starts, may_end=True)
    # A line that runs through the gaps between columns is no row, so the table was left open.
    gaps = [line[start - 1 : start] for start in table.column_starts[1:]]
    if gaps and not "".join(gaps).strip():
        bounds = pairwise([0, *table.column_starts[1:], len(line)])
        cells = [line[start:stop].strip() for start, stop in bounds]
        read = row(cells)._replace(opens=bool(cells[0]), is_side_by_side=True)
        return read, table._replace(may_end=False)
    return read, _Table()


def _as_listed_cell(line: str, read: Line, table: _Table) -> tuple[Line, _Table]:
    marker = _LISTED_CELL.match(line)
    if marker and marker["row"]:
        after = table._replace(cell_indent=marker.start("cell"), column=0)
        return part_of_table(NEW_ROW + read.text, 0), after
    if marker and marker.start("cell") == table.cell_indent:
        after = table._replace(column=table.column + 1)
        return part_of_table(NEW_CELL + read.text, table.column), after
    return part_of_table(read.text, table.column), table


def _directive(name: str, argument: str, indent: int) -> tuple[Line, _State]:
    if directives.holds_code(name):
        return CODE, _State(code_beyond=indent)
    title = Line(argument, opens=True) if directives.argument_is_prose(name) else BREAK
    return title, _after(title.text, indent + 3)._replace(options_beyond=indent)


def _plain_line(text: str) -> Line:
    if _OTHER_RULE.fullmatch(text) or text == "::" or _FIELD_BEGUN.fullmatch(text):
        return BREAK
    if _UNDERLINE.fullmatch(text):
        return Line(underlines=_RANKS.find(text[0]) + 1 or len(_RANKS))
    if hashes := _MARKDOWN_HEADING.match(text):
        return heading(text[hashes.end() :], len(hashes[1]))
    if text.startswith("| "):  # a table's row, or a line of verse
        is_row = text.endswith("|") or _BAR.search(text)
        return row(_BAR.split(text[1:].removesuffix("|"))) if is_row else Line(text[2:])
    return Line(text)


def _after(text: str, indent: int) -> _State:
    return _State(literal_beyond=indent if text.endswith("::") else None)


def _is_beyond(indent: int, limit: int | None) -> bool:
    return limit is not None and indent > limit
