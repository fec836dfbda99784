"""Plain text. People borrow Markdown's lists, headings, quotes and fences for it, but no more."""

import re

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import PartialLink
from foreword.text.syntaxes import dialects
from foreword.text.syntaxes.markdown import Markdown

_LIST_ITEM = re.compile(r"(?:[-+*]|\d+[.)]) ")
_LETTERED_ITEM = re.compile(r"^(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.) +")
# A pair of backticks is code to everyone. One alone, or two together, opens a quotation.
_CODE_SPAN = re.compile(r"`(?<!``)[^`\s](?:[^`\n]*[^`\s])?`(?![`\w])")
_SIGNS = re.compile(r"[`$<]")  # the parser gets these as entities, and so takes them for text


class Plain(Markdown):
    suffixes: tuple[str, ...] = (".txt", ".text")
    language_ids: tuple[str, ...] = ("plaintext", "text", "txt", "plain")
    marks_code = False

    def cleaned(self, line: str) -> str:
        """Plain text indents paragraphs and underlines titles where Markdown would begin code."""
        line = super().cleaned(line)
        text = line.lstrip()
        if len(text) < len(line) and _LIST_ITEM.match(text):
            return f"   {text}"  # enough to nest it, and too little for code
        return "" if text.startswith("~~~") else text

    def rewritten(self, line: str, state: dialects.Open) -> tuple[str, dialects.Open]:
        if "```" not in line:
            line = _SIGNS.sub(lambda sign: f"&#{ord(sign[0])};", line)
        return _LETTERED_ITEM.sub("- ", line), state

    def finished(self, text: str) -> str:
        return without_code(text)

    def partial_link(self, line_so_far: str) -> PartialLink | None:
        return None


def without_code(paragraph: str) -> str:
    """Blank out each pair of backticks with what it holds, and make quotes of the others."""
    if "`" not in paragraph:
        return paragraph
    return _CODE_SPAN.sub(OPAQUE_MARKER, paragraph).replace("``", "“").replace("`", "‘")
