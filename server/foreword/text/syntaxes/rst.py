"""reStructuredText, with Sphinx's directives and roles."""

from itertools import pairwise
from typing import NamedTuple

import regex

from foreword.text.secrets.labels import label_offsets
from foreword.text.syntax import ParagraphKind
from foreword.text.syntaxes import directives
from foreword.text.syntaxes.inline import Action, InlineMarkup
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
)
from foreword.text.syntaxes.tables import GRID_RULE, NEW_CELL, NEW_ROW

# This order is Sphinx's convention. To find the document's own would need all the text above.
_UNDERLINES_BY_LEVEL = "#*=-~^"
_UNDERLINE = regex.compile(r"([\p{P}\p{S}])\1{2,}")  # `=====`, of any one symbol
_SIMPLE_RULE = regex.compile(r"=+(?: +=+)+")  # `=====  =====`, in a simple table
_OTHER_RULE = regex.compile(r"-+(?: +-+)+|\|[-:| ]+\|")  # `-----  -----`, `|---|---|`
# In a `list-table`, `* - ` opens a row and `  - ` a further cell.
_LISTED_CELL = regex.compile(r" *(?:(?P<row>[*+-]) +)?(?P<cell>[*+-])(?: +|$)")
_BAR = regex.compile(r"(?<= )\|(?= )")  # between spaces
_MARKDOWN_HEADING = regex.compile(r"(#{1,6}) +(?=\S)")  # not reST, but its writer means a heading
# `.. note::` or `.. |logo| image::`. The group is the directive's name.
_DIRECTIVE = regex.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:.+-]+?) ?::(?: +|$)")
_FOOTNOTE = regex.compile(r"\.\. +\[[^\]\s]+\](?: +|$)")  # `.. [1] `
_EXPLICIT = regex.compile(r"(?:\.\.|__)(?: |$)")  # a comment or a link's target
# `- `, `#. `, `(a) `, or several for nested lists.
_LIST_MARKER = regex.compile(r"(?:(?:[-*+•]|\(?(?:\d+|[a-z#]|[ivx]+)[.)])(?: +|$))+")
_FIELD = regex.compile(r":(?=\S)[^:`]+:(?: +|$)")  # `:Author: `
_FIELD_BEGUN = regex.compile(r":\w[^:`]*")  # `:Auth`
_INLINE = InlineMarkup(
    # A link with code in its text: `the ``ls`` page <url>`_
    (Action.UNWRAP, r"`(?=``|\w)(?P<text>(?:[^`<]*+``[^`]++``)++[^`<]*?)\s*<[^`]*+`__?"),
    # Code: ``ls``
    (Action.HIDE, r"``.*?(?:``(?!`)|$)"),
    # A role that holds prose: :term:`word`
    (
        Action.UNWRAP,
        r":(?:emphasis|strong|term|dfn|abbr|title|guilabel):`(?P<text>[^`<]*+)(?:<[^`]*+)?`?",
    ),
    # A reference with a title: :ref:`the start <intro>`
    (Action.UNWRAP, r":(?:ref|doc|numref|download|any):`(?P<text>[^`<]+?)\s+<[^`]*+`?"),
    # Any other role: :func:`print`
    (Action.HIDE, r"(?<!\w):[\w:.+-]+:`[^`]*+`?"),
    # A link: `the page <url>`_
    (Action.UNWRAP, r"`(?P<text>[^`<]*?)\s*(?:<[^`]*+)?`__?"),
    # A link's target: _`this place`
    (Action.UNWRAP, r"_`(?P<text>[^`]*+)`?"),
    # The default role, or a role after its text: `x`:math:
    (Action.HIDE, r"`[^`]*+(?:`(?::[\w:]+:)?)?"),
    # A substitution: |version|
    (Action.HIDE, r"(?<!\S)\|[^|\s][^|\t]*+\|?_{0,2}"),
    # A role that is being typed: :fun
    (Action.HIDE, r"(?<!\S):\w[\w:.+-]*+"),
    # A footnote or citation: [1]_
    (Action.DELETE, r" ?\[[#*\w-]+\]_"),
    # An escaped space: H\ 2
    (Action.DELETE, r"\\ "),
    # An escaped symbol: \*
    (Action.UNWRAP, r"\\(?P<text>[|*_])"),
    # The two colons before a literal block, which show as one: Run this::
    (Action.UNWRAP, r"(?P<text>:):(?=\t|$)"),
)


class _RstState(NamedTuple):
    # Each `..._beyond` is an indent, or None. Lines that are indented further are not prose.
    code_beyond: int | None = None
    options_beyond: int | None = None  # a directive's options, up to a blank line
    literal_beyond: int | None = None  # the last line ended in `::`, so a blank one begins code
    comment_beyond: int | None = None  # the last line was `..` alone
    in_doctest: bool = False


class _RstTable(NamedTuple):
    """The table that is open: a grid table, a simple table or a `list-table`."""

    is_grid: bool = False
    column_starts: tuple[int, ...] = ()  # in a simple table
    may_end: bool = False  # the last line was a simple table's rule
    listed_beyond: int | None = None  # the indent of a `list-table` directive
    cell_indent: int = 0  # of the markers that open its cells
    column: int = 0


