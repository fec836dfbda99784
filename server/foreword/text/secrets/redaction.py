"""Hiding the text that a credential's label governs, while paragraphs are joined into prose.

A label is a word such as `password`. It governs the text in which its value may stand: the rest of
its line, and sometimes the lines, list, table column or section below. Redaction is a state machine
that runs down a document, and `LabelScope` is its state. For example:

    Markdown                      Prose                         Extent afterwards
    We moved in on Monday.        We moved in on Monday.        NOTHING
    Passwords:                    Passwords:                    NEXT
    - router swordfish            (hidden)                      LIST
    - the bank one is tulip       (hidden)                      LIST
    garage marmot                 (hidden)                      FRAGMENTS
    The van is due at noon.       The van is due at noon.       NOTHING

Each row there is a paragraph. Inside a paragraph's text, a tab stands for a line break.
"""

from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import regex

from foreword.text.fragments import is_full_sentence
from foreword.text.markers import HEADING_MARKER, QUOTE_MARKER
from foreword.text.secrets.labels import Strength, label_offsets, strength_alone, strength_as_label
from foreword.text.secrets.spans import Span, blanked
from foreword.text.secrets.values import holds_cursor, sentences_giving_values, values_in
from foreword.text.syntax import Paragraph, ParagraphKind
from foreword.text.wrapping import ends_in_a_stop, join_possible_wraps, join_unambiguous_wraps

_KEY_AND_VALUE = regex.compile(r"(?:\S+ ){0,3}\S+: ")  # opens `Old router: it is in the loft`
_COLUMN_GAP = regex.compile(r"[^\s.!?]  +\S")  # in a table that is laid out with spaces
# A space that cannot be the end of a line of notes: after `the` or `for`, or before `is`.
_JOINS_A_SENTENCE = regex.compile(r"(?<=\b(?:the|an?|my|our|for|of|to|is|was)) | (?:is|was)\b")
_LINE = regex.compile(r"[^\t]+")
_LONGEST_LABEL = 200  # characters, of a label that is wrapped over several lines


class Extent(IntEnum):
    """How far down a label that stood alone on its line still governs. Higher hides more."""

    NOTHING = 0
    FRAGMENTS = 1  # lines that are no full sentence, up to the first that is
    LIST = 2  # the rest of the list or table that came next
    NEXT = 3  # whatever comes next


class LabelScope(NamedTuple):
    """What the labels further up govern at some point of a document."""

    section: int = 0  # the level of the heading that is a label, or 0 outside such a section
    extent: Extent = Extent.NOTHING
    list_depth: int = 0  # how many lists lie around the label that set the extent
    columns: tuple[Strength, ...] = ()  # the strongest label so far in each column of a table


EMPTY_SCOPE = LabelScope()


def redact(
    paragraphs: Iterable[Paragraph],
    label_scope: LabelScope = EMPTY_SCOPE,
    cursor: str | None = None,
) -> tuple[str, LabelScope]:
    """Return the paragraphs as prose with secrets hidden, and the label scope after them.

    The prose has a line for each paragraph or table cell. `label_scope` is the scope before them.

    `cursor` is a character in the text that marks where the writer is typing. There are no
    suggestions where it is hidden, so it is hidden only in what is surely a credential.
    """
    redactor = _Redactor(label_scope, cursor)
    lines = [line for paragraph in paragraphs for line in redactor.lines_of(paragraph)]
    return "\n".join(filter(None, lines)), redactor.label_scope


