"""Markdown's blocks and prose. The only module that knows pyromark."""

from collections.abc import Sequence
from typing import Any

import pyromark
import regex

from foreword.text.tokens import HEADING_SIGN, OPAQUE_SIGN

FRONT_MATTER_FENCES = ("---", "+++")
LONGEST_FRONT_MATTER = 200  # lines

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
_CODE_ELEMENT = regex.compile(r"<(/?)(?:code|kbd|samp|tt|pre|script|style)\b", regex.IGNORECASE)
# A block is parsed without the document's definitions, so references stay in its text.
_REFERENCE = regex.compile(r"(?<=\])\[[^\[\]\n]{0,200}\]|\[\^[^\[\]\s]{1,50}\]:?")
# What the parser takes for text while its closing half has not been typed.
_UNCLOSED = regex.compile(
    r"`[^\n]*|\$\$[^\n]*|(?<!\w)\$[\p{L}\\({][^\t\n]*|<!--[^\n]*|</?\p{L}[^\t\n>]*"
    r"|\][(\[][^\t\n)]*|\{[{%][^\n}]*"
)


def front_matter_length(lines: Sequence[str]) -> int:
    """How many of a document's first lines are metadata. Unclosed, it ends at a blank line."""
    if not lines or (fence := lines[0].rstrip()) not in FRONT_MATTER_FENCES:
        return 0
    head = [line.rstrip() for line in lines[1:LONGEST_FRONT_MATTER]]
    if head[:1] != [""] and fence in head:
        return head.index(fence) + 2
    return [*head, ""].index("") + 1


def block_starts(lines: Sequence[str]) -> list[int]:
    """The lines at which parsing could begin afresh: top-level blocks and list items."""
    source = "\n".join(lines).encode()
    starts = [0]
    depth = line = offset = 0
    for event, span in _PARSER.events_with_range(source.decode()):
        if isinstance(event, str):
            continue
        if "Start" in event:
            if depth == 0 or (depth == 1 and event["Start"] == "Item"):
                # An item indented by a tab is reported from the line feed before it.
                start = span["start"] + source.startswith(b"\n", span["start"])
                line += source.count(b"\n", offset, start)
                offset = start
                if line > starts[-1]:
                    starts.append(line)
            depth += 1
        elif "End" in event:
            depth -= 1
    return starts


def prose_of(source: str) -> str:
    """The text a reader would read: a line for each paragraph, and a tab where one was wrapped."""
    parts: list[str] = []
    in_code = False
    for event in _PARSER.events(source):
        kind, content = _name_and_content(event)
        if kind == "Text":
            parts.append(OPAQUE_SIGN if in_code else content)
        elif kind in ("Start", "End"):
            tag = _name_and_content(content)[0]
            if tag not in _INLINE_TAGS:
                in_code = kind == "Start" and tag == "CodeBlock"
                parts.append(f"\n{HEADING_SIGN} " if (kind, tag) == ("Start", "Heading") else "\n")
        elif kind in ("SoftBreak", "HardBreak"):
            parts.append("\t")
        elif kind in _INLINE_NON_PROSE:
            parts.append(OPAQUE_SIGN)
        elif kind == "InlineHtml":
            if element := _CODE_ELEMENT.match(content):
                in_code = not element[1]
            elif content.lower().startswith("<br"):
                parts.append("\t")
    prose = _UNCLOSED.sub(OPAQUE_SIGN, _REFERENCE.sub("", "".join(parts)))
    return "\n".join(filter(None, prose.split("\n")))


def _name_and_content(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
