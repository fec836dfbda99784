"""What the syntaxes share that are read a line at a time, from a state to a state.

Their full parsers cannot resume in mid-document, and take an unclosed construct for text. Knowing
only what is prose needs far less than they do.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar, cast

from foreword.text.syntax import TOP, BlockStart, Kind, Paragraph, State, Syntax
from foreword.text.tokens import OPAQUE_SIGN

OwnState = TypeVar("OwnState", bound=State)

_LONGEST_LINE = 20_000  # characters. Only the ends of a longer one can change the state


class Line(NamedTuple):
    """A line's part in the prose. With no text it ends a paragraph; mere space does not."""

    text: str = ""
    opens: bool = False  # it begins a paragraph, as a list item does
    kind: Kind = Kind.TEXT
    level: int = 0
    underlines: int = 0  # the rank of the heading that it makes of the line above


BREAK, CODE, NOTHING = Line(), Line(OPAQUE_SIGN), Line(" ")


class Linewise(Syntax, Generic[OwnState]):
    marks_code = True
    first_state: OwnState

    def __init__(self) -> None:
        # Each key has the lines around it read again.
        self._read_again = lru_cache(maxsize=2000)(self.read_line)

    def read_line(self, line: str, state: OwnState) -> tuple[Line, OwnState]:
        """`line` has no line end. The state that is returned holds after it."""
        raise NotImplementedError

    def inline(self, text: str) -> str:
        """A paragraph without the markup that may span its lines."""
        return text

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        starts = []
        last = BREAK
        for row, (line, before) in enumerate(self._read(list(map(_ends_of, lines)), state)):
            if row:
                starts.append(BlockStart(row, before, is_inner=not _begins(line, last)))
            last = last if line.text.isspace() else line
        return starts

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        groups: list[list[Line]] = []
        last = BREAK
        for line, _ in self._read(lines, state):
            if line.text.isspace():
                continue
            if line.underlines and last.text:
                groups[-1][0] = groups[-1][0]._replace(kind=Kind.HEADING, level=line.underlines)
            elif _begins(line, last):
                groups.append([line])
            elif line.text and not line == last == CODE:
                groups[-1].append(line)
            last = line
        return list(map(self._paragraph_of, groups))

    def _paragraph_of(self, lines: list[Line]) -> Paragraph:
        text = self.inline("\t".join(line.text.strip(" ") for line in lines))
        return Paragraph(text.strip(" "), lines[0].kind, lines[0].level)

    def _read(self, lines: Sequence[str], state: State) -> Iterator[tuple[Line, OwnState]]:
        """Each line's part, and the state before it."""
        before = self.first_state if state == TOP else cast(OwnState, state)
        for text in lines:
            text = text.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff").expandtabs()
            read = self._read_again if len(text) < _LONGEST_LINE else self.read_line
            line, after = read(text, before)
            if line.opens and line.level:  # a list item lies within those that are indented less
                line = line._replace(level=line.level + indent_of(text))
            yield line, before
            before = after


def heading(text: str, rank: int) -> Line:
    return Line(text, kind=Kind.HEADING, level=rank)


def item(text: str, depth: int = 1) -> Line:
    return Line(text, opens=True, level=depth) if text.strip() else BREAK


def row(cells: Sequence[str]) -> Line:
    text = "\n".join(cell.strip() for cell in cells)
    return Line(text, kind=Kind.ROW) if text.strip() else NOTHING


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _begins(line: Line, last: Line) -> bool:
    stands_alone = line.kind in (Kind.HEADING, Kind.ROW)
    is_apart = line.opens or stands_alone or not last.text or line.kind is not last.kind
    return is_apart and bool(line.text.strip())


def _ends_of(line: str) -> str:
    half = _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else line[:half] + line[-half:]
