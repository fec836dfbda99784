"""The interface that a document format implements, and the types that it returns.

A syntax tells the rest of Foreword which parts of a document are prose. To add a format, subclass
`Syntax`, or `syntaxes.linewise.Linewise` if it can be read a line at a time. Then add an instance
to `SYNTAXES` in `syntaxes/__init__.py`.

A document is parsed in blocks, such as paragraphs, so that an edit need not parse all of it. A
syntax must therefore be able to resume at the start of any block, given only a `State`.
"""

import re
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

# What a syntax must remember from the lines above, such as that a verbatim block is open.
# Only that syntax looks inside it. Equal states must read the same lines in the same way.
State = Hashable
TOP: State = "top"  # before a document's first line

_LETTERED_MARKER = re.compile(
    r"""
      [\s>]* \(? (?: [a-z] | [ivx]{2,4} ) [.)] [ ]+  # `a. `, `(iv) `
    | [\s>]* [-+*] [ ] \[ [xX] \] [ ]+               # a ticked task: `- [x] `
    """,
    re.VERBOSE,
)


class ParagraphKind(Enum):
    """The role of a paragraph, which decides how it is redacted and learned from."""

    TEXT = auto()
    HEADING = auto()
    HEADER_ROW = auto()
    ROW = auto()
    QUOTED = auto()  # someone else's words, in a mail


class Paragraph(NamedTuple):
    """A paragraph, heading or table row, without its markup."""

    text: str  # a tab stands where a line was wrapped, and a line feed between a row's cells
    kind: ParagraphKind = ParagraphKind.TEXT
    level: int = 0  # a heading's level from 1, or else how deep it lies in lists (0 outside any)


class BlockStart(NamedTuple):
    """A line at which parsing can begin afresh, given the state."""

    line: int
    state: State
    # Whether it is inside a paragraph, table or the like. A block starts there only in a long one.
    is_inner: bool = False


class PartialLink(NamedTuple):
    """A wikilink, tag or the like that is being typed, and is completed whole, not by words."""

    opener: str  # the markup that opened it, such as `[[` or `#`
    typed: str  # what follows that, up to the cursor
    choices: tuple[str, ...] = ()  # fixed completions, if the syntax has any


class Correspondents(NamedTuple):
    """The words in the names of a mail's writer and its readers, first names first."""

    writer: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()


class Syntax(Protocol):
    """A document format, such as Markdown or LaTeX.

    A subclass must implement `block_starts` and `paragraphs`. The other methods have safe defaults.
    Lines are passed with their line ends.
    """

    suffixes: tuple[str, ...] = ()  # of the files that are learned from, in lower case
    file_names: tuple[str, ...] = ()  # files that have this syntax whatever the editor says
    language_ids: tuple[str, ...] = ()  # what editors call the format
    # Whether the format marks code as such. If not, a file may be a log or a key, and is checked.
    marks_code: bool = False

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        """Return the lines after the first at which a block can start, in order.

        `state` is the state at the first line. Line numbers are indexes into `lines`.
        """

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        """Return the prose of whole blocks, with `OPAQUE_MARKER` for code, maths and the like."""

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
        """Tell whether a change to one line surely moves no block's start and alters no state.

        True saves parsing after a keystroke. False is always safe.
        """
        return False

    def header_line_count(self, first_line: str) -> int:
        """Return how many lines from the top must be parsed together to find a header's end."""
        return 0

    def tab_indents(self, line_so_far: str) -> bool:
        """Tell whether only markup precedes the cursor, so that Tab should indent, not accept."""
        if line_so_far.rstrip().endswith("|") or _LETTERED_MARKER.fullmatch(line_so_far):
            return True
        return not any(map(str.isalpha, line_so_far))

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        """Return the link that is being typed at the end of `line_so_far`, if there is one."""
        return None

    def correspondents(self, lines: Sequence[str]) -> Correspondents:
        """Return who a whole document is from and to, if it is a mail."""
        return Correspondents()


def clipped(line: str) -> str:
    """Return a line without its middle if it is very long. Its ends show its structure."""
    return line if len(line) <= 2000 else line[:1000] + line[-1000:]
