"""A mail that is being written: headers, the writer's text, and what it quotes."""

import re
from collections.abc import Iterator, Sequence
from email.utils import getaddresses
from enum import Enum, auto
from typing import NamedTuple

import regex

from foreword.text.labels import STRONG, find_at_labels
from foreword.text.syntax import Correspondents, Kind
from foreword.text.syntaxes.linewise import BREAK, CODE, NOTHING, Line, Linewise, heading, item, row
from foreword.text.syntaxes.plain import without_code
from foreword.text.syntaxes.tables import cells_between_bars

_HEADER = re.compile(
    r"From \S+ +\w{3} |(?:from|to|b?cc|subject|date|reply-to|in-reply-to|message-id|references"
    r"|return-path|received|delivered-to|mime-version|newsgroups|(?:x|content)-[\w-]+):",
    re.IGNORECASE,
)
_EMACS_DIVIDER = "--text follows this line--"
_QUOTE = re.compile(r" {0,8}(?:[A-Z]{0,3}> ?)+")
_WROTE = "wrote|writes|a écrit|escribió|ha scritto|escreveu|schreef|писал|писала|писал\\(а\\)"
_ATTRIBUTION = re.compile(
    r"(?:.*(?:\d\d|[AP]M|\+\d{4}),? )?\"?(?P<name>[^\W\d_][^<\d]*?)\"?(?: ?<[^>]*>)?,? "
    rf"(?:{_WROTE})\s?:$|(?:Am|Op) .*\d.* (?:schrieb|schreef) (?P<german>.*):$"
)
# `On 4 May`, which may go on to say who wrote then.
_DATED_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Em|Op) .*\d")
_SAYS_WHO_WROTE = re.compile(rf"\b(?:{_WROTE}|schrieb)(?!\w).*:$")
# What a mail program puts in that line, and a writer who quotes a book does not.
_BY_A_PROGRAM = re.compile(rf"@|\d:\d\d|\d/\d\d?/\d|^On .*, [A-Z][^,]* wrote:|^(?:{_WROTE})\s?:$")
_OMISSION = re.compile(r"[\[(<]\W*(?:snip\w*)?\W*[\])>]|\.\.\.|…", re.IGNORECASE)
_ANY_HEADER = re.compile(r"\*{0,2}\w[\w -]{0,20}\s?\*{0,2}[:：]")
_ALL_BELOW_IS_QUOTED = re.compile(
    r"-+ ?(?:Original Message|Forwarded (?:message|by)|Ursprüngliche Nachricht|Message d'origine)"
    r"|Begin forwarded message:",
    re.IGNORECASE,
)
# The headers that Outlook and others put above the message which is answered.
_QUOTED_HEADER = re.compile(
    r"\*{0,2}(?:(?P<sender>From|Von|De|Da|Van|Från|Fra|Od|От)|(?P<other>To|Cc|An|À|Para|A|Aan|Кому)"
    r"|Sent|Date|Subject|Gesendet|Datum|Betreff|Envoyé|Objet|Enviad[oa](?: el| em)?|Fecha|Asunto"
    r"|Assunto|Data|Inviato|Oggetto|Verzonden|Onderwerp|Skickat|Sendt|Отправлено|Дата|Тема)\s?\*{0,2}:"
)
_SIGNATURE_DIVIDER = "-- "
_APP_SIGNATURE = re.compile(r"Sent from my \w+(?: \w+){0,2}\.?$|Get Outlook for ")
_MARKER = re.compile(r"(?:[-+*]|\d+[.)]|[a-z]\)) +")
_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"[-=:+| ]*[+|][-=:+| ]*")
_FENCE = re.compile(r"(?:[-+*] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~~~(?=\w*$))")
_ENDS_IN_A_LABEL = regex.compile(rf"{STRONG}[\s?!.]*$")
_PATCH_HEADER = "diff --git "
_IN_A_HUNK = (" ", "+", "-", "@@", "\\")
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
    SUBJECT = auto()  # a header that may be folded over several lines
    BODY = auto()
    CODE = auto()
    PATCH_HEADER = auto()
    PATCH = auto()
    AFTER_RULE = auto()  # after a line of underscores, which Outlook puts above a quoted message
    AFTER_RULE_AND_HEADER = auto()
    AFTER_SENDER = auto()  # after `From: Kim` in the body, which may open a quoted message
    AFTER_ATTRIBUTION = auto()  # after `On 4 May, Kim wrote:`
    SHORT_SIGNATURE = auto()  # after `--`, which may as well be a divider; up to a blank line
    NOT_OWN = auto()  # from here to the end, it is a signature or someone else's


