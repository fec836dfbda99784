"""The state in which a mail is read, and telling which lines are quoted or a signature.

An attribution is the line that introduces a quote: `On 4 May, Kim wrote:`. A quote may have `>`
before each line. If it does not, it is taken to run to the end of the mail.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from foreword.text.syntax import ParagraphKind
from foreword.text.syntaxes.linewise import BREAK, Line

_QUOTE = re.compile(r" {0,8}(?:[A-Z]{0,3}> ?)+")  # `> `, `>> `, or with initials, `KM> `
_WROTE = r"wrote|writes|a[ ]écrit|escribió|ha[ ]scritto|escreveu|schreef|писал|писала|писал\(а\)"
_ATTRIBUTION = re.compile(
    rf"""
      (?: .* (?: \d\d | [AP]M | \+\d{{4}} ) ,? [ ] )?  # up to the end of a date or time
      "? (?P<name> [^\W\d_][^<\d]*? ) "?
      (?: [ ]? <[^>]*> )? ,? [ ]                       # an address
      (?:{_WROTE}) \s? :$
      # German and Dutch put the name last: `Am 4. Mai schrieb Kim:`
    | (?:Am|Op) [ ] .*\d.* [ ] (?:schrieb|schreef) [ ] (?P<german>.*) :$
    """,
    re.VERBOSE,
)
# `On 4 May` or `Kim <kim@example.org>`, after which a later line may say `wrote:`.
ATTRIBUTION_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Em|Op) .*\d|[^<]*<\S*@\S*>$")
_SAYS_WHO_WROTE = re.compile(
    rf"""
      \b (?:{_WROTE}|schrieb) (?!\w) .* (?: : | ---- ) $
    | ^ \d{{4}}-\d\d- .* @ .* >:$  # with no verb: `2024-05-04 Kim <kim@example.org>:`
    """,
    re.VERBOSE,
)
# What a mail program puts in that line, and a writer who quotes a book does not: an address, a
# time, a date, or its usual wording.
_BY_A_PROGRAM = re.compile(r"@|\d:\d\d|\d/\d\d?/\d|^On .*, [A-Z][^,]* wrote:")
# `[snip]`, `[...]`, `…`
_OMISSION = re.compile(r"[\[(<]\W*(?:snip\w*)?\W*[\])>]|\.\.\.|…", re.IGNORECASE)
_ANY_HEADER = re.compile(r"\*{0,2}\w[\w -]{0,20}\s?\*{0,2}[:：]")  # `Name:`, `**Name**:`
ALL_BELOW_IS_QUOTED = re.compile(
    r"""
      -+ [ ]? (?: Original[ ]Message | Forwarded[ ](?:message|by)
                | Ursprüngliche[ ]Nachricht | Message[ ]d'origine )
    | Begin[ ]forwarded[ ]message:
      # Headers, or an attribution and its quote, that have been run into one line
    | From:[ ] .* [ ](?:Sent|Date):[ ]
    | On[ ] .* @ .* >[ ]wrote:[ ]\S
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The headers that Outlook and others put above the message which is answered.
_QUOTED_HEADER = re.compile(
    r"""
    \*{0,2}  # they may be in bold
    (?: (?P<sender> From|Von|De|Da|Van|Från|Fra|Od|От|Lähettäjä|发件人|差出人 )
      | (?P<recipient> To|Cc|An|À|Para|A|Aan|Кому )
        # The date and the subject
      | Sent|Date|Subject|Gesendet|Datum|Betreff|Envoyé|Objet|Enviad[oa](?:[ ]el|[ ]em)?|Fecha
      | Asunto|Assunto|Data|Inviato|Oggetto|Verzonden|Onderwerp|Skickat|Sendt|Wysłano
      | Отправлено|Дата|Тема
    )
    \s? \*{0,2} [:：]
    """,
    re.VERBOSE,
)
SIGNATURE_DIVIDER = "-- "
_APP_SIGNATURE = re.compile(r"Sent from my \w+(?: \w+){0,2}\.?$|Get Outlook for ")
LONGEST_NOTICE = 300  # characters in a header or an attribution


class Part(Enum):
    """The part of a mail that reading has reached."""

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


class MailState(NamedTuple):
    """What the lines above mean for the next line of a mail."""

    part: Part
    closer: str = ""  # in `Part.CODE`, a substring of the line that will end it
    opening: str = ""  # the lines so far of what may turn out to be a wrapped attribution


BODY, _NOT_OWN = MailState(Part.BODY), MailState(Part.NOT_OWN)
_AWAITING_A_QUOTE = (
    Part.AFTER_ATTRIBUTION,
    Part.AFTER_RULE,
    Part.AFTER_RULE_AND_HEADER,
    Part.AFTER_SENDER,
)


def others_line(line: str, state: MailState) -> tuple[Line, MailState] | None:
    """Read a line that the writer did not compose for this message. Return None for any other."""
    text = line.strip()
    quoted = Line(text.lstrip("> "), kind=ParagraphKind.QUOTED)
    if state.part is Part.NOT_OWN or line == SIGNATURE_DIVIDER:
        return quoted, _NOT_OWN
    if not text:
        return BREAK, state if state.part in _AWAITING_A_QUOTE else BODY
    if quote := _QUOTE.match(line):
        return Line(line[quote.end() :].strip(), kind=ParagraphKind.QUOTED), BODY
    if state.part is Part.AFTER_ATTRIBUTION:
        is_undecided = _OMISSION.fullmatch(text[:LONGEST_NOTICE])
        return quoted, state if is_undecided else _NOT_OWN
    if ALL_BELOW_IS_QUOTED.match(text[:LONGEST_NOTICE]):
        return quoted, _NOT_OWN
    if part := _part_after_quoted_header(text, state.part):
        return quoted, MailState(part)
    if state.opening and _opens_quote(f"{state.opening} {text}"):
        return quoted._replace(sets_kind_above=True), MailState(Part.AFTER_ATTRIBUTION)
    if _opens_quote(text):
        return quoted, MailState(Part.AFTER_ATTRIBUTION)
    if attributed_to(text):  # `In 1946 Orwell wrote:` leads to a quotation in the writer's text
        return quoted, BODY
    if text == "--" or state.part is Part.SHORT_SIGNATURE:
        return quoted, MailState(Part.SHORT_SIGNATURE)
    return (quoted, BODY) if _APP_SIGNATURE.match(text) else None


def _part_after_quoted_header(text: str, part: Part) -> Part | None:
    """Return the part that follows a header which was copied into the body, if the line is one.

    A writer may put `From: London` and `To: Paris` too, so it takes more than those to decide.
    """
    known = _QUOTED_HEADER.match(text)
    is_header = known or _ANY_HEADER.match(text)
    if is_header and part is Part.AFTER_RULE_AND_HEADER:
        return Part.NOT_OWN
    if (known and known["sender"]) or (is_header and part is Part.AFTER_RULE):
        if "@" in text:
            return Part.NOT_OWN
        return Part.AFTER_RULE_AND_HEADER if part is Part.AFTER_RULE else Part.AFTER_SENDER
    if part not in (Part.AFTER_SENDER, Part.AFTER_RULE_AND_HEADER):
        return None
    if "@" in text or (known and not known["recipient"]):
        return Part.NOT_OWN
    return part if is_header else None


def _opens_quote(text: str) -> bool:
    """Tell whether a line is one in which a mail program says who wrote what follows."""
    is_short = len(text) < LONGEST_NOTICE
    return bool(is_short and _SAYS_WHO_WROTE.search(text) and _BY_A_PROGRAM.search(text))


def attributed_to(text: str) -> str:
    """Return the name in an attribution, or "" if the line is not one."""
    may_be = len(text) < LONGEST_NOTICE and text.endswith(":") and re.search(r"\d\d|@", text)
    found = _ATTRIBUTION.match(text) if may_be else None
    return (found["name"] or found["german"].partition("<")[0]) if found else ""
