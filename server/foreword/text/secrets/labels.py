"""The words that announce a credential, and the places in which they do."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import regex

from foreword.text.function_words import FUNCTION_WORDS


class Strength(IntEnum):
    NONE = 0
    WEAK = 1  # also an everyday word, such as `pass` or `secret`
    STRONG = 2


_KEY_KINDS = "api|access|secret|private|licen[cs]e|wi-?fi|wpa2?|ssh|encryption|master|recovery"
_TOKEN_KINDS = "api|access|auth|bearer|refresh|client"
# After these, credentials are a person's qualifications.
_QUALIFICATIONS = (
    "academic|professional|teaching|educational|scholarly|scientific|medical|nursing|press"
    "|diplomatic|green|environmental|democratic|conservative|liberal|impressive|impeccable|author"
    "|(?:education|experience|qualifications|skills|training) (?:and|&)"
)
# In characters. A label hides no value or unknown word that is further off in its sentence.
LABEL_REACH = 400


def _strong_label(gap: str) -> str:
    """Return the pattern of a strong label whose words are parted by `gap`.

    It matches from the label's stem on, and looks back for a word that must come before that.
    """
    any_case = (
        rf"(?:pass|(?<!\p{{L}})pass{gap})(?:word|wd|phrase|code|wort|wörter)s?",
        rf"(?<=mots?{gap}de{gap})passe",
        r"kennwort|kennwörter|contraseñas?|senhas?|wachtwoord(?:en)?|парол[ьи]",
        rf"(?<=(?:{_KEY_KINDS})(?:{gap})?)keys?",
        rf"(?<=(?:{_TOKEN_KINDS})(?:{gap})?)(?:token|secret)s?",
        rf"(?:seed|recovery|backup|mnemonic){gap}(?:phrases?|words|codes?|key)",
        rf"(?<!open )(?:security|secret|memorable){gap}(?:answers?|questions?|word|code)",
        rf"(?<!\p{{L}})(?:pwd?|psk|creds|logins|login{gap}details)",
        rf"(?<!\p{{L}}|\b(?:{_QUALIFICATIONS})[ \t_-])credentials?"
        r"(?!s? (?:and|&) (?:education|experience|qualifications|skills|training|awards))",
    )
    return rf"(?:(?i:{'|'.join(any_case)})|(?<!\p{{L}})PINs?)(?!\p{{L}})"


STRONG = _strong_label(gap=r"[ \t_-]{1,3}")
WEAK = r"(?<!\p{L})(?i:pass|pins?|secrets?|tokens?|login|authorization|mnemonic|seed)(?!\p{L})"
LABEL = rf"(?:(?P<strong>{STRONG})|{WEAK})"
_PREPOSITIONS = "for|to|of|at|on|in"
_NOUNS_AFTER_A_LABEL = "list|details|backup|old|new|notes|info|vault|work|home"
# `Password2`, `Password (old)`, `Password for the router`
QUALIFIER = (
    r"(?: ?#?\d{1,4})?(?: \([^()\n]{1,80}\))?"
    rf"(?: (?i:{_PREPOSITIONS})(?: [^\s:=]{{0,30}}[^\s:=.,;!?]){{1,10}}?)?"
)

# Every label begins with one of these. Looking for them is many times quicker than for a label.
_STEMS = (
    *(b"pass", b"kennw", b"contrase", b"senha", b"wachtw", b"key", b"token", b"secret", b"seed"),
    *(b"recovery", b"backup", b"mnemonic", b"pw", b"psk", b"cred", b"login", b"pin", b"authoriz"),
    *(b"security", b"memorable"),
)
_BULK = 10_000  # characters
_STEP = 60_000  # characters, whose arrays fit in the processor's cache
_CYRILLIC_STEM = re.compile("[пП](?:арол|АРОЛ)")
_LABEL = regex.compile(LABEL)
# Before parsing, line ends and markup may stand between a label's words.
# A weak label governs nothing where its sentence just ends or goes on, as in `pass the salt`.
_LABEL_IN_SOURCE = regex.compile(
    _strong_label(gap=r"[\W_]{1,80}")
    + rf"|(?i:login)|{WEAK}"
    + rf"(?![.!?]\s|,? (?!(?:is|was|and|{_PREPOSITIONS}|{_NOUNS_AFTER_A_LABEL})\b)[a-z])"
)
_ALONE = regex.compile(
    rf"\W*(?P<lead>(?:\S+ ){{0,4}}?\S*?){LABEL}{QUALIFIER}"
    rf"(?i: (?:{_NOUNS_AFTER_A_LABEL}|(?:and|&|/) \S+))?[^\w.!?]*"
)
_AT_THE_END = regex.compile(rf"{STRONG}(?:[^.!?:=]*[:=]|{QUALIFIER}(?i: is| are))[\s*_]*$")
_LONGEST_LABEL = 120  # characters
_MAY_LEAD_A_LABEL = frozenset({"my", "our", "all", "for", "at"})
# After these, a label is a topic: `Strong passwords`, `Changing passwords`.
_TOPIC_LEAD = re.compile(
    r"(?:\w{3,}ing|strong|weak|good|bad|forgot(?:ten)?|change|reset)(?<!banking) "
)
# After these, a weak label has its everyday meaning.
_EVERYDAY_LEAD = re.compile(
    r"\b(?:the|an?|this|that|one|another|each|first|second|third|final|last|next|\d+\w\w)\b",
    re.IGNORECASE,
)


def label_offsets(text: str) -> list[int]:
    """Return where the labels in prose begin, weak ones too, in order."""
    return [place for place in _stem_places(text) if _LABEL.match(text, place)]


def possible_label_offsets(source: str) -> list[int]:
    """Return where labels may begin in text that is not yet parsed. With none, none acts."""
    return [place for place in _stem_places(source) if _LABEL_IN_SOURCE.match(source, place)]


def _stem_places(text: str) -> list[int]:
    lowered = text.encode("ascii", "replace").lower()  # a byte for each character
    places = list(_stems_in_bulk(lowered) if len(lowered) > _BULK else _stems_in(lowered))
    if "л" in text or "Л" in text:
        places += [found.start() for found in _CYRILLIC_STEM.finditer(text)]
    return sorted(places)


def _stems_in(text: bytes) -> Iterator[int]:
    for stem in _STEMS:
        place = -1
        while (place := text.find(stem, place + 1)) >= 0:
            yield place


def _stems_in_bulk(text: bytes) -> Iterator[int]:
    """Five times as quick in a corpus. The four bytes from each place on are read as a number."""
    fours = np.ndarray(len(text), "<u4", text + bytes(3), strides=1)
    for start in range(0, len(text), _STEP):
        part = fours[start : start + _STEP].copy()
        openings = {2: part & 0xFFFF, 3: part & 0xFFFFFF, 4: part}
        is_stem = np.zeros(len(part), bool)
        for stem in _STEMS:
            is_stem |= openings[len(stem[:4])] == int.from_bytes(stem[:4], "little")
        places = (start + np.flatnonzero(is_stem)).tolist()
        yield from (place for place in places if text.startswith(_STEMS, place))


def find_at_labels(pattern: regex.Pattern[str], text: str) -> Iterator[regex.Match[str]]:
    """As `finditer`, and far quicker, for a pattern that begins with a label."""
    return filter(None, (pattern.match(text, place) for place in label_offsets(text)))


def is_everyday(lead: str) -> bool:
    """Whether the words before a weak label show that it labels no credential."""
    return bool(_EVERYDAY_LEAD.search(" ".join(lead.split()[-3:])))


def strength_as_label(line: str) -> Strength:
    """How surely a line, heading, cell or name announces that a credential comes next."""
    if not label_offsets(ending := line[-_LONGEST_LABEL:]):
        return Strength.NONE
    if any(find_at_labels(_AT_THE_END, ending)):
        return Strength.STRONG
    if len(line) > _LONGEST_LABEL:
        return Strength.NONE
    # Wide gaps part the titles of a table that is laid out with spaces.
    return max(map(strength_alone, re.split(r"\s{2,}", line)))


def strength_alone(text: str) -> Strength:
    """Return how surely a text is a label and nothing more, as `Wifi password` is."""
    if not (found := _ALONE.fullmatch(text)):
        return Strength.NONE
    # `Reset your password` is about passwords, and holds none.
    lead = found["lead"].lower().removeprefix("the ")
    if (FUNCTION_WORDS - _MAY_LEAD_A_LABEL).intersection(lead.split()) or _TOPIC_LEAD.fullmatch(
        lead
    ):
        return Strength.NONE
    if found["strong"]:
        return Strength.STRONG
    return Strength.NONE if is_everyday(found["lead"]) else Strength.WEAK
