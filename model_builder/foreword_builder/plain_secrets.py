"""Blanking out secrets in a text file. Only code, and lines from a label on, are looked at."""

import re
from collections.abc import Iterable, Iterator

from foreword.text.labels import label_places
from foreword.text.secrets import UNTAINTED, Reach, Taint, redact
from foreword.text.strangers import IsKnown, blanked, near_labels
from foreword.text.syntax import Kind, Paragraph
from foreword.text.syntaxes.plain import CODE_SPAN
from foreword.text.tokens import OPAQUE_SIGN
from foreword_builder.passages import Passage

# A fence that is not soon closed is taken for a stray, or it would hide the rest of a corpus.
_CODE = re.compile(rf"```(?s:.{{0,10000}}?)```|{CODE_SPAN}")
_LAST_LINES = 8
_HEADING = re.compile(r"^(#{1,6}) ", re.MULTILINE)
_LIST_ITEM = re.compile(r"\s*(?:[-+*]|\d+[.)]) ")


def without_secrets(passages: Iterable[Passage], is_known: IsKnown) -> Iterator[str]:
    """The text of those that are drawn."""
    taint = UNTAINTED
    for text, is_drawn in passages:
        if "`" in text:
            text = _CODE.sub(OPAQUE_SIGN, text)
        if not is_drawn and not taint.section and _ends_any_taint(text):
            taint = UNTAINTED
            continue
        prose, taint = _redacted(text, taint, is_known)
        if is_drawn:
            yield prose


def _ends_any_taint(text: str) -> bool:
    """Whatever labels stand before its last lines. It spares reading what is not drawn."""
    if "#" in text and _HEADING.search(text):
        return False
    last_lines = "\n".join(text.rsplit("\n", _LAST_LINES)[1:])
    _, taint = _redacted(last_lines, Taint(reach=Reach.NEXT), is_known=bool)
    return taint == UNTAINTED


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
