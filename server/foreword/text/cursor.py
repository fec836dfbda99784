"""Reading what the writer is typing at the cursor, and the prose on either side of it.

No rule here knows any markup. A rare letter, the probe, is put in place of what is being typed,
and the cursor's block is parsed and redacted as usual. If the probe does not come out in the
prose, the cursor is in code, a URL or a secret, and nothing may be suggested.
"""

from collections.abc import Callable
from typing import NamedTuple

import regex

from foreword.text.document import Document, Position
from foreword.text.markers import HEADING_MARKER, QUOTE_MARKER
from foreword.text.syntax import PartialLink
from foreword.text.tokens import LETTERS, LONGEST_WORD, OPAQUE, tokenise

# Characters read on either side of the cursor, so that a huge block costs no more than this.
_REACH_BACK, _REACH_AHEAD = 4000, 1000
_STYLE_REACH = 20_000  # characters searched for the writer's kind of apostrophe
# Letters found only in a few manuscripts.
_PROBE, _CAPITAL_PROBE = "ꙮ", "Ꙭ"

# A pattern with `(?r)` matches backwards from the end of its text.
_WORD_BEGUN = regex.compile(rf"(?r){LETTERS}(?:['’]{LETTERS})*['’]?")  # `wri`, `don'`
_WORD_GOES_ON = regex.compile(r"['’]?[\p{L}\p{M}\p{N}]")
_WORD_END = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]['’]?")
_BEFORE_A_SLASH = regex.compile(r"(?r)(?<![^\s(“\"])(\p{L}{2,})/")  # `read/`
_FOLDER_NAMES = frozenset(
    {"app", "assets", "bin", "build", "config", "data", "dev", "dist", "doc", "docs", "etc", "home"}
    | {"images", "lib", "notes", "origin", "scripts", "src", "test", "tests", "tmp", "usr", "var"}
)
_OPEN_QUOTE = regex.compile(
    r"""(?rx)
    (?<![^\s(]) ['‘]                        # a single quote at the start of a word
    (?: [^'’\n] | ['’](?=\p{L}) ){0,400}    # and since then only apostrophes, as in `don't`
    """
)
_LAST_APOSTROPHE = regex.compile(r"(?r)\p{L}(['’])\p{L}")


class SplitLine(NamedTuple):
    """A line of a document as it is written, markup and all, split at the cursor."""

    document: Document
    row: int
    before: str
    after: str

    @classmethod
    def at(cls, document: Document, position: Position) -> "SplitLine":
        line = document.lines[position.line]
        return cls(document, position.line, line[: position.column], line[position.column :])

    @property
    def is_inside_a_word(self) -> bool:
        return bool(_WORD_GOES_ON.match(self.after) and _WORD_END.match(self.before))

    @property
    def partial_link(self) -> PartialLink | None:
        """The wikilink, tag or the like that is being typed at the cursor, if there is one."""
        return self.document.syntax.partial_link(self.before[-_REACH_BACK:])


class Cursor(NamedTuple):
    """What is being typed, and the prose of its block on either side, free of markup."""

    block: int
    before: str
    prefix: str  # what is typed so far of the word, link or snippet
    after: str
    # Tab should indent here, or a quotation has just been closed: offer nothing unless asked.
    is_quiet: bool = False


def word_cursor(line: SplitLine, is_known: Callable[[str], bool]) -> Cursor | None:
    """Read the word that is being typed, or return None where no word of prose belongs."""
    begun = _WORD_BEGUN.match(line.before[-2 * LONGEST_WORD :])
    prefix = begun[0] if begun else ""
    if not (cursor := cursor_replacing(line, prefix)):
        return None
    before, probe = cursor.before, _probe_for(prefix)

    # `read/wri` offers a choice of words, but `src/ma` is a path.
    if prefix and (slash := _BEFORE_A_SLASH.match(before)):
        if not is_known(slash[1]):
            return None
        if slash[1].lower() not in _FOLDER_NAMES:
            before = f"{before[:-1]}, "  # the model has seen such choices only as lists
    piece = (before[-200:] + probe).split()[-1] + (probe + cursor.after).split()[0][1:]
    if probe not in tokenise(piece) or OPAQUE in tokenise(prefix):
        return None

    nothing_written = not cursor.before.rpartition("\n")[2].strip(f" \t{HEADING_MARKER}")
    at_margin = nothing_written or line.document.syntax.tab_indents(_head(line, len(prefix)))
    closes_quote = prefix.endswith(("'", "’")) and bool(_OPEN_QUOTE.match(before))
    return cursor._replace(before=before, is_quiet=closes_quote or (at_margin and not prefix))


def cursor_replacing(line: SplitLine, prefix: str, opener: str = "") -> Cursor | None:
    """Read the prose around any `prefix`, or return None if the prefix does not stand in prose.

    `opener` is markup just before the prefix, such as a wikilink's `[[`, which is left out.
    """
    document = line.document
    if document.is_too_long or _WORD_GOES_ON.match(line.after):
        return None
    tail = line.after[:_REACH_AHEAD]
    if len(tail) == _REACH_AHEAD:
        tail = tail.rpartition(" ")[0]
    probe = _probe_for(prefix)
    probed = _head(line, len(opener + prefix)) + probe + tail

    block = document.block_at(line.row)
    rows = document.lines_of(block)
    above = document.take(range(line.row - 1, rows.start - 1, -1), _REACH_BACK)[::-1]
    below = document.take(range(line.row + 1, rows.stop), _REACH_AHEAD)
    prose = document.read(block, [*above, probed, *below], probe)

    before, is_in_prose, after = prose.rpartition(probe)
    is_quoted = before.rpartition("\n")[2].startswith(QUOTE_MARKER)
    return Cursor(block, before, prefix, after) if is_in_prose and not is_quoted else None


def prose_above(document: Document, block: int, characters: int) -> str:
    """Return the paragraphs that lead up to a block: about so many characters, or all there are."""
    paragraphs: list[str] = []
    for earlier in range(block - 1, max(block - 100, -1), -1):
        if characters <= 0:
            break
        if prose := next(document.prose(earlier))[-characters:]:
            paragraphs.append(prose + "\n")
            characters -= len(prose)
    return "".join(reversed(paragraphs))


def apostrophe_near(line: SplitLine) -> str:
    """Return the kind of apostrophe that the writer used last, or else the one that comes next."""
    lines = line.document.lines
    above = "".join(lines[max(line.row - 200, 0) : line.row])[-_STYLE_REACH:]
    above += line.before[-_STYLE_REACH:]
    below = line.after[:_STYLE_REACH]
    below += "".join(lines[line.row + 1 : line.row + 200])[:_STYLE_REACH]
    if "’" not in above and "’" not in below:
        return "'"
    found = _LAST_APOSTROPHE.search(above) or _LAST_APOSTROPHE.search(below[::-1])
    return found[1] if found else "'"


def _probe_for(prefix: str) -> str:
    return _CAPITAL_PROBE if prefix[:1].isupper() else _PROBE


def _head(line: SplitLine, typed_length: int) -> str:
    """Return the line up to what is being typed, or the end of that if the line is very long."""
    stop = len(line.before) - typed_length
    # The start moves in steps, so that the context stays the same from one key to the next.
    start = max(stop - _REACH_BACK, 0) // 1000 * 1000
    head = line.before[start:stop]
    return head.partition(" ")[2] if start else head
