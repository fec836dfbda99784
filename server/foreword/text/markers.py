"""The marker characters that carry a document's structure inside a string of prose.

A syntax strips a document's markup and gives "prose": a `str` of the words that remain. Besides
the markers below, two ordinary characters have a meaning in it. A line feed ends a paragraph or a
table cell, and so ends the context of the next word. A tab stands for a line break inside a
paragraph.
"""

# This stands where code, maths or a secret was. It becomes the token `<other>`.
OPAQUE_MARKER = "\ufffc"
# Unicode reserves the next three as noncharacters, for a program's own use.
# This stands for a line feed while the tokeniser splits prose at white space.
LINE_MARKER = "\ufdd0"
# This opens a heading, whose capitals say nothing about how its words are usually written.
HEADING_MARKER = "\ufdd1"
# This opens a paragraph that a mail quotes from someone else.
QUOTE_MARKER = "\ufdd2"

_IN_MARKDOWN = {"\n": "\n\n", "\t": " ", HEADING_MARKER: "#", QUOTE_MARKER: ">"}


def as_markdown(prose: str, opaque: str) -> str:
    """Turn prose back into ordinary text, with `opaque` in place of whatever was left out."""
    for marker, markup in _IN_MARKDOWN.items():
        prose = prose.replace(marker, markup)
    return prose.replace(OPAQUE_MARKER, opaque)