class _State(NamedTuple):
    part: _Part
    closer: str = ""  # what the line that ends the code holds
    opening: str = ""  # the lines so far of what may turn out to be a wrapped attribution


_BODY, _NOT_OWN = _State(_Part.BODY), _State(_Part.NOT_OWN)
_AWAITING_A_QUOTE = (
    _Part.AFTER_ATTRIBUTION,
    _Part.AFTER_RULE,
    _Part.AFTER_RULE_AND_HEADER,
    _Part.AFTER_SENDER,
)
_IN_HEADERS = (_Part.HEADERS, _Part.SUBJECT)


class Mail(Linewise[_State]):
    suffixes = (".eml",)
    language_ids = ("mail", "email", "eml", "message", "mu4e-compose", "notmuch-message")
    first_state = _State(_Part.TOP)

    def read_line(self, line: str, state: _State) -> tuple[Line, _State]:
        if state.part in _IN_HEADERS or (state.part is _Part.TOP and _HEADER.match(line)):
            return _header_line(line, state)
        return _code_line(line, state) or _others_line(line, state) or _own_line(line, state)

    def inline(self, text: str) -> str:
        return without_code(text)

    def correspondents(self, lines: Sequence[str]) -> Correspondents:
        found: dict[bool, list[str]] = {True: [], False: []}
        for is_writer, name in self._names(lines[:_NAMES_REACH]):
            found[is_writer] += re.findall(r"[^\W\d_]{2,}", name)
        return Correspondents(tuple(found[True]), tuple(found[False]))

    def _names(self, lines: Sequence[str]) -> Iterator[tuple[bool, str]]:
        """Each with whether it is the writer's."""
        for raw, (line, state) in zip(lines, self._read(lines, self.first_state), strict=True):
            field, _, value = raw[:_LONGEST_NOTICE].partition(":")
            if state.part in (_Part.TOP, *_IN_HEADERS) and field.lower() in ("from", "to"):
                for name, _ in getaddresses([value]):
                    yield field.lower() == "from", " ".join(reversed(name.split(",")))
            elif (depth := raw[:6].count(">")) > 1 or line.kind is Kind.HEADING:
                continue
            elif greeting := _GREETING.match(line.text):
                if greeting[1].istitle():
                    yield line.kind is Kind.QUOTED, greeting[1]
            elif not depth and (name := _attributed_to(f"{state.opening} {line.text}".strip())):
                yield False, name


def _header_line(line: str, state: _State) -> tuple[Line, _State]:
    """Read a header. The subject is a heading, so a label in it governs the whole message."""
    if line.strip() in ("", _EMACS_DIVIDER):
        return BREAK, _BODY
    if state.part is _Part.SUBJECT and line[0].isspace():
        return Line(line, kind=Kind.HEADING), state
    field, _, value = line.partition(":")
    if field.lower() == "subject":
        # A mail about `Your new password` holds one, as the colon tells the redactor.
        is_label = any(find_at_labels(_ENDS_IN_A_LABEL, value))
        title = f"{value.strip(' ?!.')}:" if is_label else value.strip()
        return heading(title, 1), _State(_Part.SUBJECT)
    return BREAK, _State(_Part.HEADERS)


def _code_line(line: str, state: _State) -> tuple[Line, _State] | None:
    """Read a line of a patch, a fence or PGP's armour. Return None for any other line."""
    text = line.strip()
    if state.part is _Part.NOT_OWN:
        return None
    if state.part is _Part.CODE:
        return CODE, _BODY if state.closer in text else state
    if line.startswith(_PATCH_HEADER):
        return CODE, _State(_Part.PATCH_HEADER)
    if state.part is _Part.PATCH_HEADER and text and not line.startswith("@@"):
        return CODE, state
    in_patch = state.part in (_Part.PATCH_HEADER, _Part.PATCH)
    ends_patch = line == _SIGNATURE_DIVIDER or _ALL_BELOW_IS_QUOTED.match(text)
    if in_patch and (not text or line.startswith(_IN_A_HUNK)) and not ends_patch:
        return (CODE if text else BREAK), _State(_Part.PATCH)
    if fence := _FENCE.match(text):
        return CODE, _State(_Part.CODE, closer=fence[1])
    if line.startswith("-----BEGIN PGP"):
        return CODE, _State(_Part.CODE, closer="Hash:" if "SIGNED" in line else "-----END PGP")
    return None


