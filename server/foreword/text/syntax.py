"""The first seam: what the rest of Foreword needs to know about a kind of document."""

import re
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

# What a syntax must remember from the lines above, such as that a verbatim block is open.
# Only that syntax looks inside it. Equal states must read the same lines in the same way.
State = Hashable
TOP: State = "top"  # before a document's first line

_LETTERED_MARKER = re.compile(r"[\s>]*\(?(?:[a-z]|[ivx]{2,4})[.)] +|[\s>]*[-+*] \[[xX]\] +")


class ParagraphKind(Enum):
    TEXT = auto()
    HEADING = auto()
    HEADER_ROW = auto()
    ROW = auto()
    QUOTED = auto()  # someone else's words, in a mail


class Paragraph(NamedTuple):
    text: str  # a tab stands where a line was wrapped, and a line feed between a row's cells
    kind: ParagraphKind = ParagraphKind.TEXT
    level: int = 0  # a heading's rank, or else how many lists lie around it


class BlockStart(NamedTuple):
    """A line at which parsing can begin afresh, given the state."""

    line: int
    state: State
    # Inside a paragraph, table or the like. Only long ones are cut there.
    is_inner: bool = False


class PartialLink(NamedTuple):
    """Markup that is being typed, and that takes a name instead of words."""

    sign: str  # that opened it
    typed: str
    choices: tuple[str, ...] = ()  # if the syntax knows them; or else the writer's text does


class Correspondents(NamedTuple):
    """The words of their names, first names first."""

    writer: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()


class Syntax(Protocol):
    """Lines come with their ends. A subclass inherits the cautious answers given here."""

    suffixes: tuple[str, ...] = ()  # of the files that are learned from, in lower case
    file_names: tuple[str, ...] = ()  # that have this syntax whatever the editor says
    language_ids: tuple[str, ...] = ()
    # Whether logs and keys would stand in markup. If not, a file is checked for being one.
    marks_code: bool = False

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        """Those after the first line, in order. `state` holds at the first."""

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        """The prose in whole blocks, with OPAQUE_SIGN for what interrupts it."""

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
        """True only if this change to a line cannot move a block's start, or alter a state."""
        return False

    def header_reach(self, first_line: str) -> int:
        """How many lines from the top decide together where a header ends."""
        return 0

    def tab_indents(self, line_so_far: str) -> bool:
        """Whether only markup precedes the cursor, so that Tab belongs to the editor."""
        if line_so_far.rstrip().endswith("|") or _LETTERED_MARKER.fullmatch(line_so_far):
            return True
        return not any(map(str.isalpha, line_so_far))

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        return None

    def correspondents(self, lines: Sequence[str]) -> Correspondents:
        """Who a whole document is from and to, if it is a letter."""
        return Correspondents()


def clipped(line: str) -> str:
    """Enough of a line to tell its part in the structure, however long it is."""
    return line if len(line) <= 2000 else line[:1000] + line[-1000:]
