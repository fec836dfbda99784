"""The kinds of document. Each is read by rewriting its lines as Markdown."""

import re
from collections.abc import Sequence
from enum import Enum

from foreword.text import markdown
from foreword.text.secrets import redact

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"})

# Plain text never holds a tilde fence once rewritten, so nothing can close this one.
_FENCE_TO_THE_END = "~~~"
_COMMIT_DIFF = re.compile(r"# -+ >8 -+|diff --git ")


class Syntax(Enum):
    MARKDOWN = "markdown"
    PLAIN = "plain"
    COMMIT = "commit"

    def as_markdown(self, line: str) -> str:
        line = line.rstrip("\r\n").replace("\0", "").removeprefix("\ufeff")
        if self is Syntax.MARKDOWN:
            return line
        if self is Syntax.COMMIT and line.startswith(("#", "diff --git ")):
            return _FENCE_TO_THE_END if _COMMIT_DIFF.match(line) else ""
        # Plain text indents paragraphs and underlines titles where Markdown would begin code.
        line = line.lstrip()
        return "" if line.startswith("~~~") else line

    def prose(self, lines: Sequence[str], at_top: bool) -> str:
        """The prose in whole blocks, without secrets. Only the top can hold front matter."""
        rewritten = [self.as_markdown(line) for line in lines]
        skipped = markdown.front_matter_length(rewritten) if at_top else 0
        return redact(markdown.prose_of("\n".join(rewritten[skipped:])))

    def block_starts(self, lines: Sequence[str], at_top: bool) -> list[int]:
        outline = [self.outline(line) for line in lines]
        skipped = markdown.front_matter_length(outline) if at_top else 0
        starts = [skipped + start for start in markdown.block_starts(outline[skipped:])]
        return [0, *(start for start in starts if 0 < start < len(lines))]

    def outline(self, line: str) -> str:
        """Enough of a line to tell its part in the block structure, however long it is."""
        return self.as_markdown(line if len(line) <= 2000 else line[:1000] + line[-1000:])
