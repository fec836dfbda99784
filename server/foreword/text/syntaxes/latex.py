"""LaTeX: which of its lines are headings, items, rows or text.

`latex_scanner` takes the commands out of each line.
"""

import regex

from foreword.text.syntax import ParagraphKind
from foreword.text.syntaxes.latex_scanner import SECTIONS, LatexScanner, LatexState
from foreword.text.syntaxes.linewise import (
    BREAK,
    NOTHING,
    Line,
    Linewise,
    heading,
    item,
    part_of_table,
    row,
)
from foreword.text.syntaxes.tables import NEW_ROW

_HEADING = regex.compile(rf" *\\({'|'.join(SECTIONS)})\b")
_ITEM = regex.compile(r" *\\(?:bib)?item\b")
_OPENS_BODY = regex.compile(r"\\begin\{(?:document|abstract)\}")


class Latex(Linewise[LatexState]):
    """LaTeX. Of the preamble, only titles and the like are prose."""

    suffixes = (".tex", ".ltx")
    language_ids = ("latex", "tex", "plaintex", "LaTeX", "rsweave", "rnoweb")
    first_state = LatexState()

    def read_line(self, line: str, state: LatexState) -> tuple[Line, LatexState]:
        """Scan a line for its prose, and classify it by the command that it begins with."""
        if not line.strip():
            # Inline maths and most arguments cannot span paragraphs, so a blank line ends them.
            closer = "" if state.closer in ("$", r"\)") else state.closer
            return BREAK, state._replace(closer=closer, braces=0, heading_braces=0)
        scanner = LatexScanner(line, state)
        text = scanner.prose()
        in_preamble = state.in_preamble and not _OPENS_BODY.search(line)
        if line.startswith(r"\documentclass") and not state.closer:
            in_preamble = not _OPENS_BODY.search(line)
        after = LatexState(
            scanner.closer, scanner.braces, in_preamble, scanner.list_depth, scanner.column
        )
        if in_preamble and not scanner.has_separate_text:
            return BREAK, after
        if not state.closer and (_HEADING.match(line) or state.heading_braces):
            braces = max(state.heading_braces + line.count("{") - line.count("}"), 0)
            return _heading_line(line, text), after._replace(heading_braces=braces, column=None)
        if scanner.was_in_table:
            return part_of_table(text, state.column or 0), after
        if not text.strip():
            return (BREAK if scanner.has_begin_or_end or _ITEM.match(line) else NOTHING), after
        if scanner.has_cells:
            return row(text.split("\n")), after
        if _ITEM.match(line):
            return item(text, max(after.list_depth, 1)), after
        return Line(text.lstrip("\n "), opens=text[0] == "\n", level=after.list_depth), after

    def tab_indents(self, line_so_far: str) -> bool:
        return super().tab_indents(line_so_far) or line_so_far.rstrip().endswith(("&", r"\item"))


def _heading_line(line: str, text: str) -> Line:
    text = text.replace("\n", " ").replace(NEW_ROW, " ")
    if section := _HEADING.match(line):
        return heading(text, SECTIONS.index(section[1]) + 1)
    return Line(text or " ", kind=ParagraphKind.HEADING)