class Rst(Linewise[tuple[_RstState, _RstTable]]):
    """reStructuredText. Its state is the indented block and the table that are open."""

    suffixes = (".rst", ".rest")
    language_ids = ("restructuredtext", "rst", "rest")
    first_state = (_RstState(), _RstTable())

    def read_line(
        self, line: str, state: tuple[_RstState, _RstTable]
    ) -> tuple[Line, tuple[_RstState, _RstTable]]:
        block, table = state
        read, block = _read_line(line, block)
        if read != CODE:
            read, table = _as_table_line(line, read, table)
        return read, (block, table)

    def inline(self, text: str) -> str:
        return _INLINE.strip(text)


def _read_line(line: str, state: _RstState) -> tuple[Line, _RstState]:
    """Read a line without regard to any table that it lies in."""
    text, indent = line.strip(), indent_of(line)
    if not text:
        beyond = state.literal_beyond if state.code_beyond is None else state.code_beyond
        return BREAK, _RstState(code_beyond=beyond)
    if state.in_doctest or _is_beyond(indent, state.code_beyond):
        return CODE, state
    if _is_beyond(indent, state.comment_beyond):
        return CODE, _RstState(code_beyond=state.comment_beyond)
    is_option = text.startswith(":") and "`" not in text.split()[0]
    if is_option and _is_beyond(indent, state.options_beyond):
        return BREAK, state
    if text.startswith(">>>"):
        return CODE, _RstState(in_doctest=True)
    if marker := _LIST_MARKER.match(text):
        text, indent = text[marker.end() :], indent + marker.end()
    if directive := _DIRECTIVE.match(text):
        return _directive(directive[1].lower(), text[directive.end() :], indent)
    if label := _FOOTNOTE.match(text) or _FIELD.match(text):
        # A field's name is no prose, but a credential's must stay to govern its value.
        start = 1 if label_offsets(label[0]) else label.end()
        return item(text[start:]), _state_after(text, indent + 1)
    if text == "..":  # with a blank line below, it only separates two blocks
        return BREAK, _RstState(comment_beyond=indent)
    if _EXPLICIT.match(text):
        return BREAK, _RstState(code_beyond=indent)
    return (item(text) if marker else _plain_line(text)), _state_after(text, indent)


def _as_table_line(line: str, read: Line, table: _RstTable) -> tuple[Line, _RstTable]:
    """Turn `read` into part of a table, if the line opens one or lies in one."""
    text = line.strip()
    if not text:
        return read, _RstTable() if table.is_grid or table.may_end else table
    if _is_beyond(indent_of(line), table.listed_beyond):
        return _as_listed_cell(line, read, table)
    if text.startswith(".. list-table::"):
        return read, _RstTable(listed_beyond=indent_of(line))
    if GRID_RULE.fullmatch(text):
        return BREAK, _RstTable(is_grid=True)
    if table.is_grid and read.kind is ParagraphKind.ROW:
        return read._replace(opens=False, is_side_by_side=True), table
    if _SIMPLE_RULE.fullmatch(text):
        starts = tuple(run.start() for run in regex.finditer("=+", line))
        return BREAK, _RstTable(column_starts=starts, may_end=True)
    # A line that runs through the gaps between columns is no row, so the table was left open.
    gaps = [line[start - 1 : start] for start in table.column_starts[1:]]
    if gaps and not "".join(gaps).strip():
        bounds = pairwise([0, *table.column_starts[1:], len(line)])
        cells = [line[start:stop].strip() for start, stop in bounds]
        read = row(cells)._replace(opens=bool(cells[0]), is_side_by_side=True)
        return read, table._replace(may_end=False)
    return read, _RstTable()


def _as_listed_cell(line: str, read: Line, table: _RstTable) -> tuple[Line, _RstTable]:
    marker = _LISTED_CELL.match(line)
    if marker and marker["row"]:
        after = table._replace(cell_indent=marker.start("cell"), column=0)
        return part_of_table(NEW_ROW + read.text, 0), after
    if marker and marker.start("cell") == table.cell_indent:
        after = table._replace(column=table.column + 1)
        return part_of_table(NEW_CELL + read.text, table.column), after
    return part_of_table(read.text, table.column), table


def _directive(name: str, argument: str, indent: int) -> tuple[Line, _RstState]:
    if directives.holds_code(name):
        return CODE, _RstState(code_beyond=indent)
    title = Line(argument, opens=True) if directives.argument_is_prose(name) else BREAK
    return title, _state_after(title.text, indent + 3)._replace(options_beyond=indent)


def _plain_line(text: str) -> Line:
    if _OTHER_RULE.fullmatch(text) or text == "::" or _FIELD_BEGUN.fullmatch(text):
        return BREAK
    if _UNDERLINE.fullmatch(text):
        return Line(underlines=_UNDERLINES_BY_LEVEL.find(text[0]) + 1 or len(_UNDERLINES_BY_LEVEL))
    if hashes := _MARKDOWN_HEADING.match(text):
        return heading(text[hashes.end() :], len(hashes[1]))
    if text.startswith("| "):  # a table's row, or a line of verse
        is_row = text.endswith("|") or _BAR.search(text)
        return row(_BAR.split(text[1:].removesuffix("|"))) if is_row else Line(text[2:])
    return Line(text)


def _state_after(text: str, indent: int) -> _RstState:
    return _RstState(literal_beyond=indent if text.endswith("::") else None)


def _is_beyond(indent: int, limit: int | None) -> bool:
    return limit is not None and indent > limit
