"""AsciiDoc, as Asciidoctor reads it."""

from typing import NamedTuple

import regex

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
    without_markup,
)
from foreword.text.syntaxes.tables import CellCount

_CODE_FENCE = regex.compile(r"(-{4,}|\.{4,}|\+{4,}|/{4,})$|(```)[^`]*$")
_PROSE_FENCE = regex.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'''|<<<|[:!]={3,}")
_TABLE_FENCE = regex.compile(r"[|,]={3,}")
_COLUMNS = regex.compile(r"""\[.*\bcols=(?|"([^"]*)"|'([^']*)'|([^,\]]*))""")
_UNDERLINE = regex.compile(r"([-=~^+])\1+")
_ATTRIBUTES = regex.compile(r"\[[^\]]*\]{0,2}|\[[^\[\]]*\[.*\]")
_CODE_STYLE = regex.compile(
    r"\[(?:source|listing|literal|pass|stem|latexmath|asciimath|comment|plantuml|mermaid|ditaa"
    r"|graphviz|synopsis|,)"
)
_SETTING = regex.compile(r":!?[\w-]+!?(?::(?: .*)?)?|[\w-]+::\S*(?:\[.*)?(?<!:)")
_HEADING = regex.compile(r"(={1,6}|#{1,6}) +")
_LABEL = regex.compile(r"\.(?=[^\s.])|(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): +")
_MARKER = regex.compile(r"(?:\*{1,5}|-|\.{1,5}|\d+\.|[a-z]\.|<[\d.]+>)(?: +\[[ x*]\])?(?: +|$)")
_TERM = regex.compile(r"(?<=\S)(?::{2,4}|;;)(?: +|$)")
_CELL = regex.compile(r"(?:(?<!\S)(?:(?P<span>\d\d?)[+*])?[\d.+*<>^]*[adehlms]?)?(?<!\\)\|")
_INLINE = regex.compile(
    r"``(?P<text>[^`]+?)''(?!\w)|`(?P<text>\w[\w ]*)'(?![\w`])"  # quotations, in the old way
    r"|(?<!\w)[\"']`(?P<text>)|`[\"'](?P<text>)(?!\w)|``.*?(?:``|$)|`[^`]*+`?"
    r"|\+\+(?P<text>[^\w\s+]{1,3}|_)\+\+"  # an escaped sign
    r"|\+\+\+.*?(?:\+\+\+|$)|\+\+\S.*?\+\+|(?<![\w+])\+(?=[^\s+])[^+]*+(?<=\S)\+(?!\w)"
    r"|\b(?:footnote:[\w-]*|(?:link|xref|mailto|https?):[^\s\[]*+)\[(?P<text>[^\]]*?)\^?(?:\]|$)"
    r"|\b\w+:[^\s\[]*+\[[^\]]*+\]?"
    r"|<<[^,>]*+, ?(?P<text>[^>]*+)>{0,2}|<<[^>]*+>{0,2}|\{[\w-]*+\}\[(?P<text>[^\]]*+)\]?"
    r"|\{[\w-]*+\}?|\[\[[^\]]*+\]{0,3}"
    r"|\[[.#]?[\w .#-]*\](?=[#_*`])(?P<text>)| \+(?=\t|$)(?P<text>)"
    r"|(?:(?<![\w&])#(?=\p{L})|(?<=\p{L}{2})#(?!\w))(?P<text>)",
    regex.DOTALL,
)


class _State(NamedTuple):
    fence: str = ""  # that will close the code which is open
    in_code_paragraph: bool = False
    has_code_style: bool = False  # `[source]` stood above
    in_paragraph: bool = False
    in_list: bool = False  # where an indented line is text, and not code
    title_length: int = 0  # of the last line, if an underline could make it a heading


class _Table(NamedTuple):
    fence: str = ""  # that will close it; none if only its attributes have been read
    cells: CellCount = CellCount()


class AsciiDoc(Linewise[tuple[_State, _Table]]):
    suffixes = (".adoc", ".asciidoc")
    language_ids = ("asciidoc", "adoc", "asciidoctor")
    first_state = (_State(), _Table())

    def read_line(
        self, line: str, state: tuple[_State, _Table]
    ) -> tuple[Line, tuple[_State, _Table]]:
        block, table = state
        if not block.fence and _TABLE_FENCE.fullmatch(fence := line.strip()):
            return BREAK, (_State(), _Table() if table.fence else table._replace(fence=fence))
        if table.fence:
            return _read_table_line(line, block, table)
        if columns := _COLUMNS.match(line):
            table = _Table(cells=CellCount(width=_column_count(columns[1])))
        elif line.strip() and not line.startswith(("[", ".")):  # which may precede a table
            table = _Table()
        read, block = _read_line(line, block)
        return read, (block, table)

    def inline(self, text: str) -> str:
        return without_markup(_INLINE, text)


def _column_count(columns: str) -> int:
    """Count the columns in the attribute `cols`: 3 for `3`, for `1,2,1` and for `2*,a`."""
    if columns.isdecimal():
        return int(columns[:3])
    repeats = (regex.match(r" *([0-9]{1,3})\*", column) for column in regex.split("[,;]", columns))
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)


def _read_table_line(line: str, block: _State, table: _Table) -> tuple[Line, tuple[_State, _Table]]:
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
                sign, cells = cells.next_cell()
                text += sign
        text, block = text + line[end:], _State(in_paragraph=True)
        ends_first_row = cells.begun > table.cells.begun + 1
    if ends_first_row and not cells.width:
        cells = cells._replace(width=cells.begun)
    return part_of_table(text, column), (block, table._replace(cells=cells))


def _read_line(line: str, state: _State) -> tuple[Line, _State]:
    text = line.strip()
    if state.fence:
        return (BREAK, _State()) if line.rstrip() == state.fence else (CODE, state)
    if not text:
        return BREAK, _State(in_list=state.in_list and not state.in_paragraph)
    fits_title = state.title_length and abs(len(text) - state.title_length) < 2
    if fits_title and _UNDERLINE.fullmatch(text):
        return Line(underlines="=-~^+".index(text[0]) + 1), _State()
    if fence := _CODE_FENCE.match(line.rstrip()):
        return CODE, _State(fence=fence[1] or fence[2])
    if _PROSE_FENCE.fullmatch(text):
        return BREAK, _State(fence=text if state.has_code_style and text == "--" else "")
    if line.startswith("//"):
        return NOTHING, state
    if line.startswith("[") and _ATTRIBUTES.fullmatch(text):
        is_code = state.has_code_style or bool(_CODE_STYLE.match(text))
        return BREAK, _State(has_code_style=is_code)
    if state.in_code_paragraph:
        return CODE, state
    if _SETTING.fullmatch(line.rstrip()):
        return BREAK, _State()
    return _text_line(line, state)


def _text_line(line: str, state: _State) -> tuple[Line, _State]:
    text, going_on = line.strip(), _State(in_paragraph=True)
    if not state.in_paragraph and (label := _LABEL.match(line)):
        after = _State(has_code_style=state.has_code_style) if line[0] == "." else going_on
        return Line(line[label.end() :], opens=True), after
    if state.has_code_style:
        return CODE, _State(in_code_paragraph=True)
    if title := _HEADING.match(line):
        return heading(line[title.end() :], len(title[1])), _State()
    if marker := _MARKER.match(text):
        return item(text[marker.end() :], len(marker[0].split()[0])), going_on
    if line[0] == " " and not (state.in_paragraph or state.in_list):
        return CODE, _State(in_code_paragraph=True)
    if text.startswith("|"):  # of a table whose fence is not typed yet
        return row(text.split("|")[1:]), going_on
    if term := _TERM.search(text):
        description = text[term.end() :]
        after = going_on if description else _State(in_list=True)
        return item(f"{text[: term.start()]}: {description}"), after
    return Line(text), going_on._replace(title_length=0 if state.in_paragraph else len(text))
