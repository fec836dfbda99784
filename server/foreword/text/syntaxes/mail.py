"""A mail, as an editor shows it: headers, the writer's text, and what it quotes.

`mail_quotes` has the state, and recognises the lines that are someone else's.
"""

import re
from collections.abc import Iterator, Sequence
from email.utils import getaddresses

import regex

from foreword.text.letters import GREETING
from foreword.text.secrets.labels import STRONG, find_at_labels
from foreword.text.syntax import Correspondents, ParagraphKind
from foreword.text.syntaxes.linewise import BREAK, CODE, NOTHING, Line, Linewise, heading, item, row
from foreword.text.syntaxes.mail_quotes import (
    ALL_BELOW_IS_QUOTED,
    ATTRIBUTION_OPENING,
    BODY,
    LONGEST_NOTICE,
    SIGNATURE_DIVIDER,
    MailState,
    Part,
    attributed_to,
    others_line,
)
from foreword.text.syntaxes.plain import without_code
from foreword.text.syntaxes.tables import cells_between_bars

# A first line that shows a mail to have headers.
_HEADER = re.compile(
    r"""
      From [ ] \S+ [ ]+ \w{3} [ ]  # an mbox's separator: `From kim@example.org Sat `
    | (?: from|to|b?cc|subject|date|reply-to|in-reply-to|message-id|references
        | return-path|received|delivered-to|mime-version|newsgroups|(?:x|content)-[\w-]+
      ) :
    """,
    re.IGNORECASE | re.VERBOSE,
)
_EMACS_DIVIDER = "--text follows this line--"
_LIST_MARKER = re.compile(r"(?:[-+*]|\d+[.)]|[a-z]\)) +")  # `- `, `1. `, `a) `
_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"[-=:+| ]*[+|][-=:+| ]*")  # `---+---`, `|---|`
# A code fence, perhaps after a list marker.
_FENCE = re.compile(r"(?:[-+*] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~~~(?=\w*$))")
_ENDS_IN_A_LABEL = regex.compile(rf"{STRONG}[\s?!.]*$")  # `Your new password!`
_PATCH_HEADER = "diff --git "
_IN_A_HUNK = (" ", "+", "-", "@@", "\\")
# The group is the name in `Hi Sam,`. `Thanks Sam` and `Good luck, Sam` show one just as well.
_GREETING = re.compile(rf"(?:{GREETING}|thanks|good \w+),? ([^\W\d_]+)(?:[,!.:]|$)", re.IGNORECASE)
_LINES_WITH_NAMES = 200  # lines


_IN_HEADERS = (Part.HEADERS, Part.SUBJECT)


class Mail(Linewise[MailState]):
    """A mail. Of its headers only the subject is prose, and quotes are marked as such."""

    suffixes = (".eml",)
    language_ids = ("mail", "email", "eml", "message", "mu4e-compose", "notmuch-message")
    first_state = MailState(Part.TOP)

    def read_line(self, line: str, state: MailState) -> tuple[Line, MailState]:
        if state.part in _IN_HEADERS or (state.part is Part.TOP and _HEADER.match(line)):
            return _header_line(line, state)
        return _code_line(line, state) or others_line(line, state) or _own_line(line, state)

    def inline(self, text: str) -> str:
        return without_code(text)

    def correspondents(self, lines: Sequence[str]) -> Correspondents:
        found: dict[bool, list[str]] = {True: [], False: []}
        for is_writer, name in self._names(lines[:_LINES_WITH_NAMES]):
            found[is_writer] += re.findall(r"[^\W\d_]{2,}", name)
        return Correspondents(tuple(found[True]), tuple(found[False]))

    def _names(self, lines: Sequence[str]) -> Iterator[tuple[bool, str]]:
        """Yield each name in the headers, greetings and attributions, after a flag for the writer.

        A greeting in a quote was addressed to the writer. One outside is addressed to a reader.
        """
        for raw, (line, state) in zip(lines, self._read(lines, self.first_state), strict=True):
            field, _, value = raw[:LONGEST_NOTICE].partition(":")
            if state.part in (Part.TOP, *_IN_HEADERS) and field.lower() in ("from", "to"):
                for name, _ in getaddresses([value]):
                    yield field.lower() == "from", " ".join(reversed(name.split(",")))
            elif (depth := raw[:6].count(">")) > 1 or line.kind is ParagraphKind.HEADING:
                continue
            elif greeting := _GREETING.match(line.text):
                if greeting[1].istitle():
                    yield line.kind is ParagraphKind.QUOTED, greeting[1]
            elif not depth and (name := attributed_to(f"{state.opening} {line.text}".strip())):
                yield False, name


