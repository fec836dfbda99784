"""Markdown and MDX.

Lines pass through four steps, of which a subclass may override all but the third:

1. `cleaned` removes line ends and stray characters. Front matter is then dropped.
2. `rewritten` turns the markup of Markdown's dialects into CommonMark (see `dialects`).
3. The CommonMark parser finds blocks and paragraphs (see `commonmark`).
4. `finished` removes the markup that the parser took for text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import (
    TOP,
    BlockStart,
    Paragraph,
    PartialLink,
    State,
    Syntax,
    clipped,
)
from foreword.text.syntaxes import commonmark, dialects

_FRONT_MATTER_FENCES = ("---", "+++")
_LONGEST_FRONT_MATTER = 200  # lines
_RUN_OF_WORDS = regex.compile(r"\p{L}[\p{L}\p{N} ,.'’]*")  # with no markup in it
# These two match backwards from the cursor: `[[Reading li` and `#project/hal`.
_LINK_BEGUN = regex.compile(r"(?r)\[\[([^\[\]|#]{0,200})")
_TAG_BEGUN = regex.compile(r"(?r)(?<!\S)#(\p{L}[\p{L}\p{M}\p{N}_/-]{0,80})")

# A quick test: a paragraph with none of these characters matches neither pattern below.
_MAY_BE_MARKUP = regex.compile(rf"[`$<\]{{={dialects.NOT_A_BLOCK}]")
# A block is parsed without the document's definitions, so references stay in its text.
_DELETED_MARKUP = regex.compile(
    rf"""
      (?<=[^\]]\]) \[ [^\[\]\n]{{0,200}} \]     # the `[ref]` of `[text][ref]`
    | \[\^ [^\[\]\s]{{1,50}} \] :?              # a footnote: `[^1]`
    | (?<!\S) == (?=\p{{L}}) | (?<=\S) == (?!\w)  # each edge of `==highlighted==`
    | \{{ [#.:] [^{{}}\t\n]* \}}                # attributes: `{{#id}}`, `{{.class}}`
    | {dialects.NOT_A_BLOCK}
    """,
    regex.VERBOSE,
)
# `2x +` or `2^` after a dollar sign is maths, and `5k -` or `5 +` is a price.
_NUMBER_IN_MATHS = r"[\d.]+(?:[_^(]|[ ]?\\|(?![kmb]\b)[a-z]{1,2}[ ]?[-+=^_*<>\\(])"
# What the parser takes for text while its closing half has not been typed. A `$` that opens no
# maths shows itself by the plain words that follow it.
_UNCLOSED = regex.compile(
    rf"""
      (?<!\$) \$\$ (?! [$,.)] | {dialects.PLAIN_WORDS} | \t\p{{L}}+[ ] ) [^\n]*  # display maths
    | ` [^\n]*                  # code
    | <!-- [^\n]*               # a comment
    | \] [(\[] [^\t\n)]*        # a link's address
    | \{{ [{{%] [^\n}}]* \}}*   # a template's tag, closed or not
    | \{{ [^\t\n}}]* \}}?       # an expression in braces, closed or not
    | \$ [A-Z_]{{2,}} \w*       # a variable: `$HOME`
    | (?<![\w$]) \$ (?: [\p{{L}}\\({{] | {_NUMBER_IN_MATHS} )  # inline maths,
      (?: (?!{dialects.PLAIN_WORDS}) [^\t\n] )*                # up to any plain words
    | (?: </ | (?<!\w)< | <(?=\w+[ ]\w+=) ) \p{{L}} [^\t\n>]* >?  # an HTML tag
    """,
    regex.VERBOSE,
)


class _MarkdownState(NamedTuple):
    # Lines without prose that reopen the lists and fences which are open here. See `commonmark`.
    lead_in: tuple[str, ...] = ()
    dialect: dialects.DialectState = dialects.DialectState()


class Markdown(Syntax):
    """CommonMark with GitHub's extensions, maths, front matter and the common dialects."""

    suffixes: tuple[str, ...] = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
    language_ids: tuple[str, ...] = ("markdown", "gfm", "quarto", "rmd", "pandoc", "myst")
    marks_code = True

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        source, dialect_states = self._source(list(map(clipped, lines)), state)
        shift = len(lines) - len(source)  # the front matter taken off, less the lead-in put on
        return [
            BlockStart(
                line + shift, _MarkdownState(lead_in, dialect_states[line + shift]), is_inner
            )
            for line, lead_in, is_inner in commonmark.block_starts(source)
            if 0 < line + shift < len(lines) and isinstance(lead_in, tuple)
        ]

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        return commonmark.paragraphs_of("\n".join(self._source(lines, state)[0]), self.finished)

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
        """Tell whether two versions of a line differ only within runs of plain words."""
        old, new = (self.cleaned(clipped(line)) for line in (old_line, new_line))
        # In HTML, link definitions and the dialects, the letters themselves can end a block.
        if (
            "]:" in new
            or dialects.LETTERS_MATTER.search(old)
            or dialects.LETTERS_MATTER.search(new)
        ):
            return False
        if dialects.reads_as_prose(old) != dialects.reads_as_prose(new):
            return False
        return _RUN_OF_WORDS.sub("a", old) == _RUN_OF_WORDS.sub("a", new)

    def header_line_count(self, first_line: str) -> int:
        has_fence = self.cleaned(clipped(first_line)).rstrip() in _FRONT_MATTER_FENCES
        return _LONGEST_FRONT_MATTER if has_fence else 0

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        if link := _LINK_BEGUN.match(line_so_far):
            return PartialLink("[[", link[1])
        tag = _TAG_BEGUN.match(line_so_far)
        return PartialLink("#", tag[1]) if tag else None

    def cleaned(self, line: str) -> str:
        """Return a line without its line end, NULs or byte order mark."""
        return line.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff")

    def rewritten(
        self, line: str, state: dialects.DialectState
    ) -> tuple[str, dialects.DialectState]:
        """Return a cleaned line as the parser is to see it, and the state after it."""
        return dialects.rewritten(line, state)

    def finished(self, text: str) -> str:
        """Return a paragraph's text without the markup that the parser left in it."""
        if not _MAY_BE_MARKUP.search(text):
            return text
        return _UNCLOSED.sub(OPAQUE_MARKER, _DELETED_MARKUP.sub("", text)).strip("\t")

    def _source(
        self, lines: Sequence[str], state: State
    ) -> tuple[list[str], list[dialects.DialectState]]:
        """Return the lines to give the parser, and the dialects' state before each of `lines`."""
        cleaned = list(map(self.cleaned, lines))
        skipped = _front_matter_length(cleaned) if state == TOP else 0
        lead_in, dialect = state if isinstance(state, _MarkdownState) else _MarkdownState()
        source, dialect_states = list(lead_in), [dialect] * skipped
        for line in cleaned[skipped:]:
            dialect_states.append(dialect)
            line, dialect = self.rewritten(line, dialect)
            source.append(line)
        return source, dialect_states


class Mdx(Markdown):
    """MDX: Markdown with JSX components and JavaScript's `import` and `export`."""

    suffixes = (".mdx",)
    language_ids = ("mdx",)

    def cleaned(self, line: str) -> str:
        """Also shorten any indent, since components indent their text and it is not code."""
        line = super().cleaned(line)
        return f"  {line.lstrip()}" if line[:1].isspace() else line

    def rewritten(
        self, line: str, state: dialects.DialectState
    ) -> tuple[str, dialects.DialectState]:
        """Also take any block that begins with `import` or `export` for code."""
        if line.startswith(("import ", "export ")) and not (state.in_paragraph or state.fence):
            line = "import {"  # which `dialects` is sure to take for a statement
        return super().rewritten(line, state)


def _front_matter_length(lines: Sequence[str]) -> int:
    """Return how many lines of front matter open a document. Unclosed, it ends at a blank line."""
    if not lines or (fence := lines[0].rstrip()) not in _FRONT_MATTER_FENCES:
        return 0
    head = [line.rstrip() for line in lines[1:_LONGEST_FRONT_MATTER]]
    if head[:1] != [""] and fence in head:
        return head.index(fence) + 2
    return [*head, ""].index("") + 1
