"""Finding the values that stand in one line with their label, as in `Password: x`."""

from collections.abc import Iterator

import regex

from foreword.text.fragments import is_full_sentence
from foreword.text.function_words import FUNCTION_WORDS
from foreword.text.secrets.labels import (
    LABEL,
    QUALIFIER,
    STRONG,
    find_at_labels,
    is_everyday,
    label_offsets,
)
from foreword.text.secrets.spans import Span

_TO_SENTENCE_END = r"\S(?:(?![.!?](?!\S)).){0,300}"
_CHANGED = "(?i:changed|set|reset|updated)"
_WHERE_OR_WHEN = "(?:for|on|of|at|in|from|last|this|yesterday|today|again|back|just|earlier)"
_LABEL_AND_VALUE = regex.compile(
    rf"{LABEL}{QUALIFIER}[ \"'”*_]{{0,4}}(?:"
    r"(?P<sign>:|=>?|-+>|→|⇒)\s*(?P<value>\S.{0,2000})"
    # Prose has these too, or a wide gap, so the value ends with its sentence.
    rf"|(?:[-–—|]|(?<= )(?i:is|was)|(?=  ))\s+(?i:now\s)?(?P<value>{_TO_SENTENCE_END}))"
    # `I changed the password last night to x`, `the password has been changed to x`
    rf"|(?:(?<=\b{_CHANGED}(?: \S+){{0,4}} \S*)(?P<strong>{STRONG})"
    rf"|(?P<strong>{STRONG}){QUALIFIER}(?: has| been| got)* {_CHANGED})"
    rf"(?: {_WHERE_OR_WHEN}(?: [^\s.!?]+){{0,7}}?)? to (?P<value>{_TO_SENTENCE_END})"
)
_LABEL_BESIDE = regex.compile(rf"\W*(?P<lead>(?:\S+ ){{0,3}}?\S*?){STRONG}\d*\W* (?P<value>\S.*)")
_LONGEST_JOTTING = 200  # characters


def values_in(line: str, cursor: str | None) -> list[Span]:
    """Return the spans of a line that its own labels govern. `cursor` is as in `redact`."""
    spans: list[Span] = []
    for found in find_at_labels(_LABEL_AND_VALUE, line):
        start = found.start("value")
        if (not spans or start >= spans[-1][1]) and (length := _secret_length(found, cursor)):
            spans.append((start, start + length))
    return spans or _value_beside(line, cursor)


def sentences_giving_values(line: str) -> Iterator[Span]:
    """Yield each span from a label to a full stop, such as `password is x.`"""
    for found in find_at_labels(_LABEL_AND_VALUE, line):
        has_stop = line.startswith((".", "!", "?"), found.end())
        if found["strong"] and not found["sign"] and has_stop:
            yield found.span()


def holds_cursor(text: str, cursor: str | None) -> bool:
    return cursor is not None and cursor in text


def _secret_length(found: regex.Match[str], cursor: str | None) -> int:
    """Return how much of the value after a label is to be blanked out."""
    value = found["value"]
    if found["strong"]:
        if holds_cursor(value, cursor) and (not found["sign"] or is_full_sentence(value)):
            first_word = value.partition(" ")[0]
            return 0 if holds_cursor(first_word, cursor) else len(first_word)
        return len(value)
    if holds_cursor(value, cursor) or is_full_sentence(value):
        return 0
    lead = found.string[max(found.start() - 40, 0) : found.start()]
    if not found["sign"]:  # `token is x` is a jotting, and `when the token is read` is not
        return 0 if is_everyday(lead) or is_full_sentence(lead) or " " in value else len(value)
    is_phrase = " " in value.strip() or value.endswith(".")
    return 0 if is_everyday(lead) and is_phrase else len(value)


def _value_beside(line: str, cursor: str | None) -> list[Span]:
    """Find a value with nothing but a space before it, as in `Wifi password swordfish`."""
    if len(line) > _LONGEST_JOTTING or holds_cursor(line, cursor) or not label_offsets(line):
        return []
    found = _LABEL_BESIDE.fullmatch(line)
    if not found or is_full_sentence(found["value"]):
        return []
    if not FUNCTION_WORDS.isdisjoint(found["lead"].lower().split()) and is_full_sentence(line):
        return []
    return [found.span("value")]
