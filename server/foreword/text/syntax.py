"""The kinds of document. Each is read by rewriting its lines as Markdown."""

import re
from collections.abc import Sequence
from enum import Enum
from pathlib import PurePath

from foreword.text import markdown
from foreword.text.paragraphs import BlockStart, Paragraph

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"})

# Plain text never holds a tilde fence once rewritten, so nothing can close this one.
_FENCE_TO_THE_END = "~~~"
_LIST_ITEM = re.compile(r"(?:[-+*]|\d+[.)]) ")
_COMMIT_DIFF = re.compile(r"# -+ >8 -+|diff --git ")


class Syntax(Enum):
    MARKDOWN = "markdown"
    PLAIN = "plain"
    COMMIT = "commit"

    @classmethod
    def of_file(cls, path: PurePath) -> "Syntax":
        return cls.MARKDOWN if path.suffix.lower() in MARKDOWN_SUFFIXES else cls.PLAIN

    def as_markdown(self, line: str) -> str:
        line = line.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff")
        if self is Syntax.MARKDOWN:
            return line
        if self is Syntax.COMMIT and line.startswith(("#", "diff --git ")):
            return _FENCE_TO_THE_END if _COMMIT_DIFF.match(line) else ""
        # Plain text indents paragraphs and underlines titles where Markdown would begin code.
        text = line.lstrip()
        if len(text) < len(line) and _LIST_ITEM.match(text):
            return f"   {text}"  # enough to nest it, and too little for code
        return "" if text.startswith("~~~") else text

    def paragraphs(
        self, lines: Sequence[str], lead_in: Sequence[str], at_top: bool
    ) -> list[Paragraph]:
        """Those in whole blocks. Only the top can hold front matter."""
        rewritten = [self.as_markdown(line) for line in lines]
        skipped = markdown.front_matter_length(rewritten) if at_top else 0
        return markdown.paragraphs_of("\n".join([*lead_in, *rewritten[skipped:]]))

    def block_starts(
        self, lines: Sequence[str], lead_in: Sequence[str], at_top: bool
    ) -> list[BlockStart]:
        """Those after the first line."""
        outline = [self.outline(line) for line in lines]
        skipped = markdown.front_matter_length(outline) if at_top else 0
        starts = markdown.block_starts([*lead_in, *outline[skipped:]])
        shift = skipped - len(lead_in)
        return [
            BlockStart(line + shift, inner_lead_in, is_inner)
            for line, inner_lead_in, is_inner in starts
            if 0 < line + shift < len(lines)
        ]

    def outline(self, line: str) -> str:
        """Enough of a line to tell its part in the block structure, however long it is."""
        return self.as_markdown(clipped(line))


def clipped(line: str) -> str:
    return line if len(line) <= 2000 else line[:1000] + line[-1000:]
