"""AsciiDoc, as Asciidoctor reads it."""

from typing import NamedTuple

import regex

from foreword.text.syntaxes.inline import Action, InlineMarkup
from foreword.text.syntaxes.linewise import (
    BREAK,
    CODE,
    NOTHING,
    Line,
    Linewise,
    heading,
    item,
    part_of_table,
    row,
)
from foreword.text.syntaxes.tables import CellCount

# The edge of a listing, literal, passthrough or comment block, or Markdown's fence.
_CODE_FENCE = regex.compile(r"(-{4,}|\.{4,}|\+{4,}|/{4,})$|(```)[^`]*$")
# The edge of an example, sidebar, quote or open block, or other markup that fills a line.
_PROSE_FENCE = regex.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'''|<<<|[:!]={3,}")
_TABLE_FENCE = regex.compile(r"[|,]={3,}")  # `|===`, or `,===` if commas separate the cells
# `[cols="1,2"]`. The group is the value, however it is quoted.
_COLUMNS = regex.compile(r"""\[.*\bcols=(?|"([^"]*)"|'([^']*)'|([^,\]]*))""")
_UNDERLINE = regex.compile(r"([-=~^+])\1+")
_ATTRIBUTES = regex.compile(r"\[[^\]]*\]{0,2}|\[[^\[\]]*\[.*\]")  # `[quote]`, `[[anchor]]`
# Attributes that make code of the next block.
_CODE_STYLE = regex.compile(
    r"""
    \[ (?: source|listing|literal|pass|stem|latexmath|asciimath|comment
         | plantuml|mermaid|ditaa|graphviz|synopsis
         | ,  # `[,ruby]` is short for `[source,ruby]`
       )
    """,
    regex.VERBOSE,
)
# A document's attribute, `:toc: left`, or a block macro, `image::a.png[]`.
_SETTING = regex.compile(r":!?[\w-]+!?(?::(?: .*)?)?|[\w-]+::\S*(?:\[.*)?(?<!:)")
_HEADING = regex.compile(r"(={1,6}|#{1,6}) +")
# The period of `.A block's title`, or `NOTE: `.
_TITLE_OR_ADMONITION = regex.compile(r"\.(?=[^\s.])|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): +")
_LIST_MARKER = regex.compile(
    r"""
    (?: \*{1,5} | - | \.{1,5} | \d+\. | [a-z]\. | <[\d.]+> )  # the last is a callout: `<1>`
    (?: [ ]+ \[[ x*]\] )?                                     # a checkbox
    (?: [ ]+ | $ )
    """,
    regex.VERBOSE,
)
_TERM = regex.compile(r"(?<=\S)(?::{2,4}|;;)(?: +|$)")  # the `:: ` of `term:: description`
# The bar that opens a cell, with any specifier before it: `2+^a|`
_CELL = regex.compile(
    r"""
    (?: (?<!\S)
        (?: (?P<span>\d\d?) [+*] )?  # how many columns it fills
        [\d.+*<>^]* [adehlms]?       # its alignment and style
    )?
    (?<!\\) \|
    """,
    regex.VERBOSE,
)
_INLINE = InlineMarkup(
    # A quotation in the old style: ``so'' or `so'
    (Action.UNWRAP, r"``(?P<text>[^`]+?)''(?!\w)|`(?P<text>\w[\w ]*)'(?![\w`])"),
    # The opening of a quotation in the new style: "`
    (Action.DELETE, r"(?<!\w)[\"']`"),
    # Its end: `"
    (Action.DELETE, r"`[\"'](?!\w)"),
    # Code: ``ls`` or `ls`
    (Action.HIDE, r"``.*?(?:``|$)|`[^`]*+`?"),
    # An escaped symbol: ++*++
    (Action.UNWRAP, r"\+\+(?P<text>[^\w\s+]{1,3}|_)\+\+"),
    # A passthrough: +++x+++ or ++x++ or +x+
    (
        Action.HIDE,
        r"\+\+\+.*?(?:\+\+\+|$)|\+\+\S.*?\+\+|(?<![\w+])\+(?=[^\s+])[^+]*+(?<=\S)\+(?!\w)",
    ),
    # A footnote or a link: footnote:[a note] or link:a.html[the page]
    (
        Action.UNWRAP,
        r"\b(?:footnote:[\w-]*|(?:link|xref|mailto|https?):[^\s\[]*+)"
        r"\[(?P<text>[^\]]*?)\^?(?:\]|$)",
    ),
    # Any other macro: kbd:[F1]
    (Action.HIDE, r"\b\w+:[^\s\[]*+\[[^\]]*+\]?"),
    # A cross-reference with text: <<intro, the start>>
    (Action.UNWRAP, r"<<[^,>]*+, ?(?P<text>[^>]*+)>{0,2}"),
    # One without: <<intro>>
    (Action.HIDE, r"<<[^>]*+>{0,2}"),
    # A link whose address is an attribute: {url}[the page]
    (Action.UNWRAP, r"\{[\w-]*+\}\[(?P<text>[^\]]*+)\]?"),
    # An attribute or an anchor: {version} or [[intro]]
    (Action.HIDE, r"\{[\w-]*+\}?|\[\[[^\]]*+\]{0,3}"),
    # The role before styled text: [.red]#
    (Action.DELETE, r"\[[.#]?[\w .#-]*\](?=[#_*`])"),
    # A line break: the end +
    (Action.DELETE, r" \+(?=\t|$)"),
    # Each edge of highlighted text: #so#
    (Action.DELETE, r"(?<![\w&])#(?=\p{L})|(?<=\p{L}{2})#(?!\w)"),
)


class _BlockState(NamedTuple):
    fence: str = ""  # that will close the code which is open
    in_code_paragraph: bool = False
    has_code_style: bool = False  # `[source]` stood above
    in_paragraph: bool = False
    in_list: bool = False  # where an indented line is text, and not code
    title_length: int = 0  # of the last line, if an underline could make it a heading


class _TableState(NamedTuple):
    fence: str = ""  # that will close it; none if only its attributes have been read
    cells: CellCount = CellCount()


class AsciiDoc(Linewise[tuple[_BlockState, _TableState]]):
    """AsciiDoc. Its state is the block and the table that are open."""

    suffixes = (".adoc", ".asciidoc")
    language_ids = ("asciidoc", "adoc", "asciidoctor")
    first_state = (_BlockState(), _TableState())

    def read_line(
        self, line: str, state: tuple[_BlockState, _TableState]
    ) -> tuple[Line, tuple[_BlockState, _TableState]]:
        """Follow a table's attributes and fences, and read the line as inside or outside one."""
        block, table = state
        if not block.fence and _TABLE_FENCE.fullmatch(fence := line.strip()):
            table = _TableState() if table.fence else table._replace(fence=fence)
            return BREAK, (_BlockState(), table)
        if table.fence:
            return _read_table_line(line, block, table)
        if columns := _COLUMNS.match(line):
            table = _TableState(cells=CellCount(width=_column_count(columns[1])))
        elif line.strip() and not line.startswith(("[", ".")):  # which may precede a table
            table = _TableState()
        read, block = _read_line(line, block)
        return read, (block, table)

    def inline(self, text: str) -> str:
        return _INLINE.strip(text)


def _column_count(columns: str) -> int:
    """Count the columns in the attribute `cols`: 3 for `3`, for `1,2,1` and for `2*,a`."""
    if columns.isdecimal():
        return int(columns[:3])
    repeats = (regex.match(r" *([0-9]{1,3})\*", column) for column in regex.split("[,;]", columns))
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)


def _read_table_line(
    line: str, block: _BlockState, table: _TableState
) -> tuple[Line, tuple[_BlockState, _TableState]]:
    """Read a line inside a table. Without `cols`, the first row's cells set the width."""
    if table.fence.startswith(","):
        return row(line.split(",")), (block, table)
    cells, column = table.cells, table.cells.column
    if block.fence or line.startswith("//") or not _CELL.search(line):
        read, block = _read_line(line, block)
        text = read.text
        ends_first_row = not line.strip()
    else:
        text, end = "", 0
        for bar in _CELL.finditer(line):
            text, end = text + line[end : bar.start()], bar.end()
            for _ in range(int(bar["span"] or 1)):
                separator, cells = cells.next_cell()
                text += separator
        text, block = text + line[end:], _BlockState(in_paragraph=True)
        ends_first_row = cells.begun > table.cells.begun + 1
    if ends_first_row and not cells.width:
        cells = cells._replace(width=cells.begun)
    return part_of_table(text, column), (block, table._replace(cells=cells))


def _read_line(line: str, state: _BlockState) -> tuple[Line, _BlockState]:
    """Read a line that opens no table cell: a fence, attributes, a comment, code or text."""
    text = line.strip()
    if state.fence:
        return (BREAK, _BlockState()) if line.rstrip() == state.fence else (CODE, state)
    if not text:
        return BREAK, _BlockState(in_list=state.in_list and not state.in_paragraph)
    fits_title = state.title_length and abs(len(text) - state.title_length) < 2
    if fits_title and _UNDERLINE.fullmatch(text):
        return Line(underlines="=-~^+".index(text[0]) + 1), _BlockState()
    if fence := _CODE_FENCE.match(line.rstrip()):
        return CODE, _BlockState(fence=fence[1] or fence[2])
    if _PROSE_FENCE.fullmatch(text):
        return BREAK, _BlockState(fence=text if state.has_code_style and text == "--" else "")
    if line.startswith("//"):
        return NOTHING, state
    if line.startswith("[") and _ATTRIBUTES.fullmatch(text):
        is_code = state.has_code_style or bool(_CODE_STYLE.match(text))
        return BREAK, _BlockState(has_code_style=is_code)
    if state.in_code_paragraph:
        return CODE, state
    if _SETTING.fullmatch(line.rstrip()):
        return BREAK, _BlockState()
    return _text_line(line, state)


def _text_line(line: str, state: _BlockState) -> tuple[Line, _BlockState]:
    """Read a line that may hold prose: a title, a heading, an item or part of a paragraph."""
    text, in_paragraph = line.strip(), _BlockState(in_paragraph=True)
    if not state.in_paragraph and (prefix := _TITLE_OR_ADMONITION.match(line)):
        after = _BlockState(has_code_style=state.has_code_style) if line[0] == "." else in_paragraph
        return Line(line[prefix.end() :], opens=True), after
    if state.has_code_style:
        return CODE, _BlockState(in_code_paragraph=True)
    if title := _HEADING.match(line):
        return heading(line[title.end() :], len(title[1])), _BlockState()
    if marker := _LIST_MARKER.match(text):
        return item(text[marker.end() :], len(marker[0].split()[0])), in_paragraph
    if line[0] == " " and not (state.in_paragraph or state.in_list):
        return CODE, _BlockState(in_code_paragraph=True)
    if text.startswith("|"):  # of a table whose fence is not typed yet
        return row(text.split("|")[1:]), in_paragraph
    if term := _TERM.search(text):
        description = text[term.end() :]
        after = in_paragraph if description else _BlockState(in_list=True)
        return item(f"{text[: term.start()]}: {description}"), after
    return Line(text), in_paragraph._replace(title_length=0 if state.in_paragraph else len(text))
