"""Blanking out what a credential's label governs, as paragraphs are joined into prose.

Keys that mix letters and digits need no label: the tokeniser never takes them for words.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

import regex

from foreword.text.labels import (
    LABEL,
    QUALIFIER,
    STRONG,
    Strength,
    find_at_labels,
    is_everyday,
    label_places,
    strength_as_label,
)
from foreword.text.running import FUNCTION_WORDS, is_running
from foreword.text.syntax import Kind, Paragraph
from foreword.text.tokens import HEADING_SIGN, OPAQUE_SIGN, QUOTED_SIGN

_LABEL_AND_VALUE = regex.compile(
    rf"{LABEL}{QUALIFIER}[ \"'”*_]{{0,4}}(?:"
    r"(?P<sign>:|=>?|-+>|→|⇒)\s*(?P<value>\S.{0,2000})"
    # Prose has these too, so the value ends with its sentence.
    r"|(?:[-–—|]|(?<= )(?i:is|was))\s+(?i:now\s)?(?P<value>\S(?:(?![.!?]\s).){0,300}))"
)
_LABEL_BESIDE = regex.compile(rf"\W*(?P<lead>(?:\S+ ){{0,3}}?\S*?){STRONG}\d*\W* (?P<value>\S.*)")
_NAME_AND_VALUE = regex.compile(r"(?:\S+ ){0,3}\S+: ")
_LONGEST_JOTTING = 200  # characters


class Reach(Enum):
    """What a label that stood alone on its line still governs."""

    NOTHING = auto()
    NEXT = auto()  # whatever comes next
    LIST = auto()  # the rest of the list or table that came next
    FRAGMENTS = auto()  # lines that are no running sentence, up to the first that is


class Taint(NamedTuple):
    """What labels further up govern at some point of a document."""

    section: int = 0  # the rank of the heading that is a label, if there is one
    reach: Reach = Reach.NOTHING
    list_depth: int = 0  # of the label that has that reach
    columns: tuple[Strength, ...] = ()


UNTAINTED = Taint()


def redact(
    paragraphs: Iterable[Paragraph], taint: Taint = UNTAINTED, cursor: str | None = None
) -> tuple[str, Taint]:
    """Prose, with a line for each paragraph or cell; and the taint on whatever follows it.

    `cursor` is a sign in the text that marks where the writer is. It is blanked out only in
    what is surely a credential, so that a doubt silences nothing.
    """
    redactor = _Redactor(taint, cursor)
    lines = [line for paragraph in paragraphs for line in redactor.lines_of(paragraph)]
    return "\n".join(filter(None, lines)), redactor.taint


class _Redactor:
    def __init__(self, taint: Taint, cursor: str | None) -> None:
        self.taint = taint
        self._cursor = cursor

    def lines_of(self, paragraph: Paragraph) -> list[str]:
        if paragraph.kind is Kind.HEADING:
            return [f"{HEADING_SIGN} {self._heading(paragraph)}"]
        if paragraph.kind is Kind.QUOTED:
            return [f"{QUOTED_SIGN} {self.lines_of(paragraph._replace(kind=Kind.TEXT))[0]}"]
        if self.taint == UNTAINTED and not label_places(paragraph.text):
            return paragraph.text.split("\n")
        is_governed = self._enter(paragraph) or bool(self.taint.section)
        if paragraph.kind is Kind.TEXT:
            return [self._text(paragraph, is_governed)]
        return self._row(paragraph, is_governed)

    def _heading(self, heading: Paragraph) -> str:
        if 0 < self.taint.section < heading.level:
            return self._governed(heading.text, Strength.STRONG)
        strength = strength_as_label(heading.text)
        if strength is Strength.STRONG:
            self.taint = Taint(section=heading.level)
        else:
            self.taint = Taint(reach=Reach.FRAGMENTS) if strength else UNTAINTED
        return self._without_values(heading.text)

    def _enter(self, paragraph: Paragraph) -> bool:
        """Move the taint on to a paragraph. True if a label above governs the whole of it."""
        reach = self.taint.reach
        is_row = paragraph.kind is not Kind.TEXT
        is_listed = is_row or paragraph.level > self.taint.list_depth
        is_governed = False
        if reach in (Reach.NEXT, Reach.LIST):
            # A label that is a list item itself governs its own items, not its neighbours.
            is_governed = is_listed or (reach is Reach.NEXT and not self.taint.list_depth)
            reach = Reach.LIST if is_listed else Reach.FRAGMENTS
        columns = self.taint.columns if paragraph.kind is Kind.ROW else ()
        self.taint = self.taint._replace(reach=reach, columns=columns)
        return is_governed

    def _text(self, paragraph: Paragraph, is_governed: bool) -> str:
        shown = []
        for line in paragraph.text.split("\t"):
            if self.taint.reach is Reach.NEXT:  # the label was the line above
                is_governed = True
                reach = Reach.LIST if paragraph.level else Reach.FRAGMENTS
                self.taint = self.taint._replace(reach=reach)
                shown.append(OPAQUE_SIGN if " " not in line else self._blanked(line))
            elif is_governed:
                shown.append(self._blanked(line))
            else:
                shown.append(self._governed(line, self._strength_of_reach(line)))
            self._note_label(line, paragraph.level)
        return "\t".join(shown)

    def _strength_of_reach(self, line: str) -> Strength:
        if self.taint.reach is not Reach.FRAGMENTS:
            return Strength.NONE
        if is_running(line) and not _NAME_AND_VALUE.match(line):
            self.taint = self.taint._replace(reach=Reach.NOTHING, list_depth=0)
            return Strength.NONE
        return Strength.STRONG

    def _note_label(self, line: str, list_depth: int) -> None:
        if self.taint.reach is Reach.LIST:
            return
        strength = strength_as_label(line)
        if strength is Strength.STRONG:
            self.taint = self.taint._replace(reach=Reach.NEXT, list_depth=list_depth)
        elif strength is Strength.WEAK:
            self.taint = self.taint._replace(reach=Reach.FRAGMENTS)

    def _row(self, row: Paragraph, is_governed: bool) -> list[str]:
        cells = row.text.split("\n")
        columns = [*self.taint.columns, *[Strength.NONE] * (len(cells) - len(self.taint.columns))]
        from_the_left = Strength.STRONG if is_governed else Strength.NONE
        if self.taint.reach is Reach.FRAGMENTS:
            from_the_left = max(from_the_left, Strength.WEAK)
        shown = []
        for column, cell in enumerate(cells):
            shown.append(self._governed(cell, max(from_the_left, columns[column])))
            strength = strength_as_label(cell)
            from_the_left = max(from_the_left, strength)
            columns[column] = max(columns[column], strength)
        self.taint = self.taint._replace(columns=tuple(columns) if any(columns) else ())
        return shown

    def _governed(self, text: str, strength: Strength) -> str:
        if strength is Strength.STRONG or (strength is Strength.WEAK and not is_running(text)):
            return self._blanked(text)
        return self._without_values(text)

    def _blanked(self, text: str) -> str:
        if self._holds_cursor(text):
            return self._without_values(text)
        return OPAQUE_SIGN if text else ""

    def _without_values(self, line: str) -> str:
        """The line without what labels in it govern."""
        kept = []
        end = 0
        for found in find_at_labels(_LABEL_AND_VALUE, line):
            start = found.start("value")
            if start >= end and (length := self._secret_length(found)):
                kept.append(f"{line[end:start]} {OPAQUE_SIGN}")
                end = start + length
        if kept:
            return "".join(kept) + line[end:]
        return self._without_value_beside(line)

    def _secret_length(self, found: regex.Match[str]) -> int:
        """How much of the value after a label is to be blanked out."""
        value = found["value"]
        if found["strong"]:
            if self._holds_cursor(value) and (not found["sign"] or is_running(value)):
                first_word = value.partition(" ")[0]
                return 0 if self._holds_cursor(first_word) else len(first_word)
            return len(value)
        if self._holds_cursor(value) or is_running(value):
            return 0
        lead = found.string[max(found.start() - 40, 0) : found.start()]
        if not found["sign"]:  # `token is x` is a jotting, and `when the token is read` is not
            return 0 if is_everyday(lead) or is_running(lead) or " " in value else len(value)
        is_phrase = " " in value.strip() or value.endswith(".")
        return 0 if is_everyday(lead) and is_phrase else len(value)

    def _without_value_beside(self, line: str) -> str:
        """As in `Wifi password swordfish`, with nothing but a space between."""
        if len(line) > _LONGEST_JOTTING or self._holds_cursor(line) or not label_places(line):
            return line
        found = _LABEL_BESIDE.fullmatch(line)
        if not found or is_running(found["value"]):
            return line
        if not FUNCTION_WORDS.isdisjoint(found["lead"].lower().split()) and is_running(line):
            return line
        return line[: found.start("value")] + OPAQUE_SIGN

    def _holds_cursor(self, text: str) -> bool:
        return self._cursor is not None and self._cursor in text
