"""What the writer is doing at a position: the word begun, and the prose around it."""

from dataclasses import dataclass

import regex

from foreword.text.document import Document, Position
from foreword.text.markers import HEADING_MARKER, QUOTE_MARKER
from foreword.text.syntax import PartialLink
from foreword.text.tokens import LETTERS, LONGEST_WORD, OPAQUE, tokenise

# Characters read on either side of the cursor, so that a huge block costs no more than this.
_REACH_BACK, _REACH_AHEAD = 4000, 1000
_STYLE_REACH = 20_000
# Letters found only in a few manuscripts. One stands in for the word being typed, in its case.
_PROBE, _CAPITAL_PROBE = "ꙮ", "Ꙭ"

_WORD_BEGUN = regex.compile(rf"(?r){LETTERS}(?:['’]{LETTERS})*['’]?")
_WORD_GOES_ON = regex.compile(r"['’]?[\p{L}\p{M}\p{N}]")
_WORD_END = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]['’]?")
_ALTERNATIVE = regex.compile(r"(?r)(?<![^\s(“\"])(\p{L}{2,})/")
_FOLDER_NAMES = frozenset(
    {"app", "assets", "bin", "build", "config", "data", "dev", "dist", "doc", "docs", "etc", "home"}
    | {"images", "lib", "notes", "origin", "scripts", "src", "test", "tests", "tmp", "usr", "var"}
)
# An opening single quote, with no closing one since. An apostrophe has a letter after it.
_OPEN_QUOTE = regex.compile(r"(?r)(?<![^\s(])['‘](?:[^'’\n]|['’](?=\p{L})){0,400}")
_LAST_APOSTROPHE = regex.compile(r"(?r)\p{L}(['’])\p{L}")


@dataclass(frozen=True)
class Cursor:
    block: int
    before: str  # the block's prose up to the word begun
    prefix: str  # the word begun, as typed
    after: str
    # Tab should indent here, or a quotation has just been closed: offer nothing unless asked.
    is_quiet: bool
    alternative_to: str = ""  # `read` in `read/wri`. It is a path, unless that is a word
    link: PartialLink | None = None  # then `prefix` is all that is typed of it


def cursor_at(
    document: Document, at: Position, line: str | None = None, link: PartialLink | None = None
) -> Cursor | None:
    """None where a suggestion would be wrong: outside prose, or inside a word.

    `line` is read in place of the cursor's own, and `link` in place of the word begun.
    """
    line = document.lines[at.line] if line is None else line
    if document.is_too_long or _WORD_GOES_ON.match(line, at.column):
        return None
    begun = _WORD_BEGUN.match(line, max(at.column - 2 * LONGEST_WORD, 0), at.column)
    prefix = begun[0] if begun else ""
    word_start = at.column - len(prefix)
    link = link or partial_link_at(document, line, at.column)
    if link:
        prefix, word_start = link.typed, at.column - len(link.sign + link.typed)
    # In steps, so that the context stays the same from one key to the next.
    reach = max(word_start - _REACH_BACK, 0) // 1000 * 1000
    head = line[reach:word_start]
    if reach:
        head = head.partition(" ")[2]
    tail = line[at.column : at.column + _REACH_AHEAD]
    if len(tail) == _REACH_AHEAD:
        tail = tail.rpartition(" ")[0]

    block = document.block_at(at.line)
    rows = document.lines_of(block)
    above = document.take(range(at.line - 1, rows.start - 1, -1), _REACH_BACK)[::-1]
    below = document.take(range(at.line + 1, rows.stop), _REACH_AHEAD)
    probe = _CAPITAL_PROBE if prefix[:1].isupper() else _PROBE
    prose = document.read(block, [*above, head + probe + tail, *below], probe)

    before, is_in_prose, after = prose.rpartition(probe)
    paragraph = before.rpartition("\n")[2]
    if not is_in_prose or paragraph.startswith(QUOTE_MARKER):
        return None
    if link:
        return Cursor(block, before, prefix, after, is_quiet=False, link=link)
    alternative = _ALTERNATIVE.match(before) if prefix else None
    if alternative and alternative[1].lower() not in _FOLDER_NAMES:
        before = f"{before[:-1]}, "  # which is how the model knows alternatives
    piece = (before[-200:] + probe).split()[-1] + (probe + after).split()[0][1:]
    if probe not in tokenise(piece) or OPAQUE in tokenise(prefix):
        return None
    nothing_written = not paragraph.strip(f" \t{HEADING_MARKER}")
    at_margin = nothing_written or document.syntax.tab_indents(head)
    closes_quote = prefix.endswith(("'", "’")) and bool(_OPEN_QUOTE.match(before))
    is_quiet = closes_quote or (at_margin and not prefix)
    return Cursor(block, before, prefix, after, is_quiet, alternative[1] if alternative else "")


def partial_link_at(document: Document, line: str, column: int) -> PartialLink | None:
    return document.syntax.partial_link(line[max(column - _REACH_BACK, 0) : column])


def is_inside_a_word(line: str, column: int) -> bool:
    return bool(_WORD_GOES_ON.match(line, column) and _WORD_END.match(line, 0, column))


def prose_above(document: Document, block: int, characters: int) -> str:
    """The paragraphs that lead up to a block: about so many characters, or all there are."""
    paragraphs: list[str] = []
    for earlier in range(block - 1, max(block - 100, -1), -1):
        if characters <= 0:
            break
        if prose := next(document.prose(earlier))[-characters:]:
            paragraphs.append(prose + "\n")
            characters -= len(prose)
    return "".join(reversed(paragraphs))


def apostrophe_near(document: Document, at: Position) -> str:
    """The apostrophe that the writer used last, or else uses next."""
    line = document.lines[at.line]
    lines = document.lines
    above = "".join(lines[max(at.line - 200, 0) : at.line])[-_STYLE_REACH:]
    above += line[max(at.column - _STYLE_REACH, 0) : at.column]
    below = line[at.column : at.column + _STYLE_REACH]
    below += "".join(lines[at.line + 1 : at.line + 200])[:_STYLE_REACH]
    if "’" not in above and "’" not in below:
        return "'"
    found = _LAST_APOSTROPHE.search(above) or _LAST_APOSTROPHE.search(below[::-1])
    return found[1] if found else "'"
