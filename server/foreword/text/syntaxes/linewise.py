"""The base class for formats that are read a line at a time, such as LaTeX, Org and mail.

A subclass is a state machine. Its `read_line` takes a line and the state before it, and returns a
`Line` and the state after it. `Linewise` joins those lines into paragraphs and finds the blocks.

These formats' full parsers are not used, because they cannot resume in mid-document, and take an
unclosed construct for text. Knowing only what is prose needs far less than they do.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar, cast

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import TOP, BlockStart, Paragraph, ParagraphKind, State, Syntax
from foreword.text.syntaxes.tables import NEW_CELL, NEW_ROW, joined_by_column

OwnState = TypeVar("OwnState", bound=State)

_LONGEST_LINE = 20_000  # characters. Only the ends of a longer one can change the state


class Line(NamedTuple):
    """What one line of source contributes to the prose."""

    text: str = ""  # if empty, the line ends a paragraph; if only space, it is passed over
    opens: bool = False  # it begins a paragraph, as a list item does
    kind: ParagraphKind = ParagraphKind.TEXT
    level: int = 0  # as in `Paragraph`
    underlines: int = 0  # the level of the heading that it makes of the line above
    column: int = 0  # of the cell in which a row's line begins
    is_side_by_side: bool = False  # it holds a line of each of the row's cells
    sets_kind_above: bool = False  # it joins the paragraph above, and gives that its own kind


# A line that ends a paragraph, one that is not prose, and one that is passed over.
BREAK, CODE, NOTHING = Line(), Line(OPAQUE_MARKER), Line(" ")


class Linewise(Syntax, Generic[OwnState]):
    """A syntax that is read line by line. A subclass gives `first_state` and `read_line`."""

    marks_code = True
    first_state: OwnState

    def __init__(self) -> None:
        # The lines around the cursor are read again at every keystroke.
        self._read_line_cached = lru_cache(maxsize=2000)(self.read_line)

    def read_line(self, line: str, state: OwnState) -> tuple[Line, OwnState]:
        """Return what a line, given without its line end, contributes, and the state after it.

        Results are cached, so they must depend on the arguments alone.
        """
        raise NotImplementedError

    def inline(self, text: str) -> str:
        """Return a paragraph's text without inline markup, which may span its lines."""
        return text

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        starts = []
        last = BREAK
        for row, (line, before) in enumerate(self._read(list(map(_ends_of, lines)), state)):
            if row:
                starts.append(BlockStart(row, before, is_inner=not _begins_paragraph(line, last)))
            last = last if _is_nothing(line) else line
        return starts

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        """Read the lines, group them into paragraphs, and strip each one's inline markup."""
        groups: list[list[Line]] = []
        last = BREAK
        for line, _ in self._read(lines, state):
            if _is_nothing(line):
                continue
            if line.underlines and last.text:
                groups[-1][0] = groups[-1][0]._replace(
                    kind=ParagraphKind.HEADING, level=line.underlines
                )
            elif line.sets_kind_above and last.text:
                groups[-1] = [part._replace(kind=line.kind) for part in (*groups[-1], line)]
            elif _begins_paragraph(line, last):
                groups.append([line])
            elif line.text and not line == last == CODE:
                groups[-1].append(line)
            last = line
        return [paragraph for group in groups for paragraph in self._paragraphs_of(group)]

    def _paragraphs_of(self, lines: list[Line]) -> list[Paragraph]:
        """Return the one paragraph that lines make, or the rows if they are of a table."""
        first, texts = lines[0], [line.text.strip(" ") for line in lines]
        text = joined_by_column(texts) if first.is_side_by_side else "\t".join(texts)
        if first.kind is not ParagraphKind.ROW:
            return [Paragraph(self.inline(text).strip(" "), first.kind, first.level)]
        rows = (NEW_CELL * first.column + text).split(NEW_ROW)
        return [Paragraph(self._row_text(row), ParagraphKind.ROW) for row in rows if row.strip()]

    def _row_text(self, row: str) -> str:
        return NEW_CELL.join(self.inline(cell).strip() for cell in row.split(NEW_CELL))

    def _read(self, lines: Sequence[str], state: State) -> Iterator[tuple[Line, OwnState]]:
        """Yield what each line contributes, and the state before it."""
        before = self.first_state if state == TOP else cast(OwnState, state)
        for text in lines:
            text = text.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff").expandtabs()
            read = self._read_line_cached if len(text) < _LONGEST_LINE else self.read_line
            line, after = read(text, before)
            # A list item lies within those that are indented less.
            if line.kind is ParagraphKind.TEXT and line.level:
                line = line._replace(level=line.level + indent_of(text))
            yield line, before
            before = after


def heading(text: str, level: int) -> Line:
    return Line(text, opens=True, kind=ParagraphKind.HEADING, level=level)


def item(text: str, depth: int = 1) -> Line:
    """Return the line that opens a list item, `depth` lists deep."""
    return Line(text, opens=True, level=depth) if text.strip() else BREAK


def row(cells: Sequence[str]) -> Line:
    """Return a line that is a whole row of a table."""
    text = NEW_CELL.join(cell.strip() for cell in cells)
    return Line(text, opens=True, kind=ParagraphKind.ROW) if text.strip() else NOTHING


def part_of_table(text: str, column: int) -> Line:
    """Return a line that begins in the cell of `column`, and holds NEW_CELL and NEW_ROW."""
    text = text.strip(" ")
    return Line(text or " ", opens=text.startswith(NEW_ROW), kind=ParagraphKind.ROW, column=column)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_nothing(line: Line) -> bool:
    """Tell whether a line is mere space. The separator of an empty cell is more than that."""
    return line.text.isspace() and (line.kind is not ParagraphKind.ROW or line.text == " ")


def _begins_paragraph(line: Line, last: Line) -> bool:
    changes_kind = line.kind is not last.kind and not line.sets_kind_above
    is_apart = line.opens or not last.text or changes_kind
    return is_apart and bool(line.text) and not _is_nothing(line)


def _ends_of(line: str) -> str:
    half = _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else line[:half] + line[-half:]
