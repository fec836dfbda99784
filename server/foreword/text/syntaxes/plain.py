"""Plain text. People borrow Markdown's lists, headings and quotes for it, so it is read as that."""

import re

from foreword.text.syntaxes.markdown import Markdown

_LIST_ITEM = re.compile(r"(?:[-+*]|\d+[.)]) ")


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
