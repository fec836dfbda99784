"""Finding labels: the words that announce a credential, such as `password` or `API key`.

A strong label nearly always means a credential. A weak one, such as `pass` or `token`, is also an
everyday word. The "lead" is the words before a label, which often show which is meant.

Labels are rare and their patterns are slow, so a search first looks for a label's stem (`pass`,
`key`) as plain bytes, and tries a pattern only there.
"""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import regex

from foreword.text.function_words import FUNCTION_WORDS


class Strength(IntEnum):
    """How surely some text announces a credential."""

    NONE = 0
    WEAK = 1  # also an everyday word, such as `pass` or `secret`
    STRONG = 2


# `key` and `token` are strong labels only after one of these.
_KEY_KINDS = "api|access|secret|private|licen[cs]e|wi-?fi|wpa2?|ssh|encryption|master|recovery"
_TOKEN_KINDS = "api|access|auth|bearer|refresh|client"
# After these, credentials are a person's qualifications.
_QUALIFICATIONS = (
    "academic|professional|teaching|educational|scholarly|scientific|medical|nursing|press"
    "|diplomatic|green|environmental|democratic|conservative|liberal|impressive|impeccable|author"
    "|(?:education|experience|qualifications|skills|training) (?:and|&)"
)
# In characters. A label hides no value or unknown word that is further off in its sentence.
MAX_LABEL_DISTANCE = 400


def _strong_label(gap: str) -> str:
    """Return the pattern of a strong label whose words are separated by the pattern `gap`.

    It matches from the label's stem on, and looks back for a word that must come before that:
    in `API key` it matches `key`.
    """
    any_case = (
        # `password`, `pass phrase`
        rf"(?:pass|(?<!\p{{L}})pass{gap})(?:word|wd|phrase|code|wort|wörter)s?",
        # `mot de passe`, and the word in other languages
        rf"(?<=mots?{gap}de{gap})passe",
        r"kennwort|kennwörter|contraseñas?|senhas?|wachtwoord(?:en)?|парол[ьи]",
        # `API key`, `client_secret`
        rf"(?<=(?:{_KEY_KINDS})(?:{gap})?)keys?",
        rf"(?<=(?:{_TOKEN_KINDS})(?:{gap})?)(?:token|secret)s?",
        # `recovery codes`
        rf"(?:seed|recovery|backup|mnemonic){gap}(?:phrases?|words|codes?|key)",
        # `security answer`, but not `open security questions`
        rf"(?<!open )(?:security|secret|memorable){gap}(?:answers?|questions?|word|code)",
        # `pwd`, `login details`
        rf"(?<!\p{{L}})(?:pwd?|psk|creds|logins|login{gap}details)",
        # `credentials`, but not `academic credentials` or `credentials and experience`
        rf"(?<!\p{{L}}|\b(?:{_QUALIFICATIONS})[ \t_-])credentials?"
        r"(?!s? (?:and|&) (?:education|experience|qualifications|skills|training|awards))",
    )
    in_capitals = r"(?<!\p{L})PINs?"
    return rf"(?:(?i:{'|'.join(any_case)})|{in_capitals})(?!\p{{L}})"


# STRONG, WEAK, LABEL and QUALIFIER are parts for other patterns. Some hold literal spaces, so a
# pattern that includes them must not be verbose.
STRONG = _strong_label(gap=r"[ \t_-]{1,3}")
_WEAK_WORDS = "pass|pins?|secrets?|tokens?|login|authorization|mnemonic|seed"
WEAK = rf"(?<!\p{{L}})(?i:{_WEAK_WORDS})(?!\p{{L}})"
LABEL = rf"(?:(?P<strong>{STRONG})|{WEAK})"
_PREPOSITIONS = "for|to|of|at|on|in"
_NOUNS_AFTER_A_LABEL = "list|details|backup|old|new|notes|info|vault|work|home"
_NUMBER = r" ?#?\d{1,4}"  # `Password2`, `Password #2`
_REMARK = r" \([^()\n]{1,80}\)"  # `Password (old)`
_PURPOSE = rf" (?i:{_PREPOSITIONS})(?: [^\s:=]{{0,30}}[^\s:=.,;!?]){{1,10}}?"  # `... for the NAS`
# What may stand between a label and its value, to say which credential is meant.
QUALIFIER = f"(?:{_NUMBER})?(?:{_REMARK})?(?:{_PURPOSE})?"

# Every label begins with one of these, or `_CYRILLIC_STEM`. They are far quicker to find.
_STEMS = (
    *(b"pass", b"kennw", b"contrase", b"senha", b"wachtw", b"key", b"token", b"secret", b"seed"),
    *(b"recovery", b"backup", b"mnemonic", b"pw", b"psk", b"cred", b"login", b"pin", b"authoriz"),
    *(b"security", b"memorable"),
)
_BULK_LENGTH = 10_000  # characters. A longer text is searched with NumPy
_CHUNK_LENGTH = 60_000  # characters, whose arrays fit in the processor's cache
_CYRILLIC_STEM = re.compile("[пП](?:арол|АРОЛ)")
_LABEL = regex.compile(LABEL)

