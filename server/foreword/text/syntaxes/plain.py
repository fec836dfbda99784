"""Plain text. People borrow Markdown's lists, headings, quotes and fences for it, but no more."""

import re

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import PartialLink
from foreword.text.syntaxes import dialects
from foreword.text.syntaxes.markdown import Markdown

_LIST_ITEM = re.compile(r"(?:[-+*]|\d+[.)]) ")  # `- `, `1. `
_LETTERED_ITEM = re.compile(r"^(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.) +")  # `a. `, `(iv) `
# A pair of backticks is code to everyone. One alone, or two together, opens a quotation.
_CODE_SPAN = re.compile(r"`(?<!``)[^`\s](?:[^`\n]*[^`\s])?`(?![`\w])")
# The parser is given these as HTML entities, so that they open no code, maths or tag.
_SPECIAL_IN_MARKDOWN = re.compile(r"[`$<]")


class Plain(Markdown):
    """Plain text, read as Markdown without indented code, maths, HTML or the dialects."""

    suffixes: tuple[str, ...] = (".txt", ".text")
    language_ids: tuple[str, ...] = ("plaintext", "text", "txt", "plain")
    marks_code = False

    def cleaned(self, line: str) -> str:
        """Also remove indents and `~~~` underlines, which Markdown would take for code."""
        line = super().cleaned(line)
        text = line.lstrip()
        if len(text) < len(line) and _LIST_ITEM.match(text):
            return f"   {text}"  # enough to nest it, and too little for code
        return "" if text.startswith("~~~") else text

    def rewritten(
        self, line: str, state: dialects.DialectState
    ) -> tuple[str, dialects.DialectState]:
        if "```" not in line:
            line = _SPECIAL_IN_MARKDOWN.sub(lambda found: f"&#{ord(found[0])};", line)
        return _LETTERED_ITEM.sub("- ", line), state

    def finished(self, text: str) -> str:
        return without_code(text)

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        return None


def without_code(paragraph: str) -> str:
    """Hide each code span in backticks, and turn the other backticks into opening quotes."""
    if "`" not in paragraph:
        return paragraph
    return _CODE_SPAN.sub(OPAQUE_MARKER, paragraph).replace("``", "“").replace("`", "‘")
