"""Finding CommonMark's blocks and paragraphs. This is the only module that imports pyromark.

The parser cannot resume in mid-document. So the state at a block's start is a "lead-in": lines
without prose that, put before the block, reopen the lists and fences around it. Inside the list
item `1. Pack the tent`, for example, the lead-in is `1. <!---->`.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import pyromark
import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntax import BlockStart, Paragraph, ParagraphKind
from foreword.text.syntaxes.tables import (
    GRID_RULE,
    NEW_CELL,
    cells_between_bars,
    joined_by_column,
)

_PARSER: Any = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_INLINE_TAGS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_INLINE_NON_PROSE = frozenset({"Code", "InlineMath", "DisplayMath"})
_BREAKS = ("SoftBreak", "HardBreak")
_ROW_KINDS = {"TableHead": ParagraphKind.HEADER_ROW, "TableRow": ParagraphKind.ROW}
# An HTML tag whose content is code. The group is the slash of a closing tag.
_CODE_ELEMENT = regex.compile(r"<(/?)(?:code|kbd|samp|tt|pre|script|style)\b", regex.IGNORECASE)
# An HTML tag that begins a new line.
_BREAKING_ELEMENT = regex.compile(
    r"</?(?:br|p|div|li|t[dhr]|h\d|d[dt]|summary)\b", regex.IGNORECASE
)
_CONTAINER_MARKER = re.compile(
    rb"""
    [ \t>]*
    (?: [-+*] | \d+[.)] | \[\^[^\]\n]*\]: )  # `-`, `1.` or `[^note]:`
    (?: [ \t]{1,4} (?=\S) )?                 # the gap, which sets the content's indent
    """,
    re.VERBOSE,
)
# A line break, unless it falls in the middle of a row, which then lacks its last bar.
_ROW_END = re.compile(r"\t(?=[|+])|(?<=[|+])\t")
_EMPTY_CONTENT = "<!---->"


def block_starts(lines: Sequence[str]) -> list[BlockStart]:
    """Return the lines at which a block can start, each with its lead-in as the state.

    Top-level blocks and list items give outer starts. The lines inside them give inner ones.
    """
    source = "\n".join(lines).encode()
    starts = [BlockStart(0, ())]
    open_tags: list[str] = []
    lead_ins: list[tuple[str, ...]] = [()]  # outside all tags, then within each open one
    line = offset = 0  # the parser's offsets count bytes

    def add(start: BlockStart) -> None:
        if start.line > starts[-1].line:
            starts.append(start)

    for event, span in _PARSER.events_with_range(source.decode()):
        kind, content = _name_and_content(event)
        if kind == "End":
            open_tags.pop()
            lead_ins.pop()
        if kind != "Start" and kind not in _BREAKS:
            continue
        # An item indented by a tab is reported from the line feed before it.
        begin = span["start"] + (kind == "Start" and source.startswith(b"\n", span["start"]))
        line += source.count(b"\n", offset, begin)
        offset = begin
        lead_in = lead_ins[-1]
        if kind in _BREAKS:
            if open_tags[-1] not in _INLINE_TAGS:
                add(BlockStart(line + 1, lead_in, is_inner=True))
            continue

        tag, details = _name_and_content(content)
        if tag not in _INLINE_TAGS:
            is_outermost = not open_tags or (open_tags == ["List"] and tag == "Item")
            add(BlockStart(line, lead_in, is_inner=not is_outermost))
        if tag in ("Item", "FootnoteDefinition"):
            lead_in = (*lead_in, _empty_container(source, begin))
        elif tag in ("CodeBlock", "HtmlBlock"):
            inside = lead_in if details == "Indented" else (*lead_in, lines[line])
            last_line = line + source.count(b"\n", begin, span["end"] - 1)
            for inner_line in range(line + 1, last_line + 1):
                add(BlockStart(inner_line, inside, is_inner=True))
        open_tags.append(tag)
        lead_ins.append(lead_in)
    return starts


def _empty_container(source: bytes, begin: int) -> str:
    """Return the first line of the list item or footnote at `begin`, without its text."""
    marker = _CONTAINER_MARKER.match(source, begin)
    opening = source[source.rfind(b"\n", 0, begin) + 1 : marker.end() if marker else begin].decode()
    gap = "" if opening.endswith((" ", "\t")) else " "
    return f"{opening}{gap}{_EMPTY_CONTENT}"


def paragraphs_of(source: str, finished: Callable[[str], str]) -> list[Paragraph]:
    """Return the paragraphs, headings and rows of `source`, with code and maths hidden.

    Each one's text is passed through `finished`.
    """
    paragraphs: list[Paragraph] = []
    parts: list[str] = []
    in_code = False
    list_depth = 0
    for event in _PARSER.events(source):
        kind, content = _name_and_content(event)
        if kind == "Text":
            parts.append(OPAQUE_MARKER if in_code else content)
        elif kind in ("Start", "End"):
            tag, details = _name_and_content(content)
            if tag in _INLINE_TAGS:
                continue
            in_code = kind == "Start" and tag == "CodeBlock"
            if tag == "TableCell":
                parts.append("\n" if kind == "End" else "")
            elif (kind, tag) == ("End", "Heading"):
                paragraphs.append(
                    Paragraph(finished("".join(parts)), ParagraphKind.HEADING, int(details[1]))
                )
                parts = []
            elif parts:
                shape = _ROW_KINDS.get(tag, ParagraphKind.TEXT)
                text = finished("".join(parts).removesuffix("\n"))
                paragraphs += _split_out_rows(Paragraph(text, shape, list_depth))
                parts = []
            if tag == "Item":
                list_depth += 1 if kind == "Start" else -1
        elif kind in _BREAKS:
            parts.append("\t")
        elif kind in _INLINE_NON_PROSE:
            parts.append(OPAQUE_MARKER)
        elif kind == "InlineHtml":
            if element := _CODE_ELEMENT.match(content):
                in_code = not element[1]
            elif _BREAKING_ELEMENT.match(content) and parts[-1:] != ["\t"]:
                parts.append("\t")
    return paragraphs


def _split_out_rows(paragraph: Paragraph) -> list[Paragraph]:
    """Split a paragraph's lines that begin with `|` into rows.

    The parser misses a table whose header is not typed yet, or lies in an earlier block.
    """
    text = paragraph.text
    if paragraph.kind is not ParagraphKind.TEXT or not (text.startswith("|") or "\t|" in text):
        return [paragraph]
    lines = _ROW_END.split(text)
    is_grid = any(map(GRID_RULE.fullmatch, lines))  # in which a row may have several lines
    found = []
    for is_row, group in groupby(lines, key=lambda line: line.startswith("|")):
        if is_row:
            rows = [NEW_CELL.join(cells_between_bars(line)) for line in group]
            rows = [joined_by_column(rows)] if is_grid else rows
            found += [paragraph._replace(text=row, kind=ParagraphKind.ROW) for row in rows]
        elif prose := "\t".join(line for line in group if not GRID_RULE.fullmatch(line)):
            found.append(paragraph._replace(text=prose))
    return found


def _name_and_content(variant: Any) -> tuple[str, Any]:
    """Unpack one of pyromark's enum values, which is a name or a dictionary with one item."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
