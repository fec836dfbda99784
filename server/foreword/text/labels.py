"""The words that announce a credential, and the places in which they do."""

import re
from enum import IntEnum

import regex

from foreword.text.running import FUNCTION_WORDS


class Strength(IntEnum):
    NONE = 0
    WEAK = 1  # also an everyday word, such as `pass` or `secret`
    STRONG = 2


_FOREIGN = "kennwort|kennwörter|contraseñas?|senhas?|mots? de passe|wachtwoord(?:en)?|парол[ьи]"
_KEY_KINDS = "api|access|secret|private|licen[cs]e|wi-?fi|wpa2?|ssh|encryption|master|recovery"
_TOKEN_KINDS = "api|access|auth|bearer|refresh|client"
STRONG = (
    rf"(?:(?i:pass[ -]?(?:word|wd|phrase|code|wort|wörter)s?|{_FOREIGN}"
    rf"|(?:{_KEY_KINDS})[ _-]?keys?|(?:{_TOKEN_KINDS})[ _-]?(?:token|secret)s?"
    r"|(?:seed|recovery|backup|mnemonic)[ _-](?:phrases?|words|codes?|key)"
    r"|(?<!\p{L})(?:pwd?|psk|credentials?|logins))|(?<!\p{L})PINs?)(?!\p{L})"
)
WEAK = r"(?<!\p{L})(?i:pass|pins?|secrets?|tokens?|login|authorization|mnemonic)(?!\p{L})"
LABEL = rf"(?:(?P<strong>{STRONG})|{WEAK})"
# `Password2`, `Password (old)`, `Password for the router`
QUALIFIER = r"(?: ?#?\d{1,4})?(?: \([^()\n]{1,30}\)| (?i:for|to|of)(?: [^\s:=]{1,30}){1,3}?)?"

# Every label holds one of these. Looking for them is many times quicker than for a label.
_STEMS = (
    *("pass", "kennw", "contrase", "senha", "wachtw", "парол", "key", "token", "secret", "seed"),
    *("recovery", "backup", "mnemonic", "pw", "psk", "credential", "login", "pin", "authoriz"),
)
_ALONE = regex.compile(
    rf"\W*(?P<lead>(?:\S+ ){{0,3}}?\S*?){LABEL}{QUALIFIER}"
    r"(?i: list| details| (?:and|&|/) \S+)?[^\w.!?]*"
)
_AT_THE_END = regex.compile(rf"{STRONG}{QUALIFIER}[ \"'”*_]{{0,4}}(?:[:=]|(?i: is| are))\s*$")
_LONGEST_LABEL = 120  # characters
_MAY_LEAD_A_LABEL = frozenset({"my", "our", "all", "for", "at"})
# After these, a weak label has its everyday meaning.
_EVERYDAY_LEAD = re.compile(
    r"\b(?:the|an?|this|that|one|another|each|first|second|third|final|last|next|\d+\w\w)\b",
    re.IGNORECASE,
)


def may_hold_label(text: str) -> bool:
    lowered = text.lower()
    return any(stem in lowered for stem in _STEMS)


def lines_that_may_hold_label(text: str) -> set[int]:
    """`may_hold_label` for long text: the numbers of those lines."""
    lowered = text.lower()
    places = sorted(found.start() for stem in _STEMS for found in re.finditer(stem, lowered))
    lines = set()
    line = counted_to = 0
    for place in places:
        line += lowered.count("\n", counted_to, place)
        counted_to = place
        lines.add(line)
    return lines


def is_everyday(lead: str) -> bool:
    """Whether the words before a weak label show that it labels no credential."""
    return bool(_EVERYDAY_LEAD.search(" ".join(lead.split()[-3:])))


def strength_as_label(line: str) -> Strength:
    """How surely a line, heading, cell or name announces that a credential comes next."""
    if not may_hold_label(ending := line[-_LONGEST_LABEL:]):
        return Strength.NONE
    if _AT_THE_END.search(ending):
        return Strength.STRONG
    if len(line) > _LONGEST_LABEL or not (found := _ALONE.fullmatch(line)):
        return Strength.NONE
    # `Reset your password` is about passwords, and holds none.
    lead = found["lead"].lower().removeprefix("the ").split()
    if any(word in FUNCTION_WORDS and word not in _MAY_LEAD_A_LABEL for word in lead):
        return Strength.NONE
    if found["strong"]:
        return Strength.STRONG
    return Strength.NONE if is_everyday(found["lead"]) else Strength.WEAK
