"""A mail that is being written: headers, the writer's text, and what it quotes."""

import re
from collections.abc import Iterator, Sequence
from email.utils import getaddresses
from enum import Enum, auto

from foreword.text.syntax import Correspondents, Kind
from foreword.text.syntaxes.linewise import BREAK, CODE, Line, Linewise, item

_HEADER = re.compile(
    r"From \S+ +\w{3} |(?:from|to|b?cc|subject|date|reply-to|in-reply-to|message-id|references"
    r"|return-path|received|delivered-to|mime-version|newsgroups|(?:x|content)-[\w-]+):",
    re.IGNORECASE,
)
_EMACS_DIVIDER = "--text follows this line--"
_QUOTE = re.compile(r" {0,3}(?:[A-Z]{0,3}> ?)+")
_ATTRIBUTION = re.compile(
    r"(?:.*(?:\d\d|[AP]M|\+\d{4}),? )?\"?(?P<name>[^\W\d_][^<\d]*?)\"?(?: ?<[^>]*>)?,? "
    r"(?:wrote|writes|a écrit ?|escribió):$|Am .*\d.* schrieb (?P<german>.*):$"
)
_ALL_BELOW_IS_QUOTED = re.compile(
    r"-+ ?(?:Original Message|Forwarded (?:message|by)|Ursprüngliche Nachricht)"
    r"|Begin forwarded message:|From: .*[<@]|_{30,}$",
    re.IGNORECASE,
)
_MARKER = re.compile(r"(?:[-+*]|\d+[.)]|[a-z]\)) +")
_PATCH = ("diff --git ", "-----BEGIN PGP")
_GREETING = re.compile(
    r"(?:hi|hello|hey|dear|thanks|good \w+|hallo|liebe[rs]?|bonjour|hola)"
    r",? ([^\W\d_]+)(?:[,!.:]|$)",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 300  # characters in a header or an attribution
_NAMES_REACH = 200  # lines


class _Part(Enum):
    TOP = auto()
    HEADERS = auto()
    BODY = auto()
    FORWARDED = auto()
    PATCH = auto()


class Mail(Linewise[_Part]):
    suffixes = (".eml",)
    language_ids = ("mail", "email", "eml", "message", "mu4e-compose", "notmuch-message")
    first_state = _Part.TOP

    def read_line(self, line: str, state: _Part) -> tuple[Line, _Part]:
        text = line.strip()
        if state is _Part.HEADERS or (state is _Part.TOP and _HEADER.match(line)):
            return BREAK, _Part.BODY if text in ("", _EMACS_DIVIDER) else _Part.HEADERS
        if state is _Part.PATCH or line.startswith(_PATCH):
            return CODE, _Part.PATCH
        if state is _Part.FORWARDED or _ALL_BELOW_IS_QUOTED.match(text):
            return Line(text.lstrip("> "), kind=Kind.QUOTED), _Part.FORWARDED
        if quote := _QUOTE.match(line):
            return Line(line[quote.end() :].strip(), kind=Kind.QUOTED), _Part.BODY
        if _attributed_to(text):
            return Line(text, kind=Kind.QUOTED), _Part.BODY
        if marker := _MARKER.match(text):
            return item(text[marker.end() :]), _Part.BODY
        return (BREAK if text == "--" else Line(text)), _Part.BODY

    def inline(self, text: str) -> str:
        return re.sub(r"`[^`\s](?:[^`\t]*[^`\s])?`", CODE.text, text)

    def correspondents(self, lines: Sequence[str]) -> Correspondents:
        found: dict[bool, list[str]] = {True: [], False: []}
        for is_writer, name in self._names(lines[:_NAMES_REACH]):
            found[is_writer] += re.findall(r"[^\W\d_]{2,}", name)
        return Correspondents(tuple(found[True]), tuple(found[False]))

    def _names(self, lines: Sequence[str]) -> Iterator[tuple[bool, str]]:
        """Each with whether it is the writer's."""
        for raw, (line, part) in zip(lines, self._read(lines, _Part.TOP), strict=True):
            field, _, value = raw[:_LONGEST_NOTICE].partition(":")
            if part in (_Part.TOP, _Part.HEADERS) and field.lower() in ("from", "to"):
                for name, _ in getaddresses([value]):
                    yield field.lower() == "from", " ".join(reversed(name.split(",")))
            elif (depth := raw[:6].count(">")) > 1:
                continue
            elif greeting := _GREETING.match(line.text):
                if greeting[1].istitle():
                    yield line.kind is Kind.QUOTED, greeting[1]
            elif not depth and (name := _attributed_to(line.text)):
                yield False, name


def _attributed_to(text: str) -> str:
    """Who wrote what is quoted below this line, if that is what it says."""
    may_be = len(text) < _LONGEST_NOTICE and text.endswith(":") and re.search(r"\d\d|@", text)
    found = _ATTRIBUTION.match(text) if may_be else None
    return (found["name"] or found["german"].partition("<")[0]) if found else ""