# Before parsing, line ends and markup may stand between a label's words: `**API** key`.
_STRONG_IN_SOURCE = _strong_label(gap=r"[\W_]{1,80}")
# A weak label governs nothing where its sentence just ends or goes on, as in `pass the salt`.
_WORD_OF_A_LABEL = rf"(?:is|was|and|{_PREPOSITIONS}|{_NOUNS_AFTER_A_LABEL})\b"
_ORDINARY_SEQUEL = rf"[.!?]\s|,? (?!{_WORD_OF_A_LABEL})[a-z]"
_LABEL_IN_SOURCE = regex.compile(rf"{_STRONG_IN_SOURCE}|(?i:login)|{WEAK}(?!{_ORDINARY_SEQUEL})")

# A label that is the whole text: `Home wifi password (old):`, `Passwords and keys`.
_LEAD = r"(?P<lead>(?:\S+ ){0,4}?\S*?)"  # up to four words, and the start of the label's own
_LAST_WORDS = rf"(?i: (?:{_NOUNS_AFTER_A_LABEL}|(?:and|&|/) \S+))?"
_LABEL_ALONE = regex.compile(rf"\W*{_LEAD}{LABEL}{QUALIFIER}{_LAST_WORDS}[^\w.!?]*")
# A line that stops just before the value: `Use this password at the door:`, `The password is`.
_LABEL_AWAITING_VALUE = regex.compile(
    rf"{STRONG}(?:[^.!?:=]*[:=]|{QUALIFIER}(?i: is| are))[\s*_]*$"
)
_LONGEST_LABEL = 120  # characters
_NEVER_IN_A_LEAD = FUNCTION_WORDS - {"my", "our", "all", "for", "at"}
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
    return [offset for offset in _stem_offsets(text) if _LABEL.match(text, offset)]


def possible_label_offsets(source: str) -> list[int]:
    """Return where labels may begin in text that is not yet parsed.

    If there are none, the text has no label that could hide anything, and need not be parsed.
    """
    return [offset for offset in _stem_offsets(source) if _LABEL_IN_SOURCE.match(source, offset)]


def _stem_offsets(text: str) -> list[int]:
    lowered = text.encode("ascii", "replace").lower()  # a byte for each character
    offsets = list(_stems_in_bulk(lowered) if len(lowered) > _BULK_LENGTH else _stems_in(lowered))
    if "л" in text or "Л" in text:
        offsets += [found.start() for found in _CYRILLIC_STEM.finditer(text)]
    return sorted(offsets)


def _stems_in(text: bytes) -> Iterator[int]:
    for stem in _STEMS:
        offset = -1
        while (offset := text.find(stem, offset + 1)) >= 0:
            yield offset


def _stems_in_bulk(text: bytes) -> Iterator[int]:
    """Yield the offsets that `_stems_in` does, five times as fast in a long text.

    The four bytes from each offset on are read as one number, and compared with the first bytes of
    each stem. Only the offsets that pass are checked against the whole stems.
    """
    four_bytes = np.ndarray(len(text), "<u4", text + bytes(3), strides=1)
    for start in range(0, len(text), _CHUNK_LENGTH):
        chunk = four_bytes[start : start + _CHUNK_LENGTH].copy()
        prefixes = {2: chunk & 0xFFFF, 3: chunk & 0xFFFFFF, 4: chunk}
        is_stem = np.zeros(len(chunk), bool)
        for stem in _STEMS:
            is_stem |= prefixes[len(stem[:4])] == int.from_bytes(stem[:4], "little")
        offsets = (start + np.flatnonzero(is_stem)).tolist()
        yield from (offset for offset in offsets if text.startswith(_STEMS, offset))


def find_at_labels(pattern: regex.Pattern[str], text: str) -> Iterator[regex.Match[str]]:
    """Yield the matches of `pattern` that begin at a label, far faster than a search would."""
    return filter(None, (pattern.match(text, offset) for offset in label_offsets(text)))


def is_everyday(lead: str) -> bool:
    """Tell whether the words before a weak label give it its everyday meaning: `the first pass`."""
    return bool(_EVERYDAY_LEAD.search(" ".join(lead.split()[-3:])))


def strength_as_label(line: str) -> Strength:
    """Return how surely a line, heading, cell or file name announces a credential after it."""
    if not label_offsets(ending := line[-_LONGEST_LABEL:]):
        return Strength.NONE
    if any(find_at_labels(_LABEL_AWAITING_VALUE, ending)):
        return Strength.STRONG
    if len(line) > _LONGEST_LABEL:
        return Strength.NONE
    # Wide gaps separate the column titles of a table that is laid out with spaces.
    return max(map(strength_alone, re.split(r"\s{2,}", line)))


def strength_alone(text: str) -> Strength:
    """Return how surely a text is a label and nothing more, as `Wifi password` is."""
    if not (found := _LABEL_ALONE.fullmatch(text)):
        return Strength.NONE
    # `Reset your password` is about passwords, and holds none.
    lead = found["lead"].lower().removeprefix("the ")
    if not _NEVER_IN_A_LEAD.isdisjoint(lead.split()) or _TOPIC_LEAD.fullmatch(lead):
        return Strength.NONE
    if found["strong"]:
        return Strength.STRONG
    return Strength.NONE if is_everyday(found["lead"]) else Strength.WEAK