def _others_line(line: str, state: _State) -> tuple[Line, _State] | None:
    """Read a line that the writer did not compose for this message. Return None for any other."""
    text = line.strip()
    quoted = Line(text.lstrip("> "), kind=Kind.QUOTED)
    if state.part is _Part.NOT_OWN or line == _SIGNATURE_DIVIDER:
        return quoted, _NOT_OWN
    if not text:
        return BREAK, state if state.part in _AWAITING_A_QUOTE else _BODY
    if quote := _QUOTE.match(line):
        return Line(line[quote.end() :].strip(), kind=Kind.QUOTED), _BODY
    if state.part is _Part.AFTER_ATTRIBUTION:
        is_undecided = _OMISSION.fullmatch(text[:_LONGEST_NOTICE])
        return quoted, state if is_undecided else _NOT_OWN
    if _ALL_BELOW_IS_QUOTED.match(text):
        return quoted, _NOT_OWN
    if part := _part_after_quoted_header(text, state.part):
        return quoted, _State(part)
    if state.opening and _opens_quote(f"{state.opening} {text}"):
        return quoted._replace(recasts=True), _State(_Part.AFTER_ATTRIBUTION)
    if _opens_quote(text):
        return quoted, _State(_Part.AFTER_ATTRIBUTION)
    if _attributed_to(text):  # `In 1946 Orwell wrote:` leads to a quotation in the writer's text
        return quoted, _BODY
    if text == "--" or state.part is _Part.SHORT_SIGNATURE:
        return quoted, _State(_Part.SHORT_SIGNATURE)
    return (quoted, _BODY) if _APP_SIGNATURE.match(text) else None


def _part_after_quoted_header(text: str, part: _Part) -> _Part | None:
    """Return the part that follows a header which was copied into the body, if the line is one.

    A writer may put `From: London` and `To: Paris` too, so it takes more than those to decide.
    """
    known = _QUOTED_HEADER.match(text)
    is_header = known or _ANY_HEADER.match(text)
    if is_header and part is _Part.AFTER_RULE_AND_HEADER:
        return _Part.NOT_OWN
    if (known and known["sender"]) or (is_header and part is _Part.AFTER_RULE):
        if "@" in text:
            return _Part.NOT_OWN
        return _Part.AFTER_RULE_AND_HEADER if part is _Part.AFTER_RULE else _Part.AFTER_SENDER
    if part not in (_Part.AFTER_SENDER, _Part.AFTER_RULE_AND_HEADER):
        return None
    if "@" in text or (known and not known["other"]):
        return _Part.NOT_OWN
    return part if is_header else None


def _opens_quote(text: str) -> bool:
    """Tell whether a line is one in which a mail program says who wrote what follows."""
    is_short = len(text) < _LONGEST_NOTICE
    return bool(is_short and _SAYS_WHO_WROTE.search(text) and _BY_A_PROGRAM.search(text))


def _own_line(line: str, state: _State) -> tuple[Line, _State]:
    """Read the writer's text, which borrows Markdown's lists, headings and tables."""
    text = line.strip()
    if _DATED_OPENING.match(text[:_LONGEST_NOTICE]):
        return Line(text, opens=True), _State(_Part.BODY, opening=text[:_LONGEST_NOTICE])
    if _UNDERLINE.fullmatch(text):
        return Line(underlines=2 if text[0] == "=" else 3), _BODY
    if not text.strip("_"):
        return BREAK, _State(_Part.AFTER_RULE)
    if _TABLE_RULE.fullmatch(text[:_LONGEST_NOTICE]):
        return NOTHING, _BODY
    if hashes := _HEADING.match(text):
        return heading(text[hashes.end() :], len(hashes[1]) + 1), _BODY
    if marker := _MARKER.match(text):
        return item(text[marker.end() :]), _BODY
    if text.startswith("|") or " | " in text:
        return row(cells_between_bars(text)), _BODY
    goes_on = state.opening and len(state.opening) + len(text) < _LONGEST_NOTICE
    return Line(text), _State(_Part.BODY, opening=f"{state.opening} {text}") if goes_on else _BODY


def _attributed_to(text: str) -> str:
    """Who wrote what is quoted below this line, if that is what it says."""
    may_be = len(text) < _LONGEST_NOTICE and text.endswith(":") and re.search(r"\d\d|@", text)
    found = _ATTRIBUTION.match(text) if may_be else None
    return (found["name"] or found["german"].partition("<")[0]) if found else ""
