"""Blanking out secrets in a text file. Only the lines at and after a label are looked at."""

import re
from collections.abc import Iterable, Iterator

from foreword.text.labels import label_places
from foreword.text.secrets import UNTAINTED, Reach, Taint, redact
from foreword.text.strangers import IsKnown, blanked, near_labels
from foreword.text.syntax import Kind, Paragraph
from foreword.text.tokens import OPAQUE_SIGN
from foreword_builder.holdout import Passage

_HEADING = re.compile(r"(#{1,6}) ")
_LIST_ITEM = re.compile(r"\s*(?:[-+*]|\d+[.)]) ")


def without_secrets(passages: Iterable[Passage], is_known: IsKnown) -> Iterator[str]:
    """The text of those that are drawn."""
    taint = UNTAINTED
    for text, is_drawn in passages:
        if is_drawn:
            text, taint = _redacted(text, taint, is_known)
            yield text
            continue
        # Of the others, only headings are read. Each is taken to end in a label.
        if "#" in text:
            headings = [line for line in text.split("\n") if _HEADING.match(line)]
            _, taint = redact(map(_as_paragraph, headings), taint)
        taint = Taint(taint.section, Reach.NEXT)


def _redacted(text: str, taint: Taint, is_known: IsKnown) -> tuple[str, Taint]:
    parts = []
    done = 0  # characters
    for place in [*label_places(text), len(text)]:
        while done <= place and done < len(text):
            start = done if taint != UNTAINTED else text.rfind("\n", 0, place) + 1
            parts.append(text[done:start])
            done = text.find("\n", start) + 1 or len(text)
            line, taint = _redacted_line(text[start:done], taint, is_known)
            parts.append(line)
    return "".join(parts), taint


def _redacted_line(line: str, taint: Taint, is_known: IsKnown) -> tuple[str, Taint]:
    if not line.strip():
        return line, taint
    prose, taint = redact([_as_paragraph(line.removesuffix("\n"))], taint)
    prose = blanked(prose, near_labels(prose, is_known))
    return f"{prose}\n" if OPAQUE_SIGN in prose else line, taint


def _as_paragraph(line: str) -> Paragraph:
    """Text files borrow Markdown's headings, lists and tables, and a label governs those."""
    if heading := _HEADING.match(line):
        return Paragraph(line[heading.end() :], Kind.HEADING, len(heading[1]))
    if item := _LIST_ITEM.match(line):
        return Paragraph(line[item.end() :], level=1)
    if line.startswith("|"):
        return Paragraph("\n".join(map(str.strip, line.strip("| ").split("|"))), Kind.ROW)
    return Paragraph(line.strip())
