"""Markdown, with its front matter.

Below the top, its state is a lead-in: lines that hold no prose, and that open the lists and fences
which are open there.
"""

from collections.abc import Sequence

import regex

from foreword.text.syntax import TOP, BlockStart, Paragraph, State, Syntax, clipped
from foreword.text.syntaxes import commonmark

_FRONT_MATTER_FENCES = ("---", "+++")
_LONGEST_FRONT_MATTER = 200  # lines
_RUNNING_TEXT = regex.compile(r"\p{L}[\p{L}\p{N} ,.'’]*")


class Markdown(Syntax):
    suffixes: tuple[str, ...] = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
    language_ids: tuple[str, ...] = ("markdown", "gfm", "mdx", "quarto", "rmd", "pandoc")
    marks_code = True

    def block_starts(self, lines: Sequence[str], state: State) -> list[BlockStart]:
        source = _source([self.cleaned(clipped(line)) for line in lines], state)
        shift = len(lines) - len(source)
        return [
            BlockStart(line + shift, lead_in, is_inner)
            for line, lead_in, is_inner in commonmark.block_starts(source)
            if 0 < line + shift < len(lines)
        ]

    def paragraphs(self, lines: Sequence[str], state: State) -> list[Paragraph]:
        return commonmark.paragraphs_of("\n".join(_source(list(map(self.cleaned, lines)), state)))

    def keeps_structure(self, old_line: str, new_line: str) -> bool:
        old, new = self._shape(old_line), self._shape(new_line)
        # In HTML and in link definitions, the letters themselves can end a block.
        return old == new and "<" not in new and "]:" not in new

    def header_reach(self, first_line: str) -> int:
        has_fence = self.cleaned(clipped(first_line)).rstrip() in _FRONT_MATTER_FENCES
        return _LONGEST_FRONT_MATTER if has_fence else 0

    def tab_indents(self, line_so_far: str) -> bool:
        return super().tab_indents(line_so_far) or line_so_far.rstrip().endswith("|")

    def cleaned(self, line: str) -> str:
        """The line as the parser is to see it."""
        return line.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff")

    def _shape(self, line: str) -> str:
        return _RUNNING_TEXT.sub("a", self.cleaned(clipped(line)))


def _source(lines: list[str], state: State) -> list[str]:
    if state == TOP:
        return lines[_front_matter_length(lines) :]
    assert isinstance(state, tuple)
    return [*state, *lines]


def _front_matter_length(lines: Sequence[str]) -> int:
    """How many of a document's first lines are metadata. Unclosed, it ends at a blank line."""
    if not lines or (fence := lines[0].rstrip()) not in _FRONT_MATTER_FENCES:
        return 0
    head = [line.rstrip() for line in lines[1:_LONGEST_FRONT_MATTER]]
    if head[:1] != [""] and fence in head:
        return head.index(fence) + 2
    return [*head, ""].index("") + 1
