"""Blanking out what a credential's label governs, as paragraphs are joined into prose.

Keys that mix letters and digits need no label: the tokeniser never takes them for words.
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
from foreword.text.wrapping import ends_in_a_stop, join_certain_wraps, join_possible_wraps

_NAME_AND_VALUE = regex.compile(r"(?:\S+ ){0,3}\S+: ")
_COLUMN_GAP = regex.compile(r"[^\s.!?]  +\S")  # in a table that is laid out with spaces
# A space at which the grammar shows that a label's sentence goes on.
_JOINS_A_SENTENCE = regex.compile(r"(?<=\b(?:the|an?|my|our|for|of|to|is|was)) | (?:is|was)\b")
_LINE = regex.compile(r"[^\t]+")
_LONGEST_LABEL = 200  # characters, of a label that is wrapped over several lines


class Extent(IntEnum):
    """What a label that stood alone on its line still governs. A higher one hides more."""

    NOTHING = 0
    FRAGMENTS = 1  # lines that are no running sentence, up to the first that is
    LIST = 2  # the rest of the list or table that came next
    NEXT = 3  # whatever comes next


class LabelScope(NamedTuple):
    """What labels further up govern at some point of a document."""

    section: int = 0  # the rank of the heading that is a label, if there is one
    reach: Extent = Extent.NOTHING
    list_depth: int = 0  # of the label that has that reach
    columns: tuple[Strength, ...] = ()


EMPTY_SCOPE = LabelScope()


def redact(
    paragraphs: Iterable[Paragraph],
    label_scope: LabelScope = EMPTY_SCOPE,
    cursor: str | None = None,
) -> tuple[str, LabelScope]:
    """Prose, with a line for each paragraph or cell; and the taint on whatever follows it.

    `cursor` is a sign in the text that marks where the writer is. It is blanked out only in
    what is surely a credential, so that a doubt silences nothing.
    """
    redactor = _Redactor(label_scope, cursor)
    lines = [line for paragraph in paragraphs for line in redactor.lines_of(paragraph)]
    return "\n".join(filter(None, lines)), redactor.label_scope


class _Redactor:
    def __init__(self, label_scope: LabelScope, cursor: str | None) -> None:
        self.label_scope = label_scope
        self._cursor = cursor

    def lines_of(self, paragraph: Paragraph) -> list[str]:
        if paragraph.kind is ParagraphKind.HEADING:
            return [f"{HEADING_MARKER} {self._heading(paragraph)}"]
        if paragraph.kind is ParagraphKind.QUOTED:
            return [
                f"{QUOTE_MARKER} {self.lines_of(paragraph._replace(kind=ParagraphKind.TEXT))[0]}"
            ]
        if self.label_scope == EMPTY_SCOPE and not label_offsets(paragraph.text):
            return paragraph.text.split("\n")
        is_governed = self._enter(paragraph) or bool(self.label_scope.section)
        if paragraph.kind is ParagraphKind.TEXT:
            return [self._text(paragraph, is_governed)]
        return self._row(paragraph, is_governed)

    def _heading(self, heading: Paragraph) -> str:
        if 0 < self.label_scope.section < heading.level:
            return self._redacted_cell(heading.text, Strength.STRONG)
        strength = _strength_of_cell(heading.text)
        if strength is Strength.STRONG:
            self.label_scope = LabelScope(section=heading.level)
        else:
            self.label_scope = LabelScope(reach=Extent.FRAGMENTS) if strength else EMPTY_SCOPE
        return self._redacted_cell(heading.text, Strength.NONE)

    def _enter(self, paragraph: Paragraph) -> bool:
        """Move the taint on to a paragraph. True if a label above governs the whole of it."""
        reach = self.label_scope.reach
        is_row = paragraph.kind is not ParagraphKind.TEXT
        is_listed = is_row or paragraph.level > self.label_scope.list_depth
        is_governed = False
        if reach in (Extent.NEXT, Extent.LIST):
            # A label that is a list item itself governs its own items, not its neighbours.
            is_governed = is_listed or (reach is Extent.NEXT and not self.label_scope.list_depth)
            reach = Extent.LIST if is_listed else Extent.FRAGMENTS
        columns = self.label_scope.columns if paragraph.kind is ParagraphKind.ROW else ()
        self.label_scope = self.label_scope._replace(reach=reach, columns=columns)
        return is_governed

    def _text(self, paragraph: Paragraph, is_governed: bool) -> str:
        """Read a paragraph as few lines and as many, and hide whatever either reading hides."""
        text, taint_before = paragraph.text, self.label_scope
        many_lines, few_lines = _as_most_lines(text), join_possible_wraps(text)
        spans = self._hidden_in_lines(many_lines, paragraph.level, is_governed)
        if few_lines != many_lines:
            first_taint, self.label_scope = self.label_scope, taint_before
            more = self._hidden_in_lines(few_lines, paragraph.level, is_governed)
            spans += [span for span in more if not holds_cursor(text[slice(*span)], self._cursor)]
            self.label_scope = max(
                first_taint, self.label_scope, key=lambda label_scope: label_scope.reach
            )
        # Once parts are gone, the lengths of the lines no longer show which were wrapped.
        return blanked(many_lines, spans) if spans else text

    def _hidden_in_lines(self, text: str, list_depth: int, is_governed: bool) -> list[Span]:
        spans = []
        labels = label_offsets(text)
        for found in _LINE.finditer(text):
            line, (start, stop) = found[0], found.span()
            label_may_begin = min(start, stop - _LONGEST_LABEL)
            is_near_label = any(label_may_begin <= place < stop for place in labels)
            if not (is_near_label or is_governed or self.label_scope.reach):
                continue
            if self.label_scope.reach is Extent.NEXT:  # the label was the line above
                is_governed = True
                reach = Extent.LIST if list_depth else Extent.FRAGMENTS
                self.label_scope = self.label_scope._replace(reach=reach)
                if " " not in line:  # it is surely the value, even while it is being typed
                    spans.append((start, stop))
            strength = Strength.STRONG if is_governed else self._strength_of_reach(line)
            spans += [(start + a, start + b) for a, b in self._hidden(line, strength)]
            label = strength_as_label(line)
            if start and len(line) < _LONGEST_LABEL:  # a label may have begun on a line above
                so_far = text[max(stop - _LONGEST_LABEL, 0) : stop].replace("\t", " ")
                label = max(label, strength_as_label(so_far))
            self._note_label(label, list_depth)
        return spans

    def _strength_of_reach(self, line: str) -> Strength:
        if self.label_scope.reach is not Extent.FRAGMENTS:
            return Strength.NONE
        if is_full_sentence(line) and not (_NAME_AND_VALUE.match(line) or _COLUMN_GAP.search(line)):
            self.label_scope = self.label_scope._replace(reach=Extent.NOTHING, list_depth=0)
            return Strength.NONE
        return Strength.STRONG

    def _note_label(self, strength: Strength, list_depth: int) -> None:
        if self.label_scope.reach is Extent.LIST:
            return
        if strength is Strength.STRONG:
            self.label_scope = self.label_scope._replace(reach=Extent.NEXT, list_depth=list_depth)
        elif strength is Strength.WEAK:
            self.label_scope = self.label_scope._replace(reach=Extent.FRAGMENTS)

    def _row(self, row: Paragraph, is_governed: bool) -> list[str]:
        cells = row.text.split("\n")
        columns = [
            *self.label_scope.columns,
            *[Strength.NONE] * (len(cells) - len(self.label_scope.columns)),
        ]
        from_the_left = Strength.STRONG if is_governed else Strength.NONE
        if self.label_scope.reach is Extent.FRAGMENTS:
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


def _as_most_lines(paragraph: str) -> str:
    """Return a paragraph with a tab at each break that its writer could have meant."""
    if "\t" not in paragraph:
        return paragraph
    joined = join_certain_wraps(paragraph)
    breaks = {found.end() for found in _LINE.finditer(joined)} - {len(joined)}
    # A jotted label keeps its own line, however long the lines around it are.
    for found in _LINE.finditer(paragraph):
        line, (start, stop) = found[0], found.span()
        if len(line) > _LONGEST_LABEL or ends_in_a_stop(line) or not label_offsets(line):
            continue
        if stop in breaks or stop == len(paragraph):
            breaks.add(start - 1)
        elif not (start and line[0].islower()) and strength_alone(line) is Strength.STRONG:
            breaks |= {start - 1, stop}
    one_line = paragraph.replace("\t", " ")
    for start, stop in sentences_giving_values(one_line):
        breaks -= {at for at in range(start, stop) if _JOINS_A_SENTENCE.match(one_line, at)}
    cuts = [-1, *sorted(breaks - {-1}), len(paragraph)]
    return "\t".join(one_line[start + 1 : stop] for start, stop in pairwise(cuts))