def _header_line(line: str, state: MailState) -> tuple[Line, MailState]:
    """Read a header. The subject is a heading, so a label in it governs the whole message."""
    if line.strip() in ("", _EMACS_DIVIDER):
        return BREAK, BODY
    if state.part is Part.SUBJECT and line[0].isspace():
        return Line(line, kind=ParagraphKind.HEADING), state
    field, _, value = line.partition(":")
    if field.lower() == "subject":
        # A mail about `Your new password` holds one. With a colon, redaction sees a label.
        is_label = any(find_at_labels(_ENDS_IN_A_LABEL, value))
        title = f"{value.strip(' ?!.')}:" if is_label else value.strip()
        return heading(title, 1), MailState(Part.SUBJECT)
    return BREAK, MailState(Part.HEADERS)


def _code_line(line: str, state: MailState) -> tuple[Line, MailState] | None:
    """Read a line of a patch, a fence or PGP's armour. Return None for any other line."""
    text = line.strip()
    if state.part is Part.NOT_OWN:
        return None
    if state.part is Part.CODE:
        return CODE, BODY if state.closer in text else state
    if line.startswith(_PATCH_HEADER):
        return CODE, MailState(Part.PATCH_HEADER)
    if state.part is Part.PATCH_HEADER and text and not line.startswith("@@"):
        return CODE, state
    if state.part in (Part.PATCH_HEADER, Part.PATCH) and (not text or line.startswith(_IN_A_HUNK)):
        ends_patch = line == SIGNATURE_DIVIDER or ALL_BELOW_IS_QUOTED.match(text[:LONGEST_NOTICE])
        if not ends_patch:
            return (CODE if text else BREAK), MailState(Part.PATCH)
    if fence := _FENCE.match(text):
        return CODE, MailState(Part.CODE, closer=fence[1])
    if line.startswith("-----BEGIN PGP"):
        return CODE, MailState(Part.CODE, closer="Hash:" if "SIGNED" in line else "-----END PGP")
    return None


def _own_line(line: str, state: MailState) -> tuple[Line, MailState]:
    """Read the writer's text, which borrows Markdown's lists, headings and tables."""
    text = line.strip()
    if ATTRIBUTION_OPENING.match(text[:LONGEST_NOTICE]):
        return Line(text, opens=True), MailState(Part.BODY, opening=text[:LONGEST_NOTICE])
    if _UNDERLINE.fullmatch(text):
        return Line(underlines=2 if text[0] == "=" else 3), BODY
    if not text.strip("_"):
        return BREAK, MailState(Part.AFTER_RULE)
    if _TABLE_RULE.fullmatch(text[:LONGEST_NOTICE]):
        return NOTHING, BODY
    if hashes := _HEADING.match(text):
        return heading(text[hashes.end() :], len(hashes[1]) + 1), BODY
    if marker := _LIST_MARKER.match(text):
        return item(text[marker.end() :]), BODY
    if text.startswith("|") or " | " in text:
        return row(cells_between_bars(text)), BODY
    goes_on = state.opening and len(state.opening) + len(text) < LONGEST_NOTICE
    return Line(text), MailState(Part.BODY, opening=f"{state.opening} {text}") if goes_on else BODY
