"""Finding the values that stand on the same line as their label, as in `Password: x`.

A label is a word that announces a credential, and its value is the credential. After a strong
label, any value is hidden. After a weak one, such as `token`, it must not look like prose.

`cursor` is a character in the line that marks where the writer is typing, or None. A doubtful value
that holds it is left visible, since hiding it would switch suggestions off there.
"""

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

_TO_SENTENCE_END = r"\S(?:(?![.!?](?!\S)).){0,300}"  # up to a `.`, `!` or `?` that ends a word
_CLOSING_MARKUP = r"[ \"'”*_]{0,4}"  # after the label in `"password": x` or `**Password**: x`
# `: x`, `= x`, `-> x`. The value is the rest of the line.
_ASSIGNED_VALUE = r"(?P<operator>:|=>?|-+>|→|⇒)\s*(?P<value>\S.{0,2000})"
# `- x`, `is now x`, or a wide gap. Prose has these too, so the value ends with its sentence.
_STATED_VALUE = rf"(?:[-–—|]|(?<= )(?i:is|was)|(?=  ))\s+(?i:now\s)?(?P<value>{_TO_SENTENCE_END})"

_CHANGED = "(?i:changed|set|reset|updated)"
# `changed the wifi password`
_CHANGED_LABEL = rf"(?<=\b{_CHANGED}(?: \S+){{0,4}} \S*)(?P<strong>{STRONG})"
# `password has been changed`
_LABEL_CHANGED = rf"(?P<strong>{STRONG}){QUALIFIER}(?: has| been| got)* {_CHANGED}"
_WHERE_OR_WHEN = "(?:for|on|of|at|in|from|last|this|yesterday|today|again|back|just|earlier)"
# `to x`, `last night to x`
_NEW_VALUE = rf"(?: {_WHERE_OR_WHEN}(?: [^\s.!?]+){{0,7}}?)? to (?P<value>{_TO_SENTENCE_END})"

_LABEL_AND_VALUE = regex.compile(
    f"{LABEL}{QUALIFIER}{_CLOSING_MARKUP}(?:{_ASSIGNED_VALUE}|{_STATED_VALUE})"
    f"|(?:{_CHANGED_LABEL}|{_LABEL_CHANGED}){_NEW_VALUE}"
)
# `Wifi password swordfish`: up to three words, a strong label, a space and the value.
_LEAD = r"(?P<lead>(?:\S+ ){0,3}?\S*?)"
_LABEL_BESIDE = regex.compile(rf"\W*{_LEAD}{STRONG}\d*\W* (?P<value>\S.*)")
_LONGEST_FRAGMENT = 200  # characters


def values_in(line: str, cursor: str | None) -> list[Span]:
    """Return the spans to hide in a line, as the values of labels on that line."""
    spans: list[Span] = []
    for found in find_at_labels(_LABEL_AND_VALUE, line):
        start = found.start("value")
        if (not spans or start >= spans[-1][1]) and (length := _secret_length(found, cursor)):
            spans.append((start, start + length))
    return spans or _value_beside(line, cursor)


def sentences_giving_values(line: str) -> Iterator[Span]:
    """Yield the span from label to full stop in each sentence such as `The password is x.`"""
    for found in find_at_labels(_LABEL_AND_VALUE, line):
        has_stop = line.startswith((".", "!", "?"), found.end())
        if found["strong"] and not found["operator"] and has_stop:
            yield found.span()


def holds_cursor(text: str, cursor: str | None) -> bool:
    return cursor is not None and cursor in text


def _secret_length(found: regex.Match[str], cursor: str | None) -> int:
    """Return how many characters to hide at the start of a matched value. It may be 0."""
    value = found["value"]
    if found["strong"]:
        if holds_cursor(value, cursor) and (not found["operator"] or is_full_sentence(value)):
            first_word = value.partition(" ")[0]
            return 0 if holds_cursor(first_word, cursor) else len(first_word)
        return len(value)
    if holds_cursor(value, cursor) or is_full_sentence(value):
        return 0
    lead = found.string[max(found.start() - 40, 0) : found.start()]
    if not found["operator"]:  # `token is x` is a fragment, and `when the token is read` is not
        return 0 if is_everyday(lead) or is_full_sentence(lead) or " " in value else len(value)
    is_phrase = " " in value.strip() or value.endswith(".")
    return 0 if is_everyday(lead) and is_phrase else len(value)


def _value_beside(line: str, cursor: str | None) -> list[Span]:
    """Find a value with nothing but a space before it, as in `Wifi password swordfish`."""
    if len(line) > _LONGEST_FRAGMENT or holds_cursor(line, cursor) or not label_offsets(line):
        return []
    found = _LABEL_BESIDE.fullmatch(line)
    if not found or is_full_sentence(found["value"]):
        return []
    if not FUNCTION_WORDS.isdisjoint(found["lead"].lower().split()) and is_full_sentence(line):
        return []
    return [found.span("value")]