class _Redactor:
    """Redacts paragraphs in order, and carries the label scope from each to the next."""

    def __init__(self, label_scope: LabelScope, cursor: str | None) -> None:
        self.label_scope = label_scope
        self._cursor = cursor

    def lines_of(self, paragraph: Paragraph) -> list[str]:
        """Return a paragraph's redacted prose: one line, or one for each cell of a row."""
        if paragraph.kind is ParagraphKind.HEADING:
            return [f"{HEADING_MARKER} {self._heading(paragraph)}"]
        if paragraph.kind is ParagraphKind.QUOTED:
            as_text = paragraph._replace(kind=ParagraphKind.TEXT)
            return [f"{QUOTE_MARKER} {self.lines_of(as_text)[0]}"]
        if self.label_scope == EMPTY_SCOPE and not label_offsets(paragraph.text):
            return paragraph.text.split("\n")
        is_governed = self._enter(paragraph) or bool(self.label_scope.section)
        if paragraph.kind is ParagraphKind.TEXT:
            return [self._text(paragraph, is_governed)]
        return self._row(paragraph, is_governed)

    def _heading(self, heading: Paragraph) -> str:
        """Redact a heading. Unless it is a subheading in a label's section, it resets the scope."""
        if 0 < self.label_scope.section < heading.level:
            return self._redacted_cell(heading.text, Strength.STRONG)
        strength = _strength_of_cell(heading.text)
        if strength is Strength.STRONG:
            self.label_scope = LabelScope(section=heading.level)
        else:
            self.label_scope = LabelScope(extent=Extent.FRAGMENTS) if strength else EMPTY_SCOPE
        return self._redacted_cell(heading.text, Strength.NONE)

    def _enter(self, paragraph: Paragraph) -> bool:
        """Advance the scope to a paragraph, and tell whether a label above governs all of it."""
        extent = self.label_scope.extent
        is_row = paragraph.kind is not ParagraphKind.TEXT
        is_listed = is_row or paragraph.level > self.label_scope.list_depth
        is_governed = False
        if extent in (Extent.NEXT, Extent.LIST):
            # A label that is a list item itself governs its own items, not its neighbours.
            is_governed = is_listed or (extent is Extent.NEXT and not self.label_scope.list_depth)
            extent = Extent.LIST if is_listed else Extent.FRAGMENTS
        columns = self.label_scope.columns if paragraph.kind is ParagraphKind.ROW else ()
        self.label_scope = self.label_scope._replace(extent=extent, columns=columns)
        return is_governed

    def _text(self, paragraph: Paragraph, is_governed: bool) -> str:
        """Redact a paragraph of text.

        A line break may be the writer's own or mere wrapping. So the paragraph is read both with as
        many lines and with as few as it could have, and what either hides is hidden.
        """
        text, scope_before = paragraph.text, self.label_scope
        many_lines, few_lines = _with_all_possible_breaks(text), join_possible_wraps(text)
        spans = self._hidden_in_lines(many_lines, paragraph.level, is_governed)
        if few_lines != many_lines:
            many_lines_scope, self.label_scope = self.label_scope, scope_before
            more = self._hidden_in_lines(few_lines, paragraph.level, is_governed)
            spans += [span for span in more if not holds_cursor(text[slice(*span)], self._cursor)]
            if many_lines_scope.extent >= self.label_scope.extent:
                self.label_scope = many_lines_scope
        # Once parts are gone, the lengths of the lines no longer show which were wrapped.
        return blanked(many_lines, spans) if spans else text

    def _hidden_in_lines(self, text: str, list_depth: int, is_governed: bool) -> list[Span]:
        """Return the spans to hide in a paragraph, advancing the scope line by line."""
        spans = []
        labels = label_offsets(text)
        for found in _LINE.finditer(text):
            line, (start, stop) = found[0], found.span()
            label_may_begin = min(start, stop - _LONGEST_LABEL)
            is_near_label = any(label_may_begin <= offset < stop for offset in labels)
            if not (is_near_label or is_governed or self.label_scope.extent):
                continue
            if self.label_scope.extent is Extent.NEXT:  # the label was the line above
                is_governed = True
                extent = Extent.LIST if list_depth else Extent.FRAGMENTS
                self.label_scope = self.label_scope._replace(extent=extent)
                if " " not in line:  # it is surely the value, even while it is being typed
                    spans.append((start, stop))
            strength = Strength.STRONG if is_governed else self._strength_from_above(line)
            spans += [(start + a, start + b) for a, b in self._hidden(line, strength)]
            label = strength_as_label(line)
            if start and len(line) < _LONGEST_LABEL:  # a label may have begun on a line above
                so_far = text[max(stop - _LONGEST_LABEL, 0) : stop].replace("\t", " ")
                label = max(label, strength_as_label(so_far))
            self._note_label(label, list_depth)
        return spans

    def _strength_from_above(self, line: str) -> Strength:
        """Return how strongly a label above governs a line. A full sentence ends its scope."""
        if self.label_scope.extent is not Extent.FRAGMENTS:
            return Strength.NONE
        if is_full_sentence(line) and not (_KEY_AND_VALUE.match(line) or _COLUMN_GAP.search(line)):
            self.label_scope = self.label_scope._replace(extent=Extent.NOTHING, list_depth=0)
            return Strength.NONE
        return Strength.STRONG

    def _note_label(self, strength: Strength, list_depth: int) -> None:
        """Open the scope of a line that is a label, unless it is inside a governed list."""
        if self.label_scope.extent is Extent.LIST:
            return
        if strength is Strength.STRONG:
            self.label_scope = self.label_scope._replace(extent=Extent.NEXT, list_depth=list_depth)
        elif strength is Strength.WEAK:
            self.label_scope = self.label_scope._replace(extent=Extent.FRAGMENTS)

    def _row(self, row: Paragraph, is_governed: bool) -> list[str]:
        """Redact a table's row. A cell that is a label governs those to its right and below."""
        cells = row.text.split("\n")
        columns = list(self.label_scope.columns)
        columns += [Strength.NONE] * (len(cells) - len(columns))
        from_the_left = Strength.STRONG if is_governed else Strength.NONE
        if self.label_scope.extent is Extent.FRAGMENTS:
            from_the_left = max(from_the_left, Strength.WEAK)
        shown = []
        for column, cell in enumerate(cells):
            shown.append(self._redacted_cell(cell, max(from_the_left, columns[column])))
            strength = _strength_of_cell(cell)
            from_the_left = max(from_the_left, strength)
            columns[column] = max(columns[column], strength)
        self.label_scope = self.label_scope._replace(columns=tuple(columns) if any(columns) else ())
        return shown

    def _redacted_cell(self, text: str, strength: Strength) -> str:
        """Redact a cell or heading, which is one line however it is wrapped."""
        return blanked(text, self._hidden(text.replace("\t", " "), strength))

    def _hidden(self, line: str, strength: Strength) -> list[Span]:
        """Return what to hide of a line that a label of this strength governs."""
        is_secret = strength is Strength.STRONG or (strength and not is_full_sentence(line))
        if is_secret and line and not holds_cursor(line, self._cursor):
            return [(0, len(line))]
        return values_in(line, self._cursor)


