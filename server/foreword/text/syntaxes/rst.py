"""reStructuredText, with Sphinx's directives and roles."""

from typing import NamedTuple

import regex

from foreword.text.labels import label_places
from foreword.text.syntaxes import directives
from foreword.text.syntaxes.linewise import (
    BREAK,
    CODE,
    Line,
    Linewise,
    heading,
    indent_of,
    item,
    row,
)
from foreword.text.tokens import OPAQUE_SIGN

_RANKS = "#*=-~^"  # Sphinx's custom; the document's own order would need all that is above
_UNDERLINE = regex.compile(r"([\p{P}\p{S}])\1{2,}")
_TABLE_RULE = regex.compile(r"\+[-=+]+\+|=+(?: +=+)+|-+(?: +-+)+|\|[-:| ]+\|")
_MARKDOWN_HEADING = regex.compile(r"(#{1,6}) +(?=\S)")  # not reST, but its writer means a heading
_DIRECTIVE = regex.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:.+-]+?) ?::(?: +|$)")
_FOOTNOTE = regex.compile(r"\.\. +\[[^\]\s]+\](?: +|$)")
_EXPLICIT = regex.compile(r"(?:\.\.|__)(?: |$)")  # a comment or a link's target
_MARKER = regex.compile(r"(?:(?:[-*+•]|\(?(?:\d+|[a-z#]|[ivx]+)[.)])(?: +|$))+")
_FIELD = regex.compile(r":(?=\S)[^:`]+:(?: +|$)")
_FIELD_BEGUN = regex.compile(r":\w[^:`]*")
_INLINE = regex.compile(
    r"``.*?(?:``(?!`)|$)"
    r"|:(?:emphasis|strong|term|dfn|abbr|title|guilabel):`(?P<text>[^`<]*+)(?:<[^`]*+)?`?"
    r"|:(?:ref|doc|numref|download|any):`(?P<text>[^`<]+?)\s+<[^`]*+`?"
    r"|(?<!\w):[\w:.+-]+:`[^`]*+`?"
    r"|`(?P<text>[^`<]*?)\s*(?:<[^`]*+)?`__?|_`(?P<text>[^`]*+)`?"
    r"|`[^`]*+(?:`(?::[\w:]+:)?)?"
    r"|(?<!\S)\|[^|\s][^|\t]*+\|?_{0,2}|(?<!\S):\w[\w:.+-]*+"
    r"|(?P<text>) ?\[[#*\w-]+\]_|\\ (?P<text>)|(?P<text>:):(?=\t|$)",
    regex.DOTALL,
)


class _State(NamedTuple):
    # Each is an indent beyond which lines are not prose, or None.
    code_beyond: int | None = None
    options_beyond: int | None = None  # up to a blank line
    literal_beyond: int | None = None  # the last line ended in `::`, so a blank one begins code
    in_doctest: bool = False


class Rst(Linewise[_State]):
    suffixes = (".rst", ".rest")
    language_ids = ("restructuredtext", "rst", "rest")
    first_state = _State()

    def read_line(self, line: str, state: _State) -> tuple[Line, _State]:
        text, indent = line.strip(), indent_of(line)
        if not text:
            beyond = state.literal_beyond if state.code_beyond is None else state.code_beyond
            return BREAK, _State(code_beyond=beyond)
        if state.in_doctest or _is_beyond(indent, state.code_beyond):
            return CODE, state
        is_option = text.startswith(":") and "`" not in text.split()[0]
        if is_option and _is_beyond(indent, state.options_beyond):
            return BREAK, state
        if text.startswith(">>>"):
            return CODE, _State(in_doctest=True)
        if marker := _MARKER.match(text):
            text, indent = text[marker.end() :], indent + marker.end()
        if directive := _DIRECTIVE.match(text):
            return _directive(directive[1].lower(), text[directive.end() :], indent)
        if label := _FOOTNOTE.match(text) or _FIELD.match(text):
            # A field's name is no prose, but a credential's must stay to govern its value.
            start = 1 if label_places(label[0]) else label.end()
            return item(text[start:]), _after(text, indent + 1)
        if _EXPLICIT.match(text):
            return BREAK, _State(code_beyond=indent)
        return (item(text) if marker else _plain_line(text)), _after(text, indent)

    def inline(self, text: str) -> str:
        return _INLINE.sub(lambda m: OPAQUE_SIGN if m["text"] is None else m["text"], text)


def _directive(name: str, argument: str, indent: int) -> tuple[Line, _State]:
    if directives.holds_code(name):
        return CODE, _State(code_beyond=indent)
    title = Line(argument, opens=True) if directives.argument_is_prose(name) else BREAK
    return title, _after(title.text, indent + 3)._replace(options_beyond=indent)


def _plain_line(text: str) -> Line:
    if _TABLE_RULE.fullmatch(text) or text == "::" or _FIELD_BEGUN.fullmatch(text):
        return BREAK
    if _UNDERLINE.fullmatch(text):
        return Line(underlines=_RANKS.find(text[0]) + 1 or len(_RANKS))
    if hashes := _MARKDOWN_HEADING.match(text):
        return heading(text[hashes.end() :], len(hashes[1]))
    if text.startswith("| "):  # a table's row, or a line of verse
        return row(text[1:].removesuffix("|").split(" | "))
    return Line(text)


def _after(text: str, indent: int) -> _State:
    return _State(literal_beyond=indent if text.endswith("::") else None)


def _is_beyond(indent: int, limit: int | None) -> bool:
    return limit is not None and indent > limit
