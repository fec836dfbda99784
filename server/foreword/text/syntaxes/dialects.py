"""Markdown's dialects, rewritten line by line as the CommonMark that has the same prose.

They are MkDocs, MyST, MDX, Quarto, Hugo, Jekyll, Pandoc and Obsidian. Files do not say which they
are in, and the dialects seldom disagree, so all are read at once.
"""

from typing import NamedTuple

import regex

from foreword.text.syntaxes import directives
from foreword.text.tokens import OPAQUE_SIGN

# Before a tag at the start of a line, it keeps the parser from taking what follows for HTML.
NOT_A_BLOCK = "\u2060"

# A change of letters in a line with none of these changes neither its part nor the state.
LETTERS_MATTER = regex.compile(
    r"[\\{<]|```|~~~|\$\$|!!!|\?\?\?|===|\[\[|`\w.{0,40}'"
    r"|^[\s>*+\d.)-]*(?:[:%]|\(?\w{1,4}[.)]|\(\S*=|import |export )"
)
_MARGIN = regex.compile(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?")
_FENCE = regex.compile(r"(?P<fence>`{3,}(?=[^`]*$)|~{3,}|:{3,})\s*(?:\{(?P<name>[\w:-]+)\})?\s*")
_ADMONITION = regex.compile(r"(?:(?:!!!|\?\?\?\+?) *[\w -]*|===[+!]? (?=\"))(?:\"([^\"]*)\"?)?\s*")
_ITEM = regex.compile(r": {1,3}(?=\S)|(?:\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.) +")
_OPTION = regex.compile(r":[\w-]+(?::(?: .*)?)?")
_LONE_LINE = regex.compile(r"%|\([\w:.-]+\)=")
_OPENER = regex.compile(
    r"(?P<dollars>\$\$)|\\begin\{(?P<environment>[^}]*)\}|(?P<bracket>\\\[)\s*$"
    r"|\{(?:\{[<%]|%-?)\s*(?P<shortcode>highlight|mermaid|katex|math|comment)\b"
    r"|(?P<statement>(?:import|export) )|(?P<tag><\p{L}[\w.]*(?:\s[^>]*)?$)"
)
_TAG = regex.compile(r"</?(?!(?i:pre|script|style|textarea)\b)\p{L}")
_INLINE = regex.compile(
    r"(?<![\w`])`(?P<quote>\w[\w .-]{0,40}')(?![\w`])|(?P<code>(?<!`)(`++).*?(?<!`)\3(?!`))"
    r"|!\[\[[^\]]*+\]{0,2}|\[\[[^\[\]|]*+\|(?P<alias>[^\]]*+)\]{0,2}|\[\[[^\[\]#]*+(?:#[^\]]*+\]{0,2}|$)"
    r"|\\\(.*?(?:\\\)|$)"
)


class Open(NamedTuple):
    """What the lines above have left open."""

    fence: str = ""  # of code
    closer: str = ""  # a pattern for the end of other lines that are not prose
    ends_at_blank: bool = False
    directives: tuple[str, ...] = ()  # the fences of those that hold prose
    in_paragraph: bool = False


def rewritten(line: str, state: Open) -> tuple[str, Open]:
    is_blank = not line.strip(" \t>")
    if is_blank:
        closer = "" if state.ends_at_blank else state.closer
        return line, state._replace(closer=closer, ends_at_blank=False, in_paragraph=False)
    after = state if state.in_paragraph else state._replace(in_paragraph=True)
    if not state.closer and not LETTERS_MATTER.search(line):
        return line, after
    start = _MARGIN.match(line).end()  # type: ignore[union-attr]
    margin, text = line[:start], line[start:]
    if state.fence:
        return line, after._replace(fence="") if _closes(text, state.fence) else after
    if state.closer:
        has_ended = regex.search(state.closer, text)
        return margin + OPAQUE_SIGN, after._replace(closer="") if has_ended else after
    if fence := _FENCE.match(text):
        text, after = _at_fence(fence, after)
    elif ending := _closer_for(text, state):
        text, after = OPAQUE_SIGN, after._replace(closer=ending[0], ends_at_blank=ending[1])
    else:
        text = _line_of_text(text, state)
        if text.endswith("$$") and text.count("$$") == 1:
            after = after._replace(closer=r"\$\$", ends_at_blank=True)
    return margin + text, after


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
        return OPAQUE_SIGN, state._replace(closer=f"^{fence}", ends_at_blank=False)
    return "", state


def _closer_for(text: str, state: Open) -> tuple[str, bool] | None:
    """If a line opens what is not prose: what will end that, and whether a blank line does too."""
    if not (found := _OPENER.match(text)) or (found["statement"] and state.in_paragraph):
        return None
    if found["statement"] or (found["tag"] and _TAG.match(text)):
        return (">" if found["tag"] else "(?!)"), True
    if found["shortcode"]:
        closer = rf"(?:/|end)\s*{found['shortcode']}"
    elif found["environment"]:
        closer = regex.escape(rf"\end{{{found['environment']}}}")
    elif found["tag"]:
        return None
    else:
        closer = r"\$\$" if found["dollars"] else r"\\\]"
    if regex.search(closer, text, pos=found.end()):
        return None if found["dollars"] else ("", False)
    return closer, False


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
    return found["code"] or OPAQUE_SIGN
