"""Typst, in which markup, code and maths nest. Its state is the signs that opened what is open."""

import regex

from foreword.text.syntaxes.linewise import BREAK, NOTHING, Line, Linewise, heading, item
from foreword.text.tokens import OPAQUE_SIGN

_Open = tuple[str, ...]

_STATEMENT, _DISPLAY_MATHS = "#", "$ "  # the one ends with its line; the other spans blank ones
_DEEPEST = 50
_ANYWHERE = r"(?P<opener>```+|`|\$|/\*)|(?P<comment>//.*)"
_IN_MARKUP = regex.compile(
    rf"\\.?|https?://[^\s\]]*|{_ANYWHERE}"
    r"|(?P<opener>#)(?=(?:let|set|show|import|include|if|for|while|context)\b)"
    r"|(?:#|(?<=[)\]])\.)[\p{L}_][\w-]*+(?:\.\p{L}[\w-]*+)*(?:(?P<opener>\()|(?=(?P<content>\[)))?"
    r"|#(?P<opener>[({])|(?P<opener>\[)|(?P<closer>\])"
    r"|(?P<comment><[\p{L}_][\w:.-]*+>?)|(?<!\w)@[\w-]+(?:[:.][\w-]+)*|~"
)
_IN_CODE = regex.compile(
    rf'"(?:\\.|[^"\\])*+"?|{_ANYWHERE}|(?P<opener>[(\[{{])|(?P<closer>[)\]}};])'
)
_IN_MATHS = regex.compile(r'\\.|"[^"$]*"|(?P<closer>\$)')
_IN_COMMENT = regex.compile(r"(?P<opener>/\*)|(?P<closer>\*/)")
_HEADING = regex.compile(r"(=+) +")
_MARKER = regex.compile(r"(?:[-+/]|\d+\.)(?: +|$)")


class Typst(Linewise[_Open]):
    suffixes = (".typ",)
    language_ids = ("typst", "typst-ts")
    first_state = ()

    def read_line(self, line: str, state: _Open) -> tuple[Line, _Open]:
        if not line.strip():
            return BREAK, state[:-1] if state[-1:] in (("$",), ("`",)) else state
        stack = list(state)
        text = _prose_of(line, stack).strip(" ")
        while stack[-1:] == [_STATEMENT]:
            stack.pop()
        after = tuple(stack[-_DEEPEST:])
        if title := _HEADING.match(text):
            return heading(text[title.end() :], len(title[1])), after
        if marker := _MARKER.match(text):
            return item(text[marker.end() :]), after
        return (Line(text) if text.strip() else NOTHING), after


def _prose_of(line: str, stack: list[str]) -> str:
    """It leaves on `stack` what is open at the line's end."""
    parts = [] if _is_markup(stack) or stack[-1] == "/*" else [OPAQUE_SIGN]
    at = 0
    while token := _pattern_for(stack).search(line, at):
        was_markup = _is_markup(stack)
        if was_markup:
            parts += [line[at : token.start()], _text_for(token)]
        at = token.end()
        _follow(token, stack)
        if not was_markup and token[0] == "[":  # content inside code, such as a caption or a cell
            parts.append("\t")
        elif was_markup and token[0] == "]" and not _is_markup(stack):
            parts.append(" ")
    return "".join(parts) + (line[at:] if _is_markup(stack) else "")


def _follow(token: regex.Match[str], stack: list[str]) -> None:
    opener, closer = token.groupdict().get("opener"), token.groupdict().get("closer")
    if opener == "$" and token.string[token.end() : token.end() + 1] in ("", " "):
        stack.append(_DISPLAY_MATHS)
    elif opener and (stack or opener != "["):  # at the top, brackets change nothing
        stack.append(opener)
    elif closer and stack and stack[-1] == _STATEMENT:
        stack.pop()
        if closer != ";" and stack:  # it closes what the statement stood in, too
            stack.pop()
    elif closer and stack and closer != ";":
        stack.pop()


def _text_for(token: regex.Match[str]) -> str:
    if token["comment"] or token["content"] or token[0] in ("[", "]", "/*", "\\"):
        return ""
    return " " if token[0] == "~" else OPAQUE_SIGN


def _is_markup(stack: list[str]) -> bool:
    return not stack or stack[-1] == "["


def _pattern_for(stack: list[str]) -> regex.Pattern[str]:
    if _is_markup(stack):
        return _IN_MARKUP
    if stack[-1].startswith("`"):
        return regex.compile(f"(?P<closer>{stack[-1]})")
    return {"$": _IN_MATHS, _DISPLAY_MATHS: _IN_MATHS, "/*": _IN_COMMENT}.get(stack[-1], _IN_CODE)
