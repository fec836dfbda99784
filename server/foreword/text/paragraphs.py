"""What a syntax makes of a document's lines, whatever its markup."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    HEADER_ROW = auto()
    ROW = auto()


class Paragraph(NamedTuple):
    text: str  # a tab stands where a line was wrapped, and a line feed between a row's cells
    kind: Kind = Kind.TEXT
    level: int = 0  # a heading's rank, or else how many lists lie around it


class BlockStart(NamedTuple):
    """A line at which parsing can begin afresh."""

    line: int
    # Lines that hold no prose, and put the parser into the state that it has here.
    lead_in: tuple[str, ...] = ()
    # Inside a paragraph, table or the like. Only long ones are cut there.
    is_inner: bool = False
