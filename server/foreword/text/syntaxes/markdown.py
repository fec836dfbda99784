"""Markdown, with its front matter and its dialects."""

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
_RUNNING_TEXT = regex.compile(r"\p{L}[\p{L}\p{N} ,.'’]*")
_LINK_BEGUN = regex.compile(r"(?r)\[\[([^\[\]|#]{0,200})")
_TAG_BEGUN = regex.compile(r"(?r)(?<!\S)#(\p{L}[\p{L}\p{M}\p{N}_/-]{0,80})")

_MAY_BE_MARKUP = regex.compile(rf"[`$<\]{{={dialects.NOT_A_BLOCK}]")
# A block is parsed without the document's definitions, so references stay in its text.
_SILENT_MARKUP = regex.compile(
    r"(?<=[^\]]\])\[[^\[\]\n]{0,200}\]|\[\^[^\[\]\s]{1,50}\]:?|(?<!\S)==(?=\p{L})|(?<=\S)==(?!\w)"
    rf"|\{{[#.:][^{{}}\t\n]*\}}|{dialects.NOT_A_BLOCK}"
)
# `2x +` or `2^` after a dollar sign is maths, and `5k -` or `5 +` is a price.
_NUMBER_IN_MATHS = r"[\d.]+(?:[_^(]| ?\\|(?![kmb]\b)[a-z]{1,2} ?[-+=^_*<>\\(])"
# What the parser takes for text while its closing half has not been typed. A stray `$` shows
# itself by the plain words that follow it.
_UNCLOSED = regex.compile(
    rf"(?<!\$)\$\$(?![$,.)]|{dialects.PLAIN_WORDS}|\t\p{{L}}+ )[^\n]*"
    r"|`[^\n]*|<!--[^\n]*|\][(\[][^\t\n)]*|\{[{%][^\n}]*\}*|\{[^\t\n}]*\}?"
    r"|\$[A-Z_]{2,}\w*"
    rf"|(?<![\w$])\$(?:[\p{{L}}\\({{]|{_NUMBER_IN_MATHS})(?:(?!{dialects.PLAIN_WORDS})[^\t\n])*"
    r"|(?:</|(?<!\w)<|<(?=\w+ \w+=))\p{L}[^\t\n>]*>?"
)


class _State(NamedTuple):
    # Lines that hold no prose, and that open the lists and fences which are open here.
    lead_in: tuple[str, ...] = ()
    dialect: dialects.Open = dialects.Open()


class Markdown(Syntax):
    suffixes: tuple[str, ...] = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
    language_ids: tuple[str, ...] = ("markdown", "gfm", "quarto", "rmd", "pandoc", "myst")
    marks_code = True

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        source, opens = self._source(list(map(clipped, lines)), state)
        shift = len(lines) - len(source)
        return [
            BlockStart(line + shift, _State(lead_in, opens[line + shift]), is_inner)
            for line, lead_in, is_inner in commonmark.block_starts(source)
            if 0 < line + shift < len(lines) and isinstance(lead_in, tuple)
        ]

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        return commonmark.paragraphs_of("\n".join(self._source(lines, state)[0]), self.finished)

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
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
        return _RUNNING_TEXT.sub("a", old) == _RUNNING_TEXT.sub("a", new)

    def header_reach(self, first_line: str) -> int:
        has_fence = self.cleaned(clipped(first_line)).rstrip() in _FRONT_MATTER_FENCES
        return _LONGEST_FRONT_MATTER if has_fence else 0

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        if link := _LINK_BEGUN.match(line_so_far):
            return PartialLink("[[", link[1])
        tag = _TAG_BEGUN.match(line_so_far)
        return PartialLink("#", tag[1]) if tag else None

    def cleaned(self, line: str) -> str:
        return line.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff")

    def rewritten(self, line: str, state: dialects.Open) -> tuple[str, dialects.Open]:
        """A cleaned line as the parser is to see it."""
        return dialects.rewritten(line, state)

    def finished(self, text: str) -> str:
        """A paragraph without the markup that the parser left in it."""
        if not _MAY_BE_MARKUP.search(text):
            return text
        return _UNCLOSED.sub(OPAQUE_MARKER, _SILENT_MARKUP.sub("", text)).strip("\t")

    def _source(self, lines: Sequence[str], state: State) -> tuple[list[str], list[dialects.Open]]:
        """What the parser is given, and what the dialects have open before each of `lines`."""
        cleaned = list(map(self.cleaned, lines))
        skipped = _front_matter_length(cleaned) if state == TOP else 0
        lead_in, dialect = state if isinstance(state, _State) else _State()
        source, opens = list(lead_in), [dialect] * skipped
        for line in cleaned[skipped:]:
            opens.append(dialect)
            line, dialect = self.rewritten(line, dialect)
            source.append(line)
        return source, opens


class Mdx(Markdown):
    suffixes = (".mdx",)
    language_ids = ("mdx",)

    def cleaned(self, line: str) -> str:
        """Its components indent their text, and it has no indented code."""
        line = super().cleaned(line)
        return f"  {line.lstrip()}" if line[:1].isspace() else line

    def rewritten(self, line: str, state: dialects.Open) -> tuple[str, dialects.Open]:
        """A block that begins with `import` or `export` is code, whatever follows the word."""
        if line.startswith(("import ", "export ")) and not (state.in_paragraph or state.fence):
            line = "import {"
        return super().rewritten(line, state)


def _front_matter_length(lines: Sequence[str]) -> int:
    """How many of a document's first lines are metadata. Unclosed, it ends at a blank line."""
    if not lines or (fence := lines[0].rstrip()) not in _FRONT_MATTER_FENCES:
        return 0
    head = [line.rstrip() for line in lines[1:_LONGEST_FRONT_MATTER]]
    if head[:1] != [""] and fence in head:
        return head.index(fence) + 2
    return [*head, ""].index("") + 1
