"""Telling writing from logs, keys and lists of passwords, by a file's name and its opening."""

import re
from pathlib import PurePath

import regex

from foreword.text.fragments import is_full_sentence
from foreword.text.secrets.labels import STRONG, WEAK, Strength, find_at_labels, strength_as_label
from foreword.text.syntax import Syntax

OPENING = 4000  # characters by which a file is judged

_MACHINE_NAMES = re.compile(
    r"(?:(?:dev|test|docs?|build|prod)[-_.])?(?:requirements|constraints)(?:[-_.].*)?\.txt"
    r"|(?:cmakelists|robots)\.txt"
    r"|.*\.(?:log(?:\.\w+)?|pem|key|pub|crt|asc|env|lock|csv|tsv|ini|cfg|conf)"
    r"|\.env.*|\.\w*rc|\.pgpass|id_(?:rsa|dsa|ecdsa|ed25519).*",
    re.IGNORECASE,
)
_STRONG_LABEL = regex.compile(STRONG)
_ONLY_A_LABEL = regex.compile(rf"(?i:my |api |ssh )?(?:{STRONG}|{WEAK})(?: \d+)?")
# Weak labels name all sorts of writing (`login.md`, `tokens.md`), but not in these forms.
_SECRETS = re.compile(r"\bsecrets\b(?! of)|^(?:secret|pins)$", re.IGNORECASE)
# A name like these is the title of a piece of writing, though it has `secrets` in it.
_TITLE = re.compile(
    r"\b(?:chapter|scene|episode)\b|\b(?:ch|act|book) ?(?:\d+|[ivxl]+)\b"
    r"|\b(?:trade|state|dark|dirty|deadly|beauty|little|kept|keeping|no) secrets\b",
    re.IGNORECASE,
)
_PASSWORDS = re.compile(r"passwords|passwordlist|\blogins", re.IGNORECASE)

_ENCRYPTED = re.compile(
    r"\s*(?:-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED)|\$ANSIBLE_VAULT;|VimCrypt~|U2FsdGVkX1"
    r"|age-encryption\.org/)"
)
# By a quick sign of each, the lines that show a part of a file to be encrypted when it is saved.
_ENCRYPTED_PARTS = {
    "-----BEGIN": re.compile(r"^[ \t]*-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED)", re.MULTILINE),
    ":crypt:": re.compile(r"^\*+ .*:crypt:", re.MULTILINE),  # org-crypt's tag
    "🔐": re.compile(r"🔐[αβ] "),  # Obsidian's Meld Encrypt
}
_KEY_BLOCK = re.compile(r"^-----BEGIN [A-Z ]*(?:KEY|CERTIFICATE)|^PuTTY-User-Key", re.MULTILINE)
_TIME = re.compile(r".{0,30}?\b\d\d:\d\d:\d\d\S*")
_LEVEL = r"(?:DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL|TRACE)\b"
# A level, a process (`sshd[12]:`, `host kernel:`), a tag (`[main]`) or a field (`user=sam`).
_LOG_SIGN = re.compile(
    rf"{_LEVEL}|\w\[\d+\]|^ [a-z][\w.-]* [a-z][\w./-]*: |^\W*\[[a-z][\w:./ -]*\]|\w=\S"
)
_MACHINE_WORD = re.compile(r"[/_]|[a-z]\d|\d\.\d+\.\d")
_MACHINE_LINE = re.compile(rf"\W?{_LEVEL}|[\w.\[\] -]{{1,50}}[=><~]=?\S+$")


def skip_reason_for_name(name: str) -> str | None:
    """Why a file of this name is not learned from, if it is not."""
    if _MACHINE_NAMES.fullmatch(name):
        return "not writing"
    words = _words_in(PurePath(name).stem)
    if any(find_at_labels(_STRONG_LABEL, words)) or _labels_secrets(words):
        return "named as holding secrets"
    return None


def is_folder_of_secrets(name: str) -> bool:
    """`Passwords` is, and `password-manager` is not."""
    return _labels_secrets(_words_in(name))


def lies_among_secrets(folder: PurePath) -> bool:
    """For a folder that the writer chose, only a name that says nothing else counts."""
    names = (part for part in folder.parts if _ONLY_A_LABEL.fullmatch(_words_in(part)))
    return any(map(is_folder_of_secrets, names))


def skip_reason_for_text(opening: str, syntax: Syntax) -> str | None:
    """Why a file that begins so is not learned from, if it is not."""
    opening = opening.replace("\0", "").removeprefix("\ufeff")
    if _ENCRYPTED.match(opening):
        return "encrypted"
    if syntax.marks_code:
        return None
    lines = [line for line in opening.splitlines() if line.strip()]
    if _KEY_BLOCK.search(opening) or sum(map(_is_a_machines, lines)) > len(lines) / 2:
        return "not writing"
    return None


def has_encrypted_parts(text: str) -> bool:
    """Tell whether an editor may show parts of a text that are encrypted on disk."""
    return any(sign in text and line.search(text) for sign, line in _ENCRYPTED_PARTS.items())


def _is_a_machines(line: str) -> bool:
    if time := _TIME.match(line):  # journals and transcripts have times too
        entry = line[time.end() :]
        is_words = is_full_sentence(entry) or not _MACHINE_WORD.search(entry)
        return bool(_LOG_SIGN.search(entry)) or not is_words
    return bool(_MACHINE_LINE.match(line))


def _labels_secrets(words: str) -> bool:
    if _PASSWORDS.search(words):
        return True
    strength = strength_as_label(words)
    return strength is Strength.STRONG or bool(
        strength and _SECRETS.search(words) and not _TITLE.search(words)
    )


def _words_in(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).strip()
