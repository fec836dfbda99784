"""Markdown's dialects, rewritten line by line as the CommonMark that has the same prose.

They are MkDocs, MyST, MDX, Quarto, Hugo, Jekyll, Pandoc, Obsidian and Logseq. Files do not say
which they are in, and the dialects seldom disagree, so all are read at once.
"""

import re
from typing import NamedTuple

import regex

from foreword.text.function_words import FUNCTION_WORDS
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.syntaxes import directives

# Before a tag at the start of a line, it keeps the parser from taking what follows for HTML.
NOT_A_BLOCK = "\u2060"

# A change of letters in a line with none of these changes neither its part nor the state.
LETTERS_MATTER = re.compile(  # which searches four times as fast as `regex`
    r"[\\{<]|```|~~~|\$\$|!!!|\?\?\?|===|\[\[|%%|::|#\+|`\w.{0,40}'"
    r"|^[\s>*+\d.)-]*(?:[:%]|\(?\w{1,4}[.)]|\(\S*=|import |export )"
)
_MARGIN = regex.compile(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?")
_FENCE = regex.compile(r"(?P<fence>`{3,}(?=[^`]*$)|~{3,}|:{3,})\s*(?:\{(?P<name>[\w:-]+)\})?\s*")
_ADMONITION = regex.compile(r"(?:(?:!!!|\?\?\?\+?) *[\w -]*|===[+!]? (?=\"))(?:\"([^\"]*)\"?)?\s*")
_ITEM = regex.compile(r": {1,3}(?=\S)|(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.) +")
_OPTION = regex.compile(r":[\w-]+(?::(?: .*)?)?")
# MyST's comments and targets; Logseq's properties, and the edges of its blocks of prose.
_LONE_LINE = regex.compile(r"%|\([\w:.-]+\)=|[\w-]+::(?: |$)|#\+(?i:begin|end)_")
# What follows a dollar sign that is a price, and not maths.
PLAIN_WORDS = r"[.,:]?(?: [-–—])? \p{L}{2,} \p{L}{2,} \p{L}"
_WORD = re.compile(r"[^\W\d_]{2,}")
_MATHS_SIGN = re.compile(r"[\\^_={}]")
_HEADING = regex.compile(r"#{1,6} ")
_TABBED_ITEM = regex.compile(r"\t-(?: |$)")
# MDX's statements, which Docusaurus has in .md files too. Their code tells them from prose.
_STATEMENT = (
    r"""import (?:[{*'"]|[\w$]+(?:, *[{*]| from ['"])|\p{Lu}\w*(?: from)?$)"""
    r"|export (?:[{*]|default (?:function|class|[({]|\w+;?$)"
    r"|(?:const|let|var|class|(?:async )?function) [\w$]+ ?[=({:])"
)
# Obsidian's comments. The sign in `100%%`, or in code, opens none.
_COMMENT = regex.compile(
    r"(?:(?<!`)(`++).*?(?<!`)\1(?!`)|<!--.*?-->)(*SKIP)(?!)|%%.*?%%|(?P<open>(?<!\d)%%.*)"
)
_COMMENT_END = "%%"
_MATHS_ENDS = (r"\$\$", r"\\\]")
_OPENER = regex.compile(
    r"(?P<dollars>\$\$(?!\$))|\\begin\{(?P<environment>[^}]*)\}"
    r"|(?P<bracket>\\\[)(?!\S)|#\+(?i:begin_(?P<block>src|example|export|query|comment))\b"
    r"|(?P<drawer>:LOGBOOK:)"
    r"|\{(?:\{[<%]|%-?)\s*(?P<shortcode>highlight|mermaid|katex|math|comment)\b"
    rf"|(?P<statement>{_STATEMENT})|(?P<tag><\p{{L}}[\w.]*(?:\s[^>]*)?$)"
)
_TAG = regex.compile(r"</?(?!(?i:pre|script|style|textarea)\b)\p{L}")
_INLINE = regex.compile(
    r"(?<![\w`])`(?P<quote>\w[\w .-]{0,40}')(?![\w`])|(?P<code>(?<!`)(`++).*?(?<!`)\3(?!`))"
    r"|!\[\[[^\]]*+\]{0,2}|\[\[[^\[\]|]*+\|(?P<alias>[^\]]*+)\]{0,2}|\[\[[^\[\]#]*+(?:#[^\]]*+\]{0,2}|$)"
    r"|\\\(.*?(?:\\\)|$)|\\\[(?= |[^\]]*?[=^_]).*?(?:\\\]|$)"
)


class Open(NamedTuple):
    """What the lines above have left open."""

    fence: str = ""  # of code
    closer: str = ""  # a pattern for the end of other lines that are not prose
    ends_at_blank: bool = False
    directives: tuple[str, ...] = ()  # the fences of those that hold prose
    in_paragraph: bool = False
    may_be_stray: bool = False  # the sign that opened maths could be a price, or a bracket
    item_indent: int = 0  # the least that lies inside the list item in which that sign stood
    under_heading: bool = False  # there is nothing but a heading's properties since the heading
    is_outline: bool = False  # Logseq indents a heading's items by a tab, as if they were code


def rewritten(line: str, state: Open) -> tuple[str, Open]:
    """Return a line as CommonMark, and what is open after it."""
    if not line.strip(" \t>"):
        if state.ends_at_blank:
            state = _closed(state)
        return line, state._replace(in_paragraph=False)
    if state.under_heading or state.is_outline or line.startswith("#"):
        line, state = _outdented(line, state)
    after = state if state.in_paragraph else state._replace(in_paragraph=True)
    if not state.closer and not LETTERS_MATTER.search(line):
        return line, after
    start = _MARGIN.match(line).end()  # type: ignore[union-attr]
    margin, text = line[:start], line[start:]
    if state.fence:
        return line, after._replace(fence="") if _closes(text, state.fence) else after
    if state.may_be_stray and _shows_stray(margin, text, state):
        after = _closed(after)
    elif state.closer == _COMMENT_END and _COMMENT_END in text:
        text, after = _COMMENT_END + text[text.index(_COMMENT_END) :], _closed(after)
    elif state.closer:
        has_ended = regex.search(state.closer, text)
        return margin + OPAQUE_MARKER, _closed(after) if has_ended else after
    if fence := _FENCE.match(text):
        text, after = _at_fence(fence, after)
    else:
        text, after = _outside_fences(margin, text, state.in_paragraph, after)
    return margin + text, after


def reads_as_prose(text: str) -> bool:
    """Tell a few words of a sentence from a line of maths."""
    words = _WORD.findall(text.lower(), endpos=200)
    has_grammar = len(words) >= 3 and not FUNCTION_WORDS.isdisjoint(words)
    return (has_grammar or len(words) >= 5) and not _MATHS_SIGN.search(text)


def _shows_stray(margin: str, text: str, state: Open) -> bool:
    """Tell whether a line shows that the maths which seemed open is none."""
    indent = len(margin) - len(margin.lstrip(" \t>"))
    opens_block = bool(margin.strip(" \t>")) or not state.in_paragraph
    has_left_item = indent < state.item_indent and opens_block
    return has_left_item or bool(_HEADING.match(text)) or reads_as_prose(text)


def _closed(state: Open) -> Open:
    return state._replace(closer="", ends_at_blank=False, item_indent=0, may_be_stray=False)


def _outdented(line: str, state: Open) -> tuple[str, Open]:
    """Take the first tab off each line of a Logseq outline that hangs from a heading."""
    if line.startswith("\t") and (state.is_outline or _TABBED_ITEM.match(line)):
        return line[1:], state._replace(under_heading=False, is_outline=True)
    is_heading = bool(_HEADING.match(line)) and not (state.fence or state.closer)
    is_property = state.under_heading and "::" in line
    return line, state._replace(under_heading=is_heading or is_property, is_outline=False)


def _outside_fences(margin: str, text: str, in_paragraph: bool, state: Open) -> tuple[str, Open]:
    is_item = bool(margin.strip(" \t>"))
    # A tab counts as one character, so only so much is asked of the lines that go on with an item.
    item_indent = len(margin) - len(margin.lstrip(" \t>")) + 1 if is_item else 0
    if _COMMENT_END in text:
        is_left_open = any(comment["open"] for comment in _COMMENT.finditer(text))
        is_in_mid_line = not (text.startswith(_COMMENT_END) or text.rstrip().endswith(_COMMENT_END))
        text = _COMMENT.sub(OPAQUE_MARKER, text)
        if is_left_open:
            # In mid-line or in indented code it may be a stray, and reaches only to a blank line.
            may_be_code = not (is_item or in_paragraph) and len(margin.expandtabs(4)) >= 4
            state = state._replace(closer=_COMMENT_END, ends_at_blank=may_be_code or is_in_mid_line)
            return _line_of_text(text, state), state
    if ending := _closer_for(text, may_be_statement=not (margin or in_paragraph)):
        closer, ends_at_blank = ending
        state = state._replace(closer=closer, ends_at_blank=ends_at_blank)
        if closer in _MATHS_ENDS and (is_item or len(text.strip()) > 2):
            state = state._replace(may_be_stray=True, item_indent=item_indent)
        return OPAQUE_MARKER, state
    text = _line_of_text(text, state)
    if text.endswith("$$") and text.count("$$") == 1 and not text.endswith("$$$"):
        state = state._replace(
            closer=r"\$\$", ends_at_blank=True, item_indent=item_indent, may_be_stray=True
        )
    return text, state


def _closes(text: str, fence: str) -> bool:
    return text.startswith(fence) and not text.strip().strip(fence[0])


def _at_fence(found: regex.Match[str], state: Open) -> tuple[str, Open]:
    text, fence, name = found.string, found["fence"], found["name"] or ""
    if state.directives and _closes(text, state.directives[-1]):
        return "", state._replace(directives=state.directives[:-1])
    if directives.surely_holds_prose(name):
        title = text[found.end() :] if directives.argument_is_prose(name) else ""
        return title, state._replace(directives=(*state.directives[-9:], fence))
    if fence[0] != ":":
        return text, state._replace(fence=fence)
    if directives.holds_code(name):
        return OPAQUE_MARKER, state._replace(closer=f"^{fence}", ends_at_blank=False)
    return "", state


def _closer_for(text: str, may_be_statement: bool) -> tuple[str, bool] | None:
    """If a line opens what is not prose: what will end that, and whether a blank line does too."""
    if not (found := _OPENER.match(text)) or (found["statement"] and not may_be_statement):
        return None
    if found["statement"] or (found["tag"] and _TAG.match(text)):
        return (">" if found["tag"] else "(?!)"), True
    if found["shortcode"]:
        closer = rf"(?:/|end)\s*{found['shortcode']}"
    elif found["environment"]:
        closer = regex.escape(rf"\end{{{found['environment']}}}")
    elif found["block"] or found["drawer"]:
        closer = rf"(?i)#\+end_{found['block']}" if found["block"] else ":END:"
    elif found["tag"]:
        return None
    else:
        closer = r"\$\$" if found["dollars"] else r"\\\]"
    is_maths = found["dollars"] or found["bracket"]
    if regex.search(closer, text, pos=found.end()):
        return None if is_maths else ("", False)
    return None if is_maths and reads_as_prose(text[found.end() :]) else (closer, False)


def _line_of_text(text: str, state: Open) -> str:
    # An admonition indents its content as a list item does.
    if admonition := _ADMONITION.fullmatch(text):
        return f"-   ###### {admonition[1] or ''}"
    if _LONE_LINE.match(text) or (state.directives and _OPTION.fullmatch(text)):
        return ""
    text = _INLINE.sub(_inline_text, text)
    if marker := _ITEM.match(text):
        return "-".ljust(min(marker.end(), 4)) + text[marker.end() :]
    return NOT_A_BLOCK + text if _TAG.match(text) else text


def _inline_text(found: regex.Match[str]) -> str:
    if found["quote"]:
        return f"‘{found['quote']}"
    if found["alias"] is not None:
        return found["alias"]
    return found["code"] or OPAQUE_MARKER