def _strength_of_cell(text: str) -> Strength:
    """Judge a cell or heading as a label, both whole and by its last line."""
    whole, last_line = text.replace("\t", " ").strip(), text.rpartition("\t")[2]
    return max(map(strength_as_label, {whole, last_line}))


def _with_all_possible_breaks(paragraph: str) -> str:
    """Return a paragraph with a tab at each break that its writer could have meant."""
    if "\t" not in paragraph:
        return paragraph
    joined = join_unambiguous_wraps(paragraph)
    breaks = {found.end() for found in _LINE.finditer(joined)} - {len(joined)}
    # A label that is no sentence keeps its own line, however long the lines around it are.
    for found in _LINE.finditer(paragraph):
        line, (start, stop) = found[0], found.span()
        if len(line) > _LONGEST_LABEL or ends_in_a_stop(line) or not label_offsets(line):
            continue
        if stop in breaks or stop == len(paragraph):
            breaks.add(start - 1)
        elif not (start and line[0].islower()) and strength_alone(line) is Strength.STRONG:
            breaks |= {start - 1, stop}
    # `The password is` and `x.` on the next line are one sentence, however short the lines are.
    one_line = paragraph.replace("\t", " ")
    for start, stop in sentences_giving_values(one_line):
        breaks -= {at for at in range(start, stop) if _JOINS_A_SENTENCE.match(one_line, at)}
    cuts = [-1, *sorted(breaks - {-1}), len(paragraph)]
    return "\t".join(one_line[start + 1 : stop] for start, stop in pairwise(cuts))
