"""Telling writing from logs, keys and lists of passwords, by a file's name and its opening.

A skip reason is a phrase, shown to the user, that says why a file is not learned from. A label is a
word that announces a credential: surely if it is strong (`password`), and perhaps if it is weak
(`token`).
"""

import re
from pathlib import PurePath

import regex

from foreword.text.fragments import is_full_sentence
from foreword.text.secrets.labels import STRONG, WEAK, Strength, find_at_labels, strength_as_label
from foreword.text.syntax import Syntax

OPENING_CHARACTERS = 4000  # characters by which a file is judged

_MACHINE_NAMES = re.compile(
    r"""
      # Text files for tools: `dev-requirements.txt`, `robots.txt`
      (?: (?:dev|test|docs?|build|prod) [-_.] )? (?:requirements|constraints) (?:[-_.].*)? \.txt
    | (?:cmakelists|robots) \.txt
      # Logs, keys, data and settings, by suffix
    | .* \. (?: log(?:\.\w+)? | pem|key|pub|crt|asc | env|lock|csv|tsv|ini|cfg|conf )
      # `.env.local`, `.netrc`, and SSH keys
    | \.env.* | \.\w*rc | \.pgpass | id_(?:rsa|dsa|ecdsa|ed25519).*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STRONG_LABEL = regex.compile(STRONG)
# `passwords`, `my secrets`, `logins 2024`
_ONLY_A_LABEL = regex.compile(rf"(?i:my |api |ssh )?(?:{STRONG}|{WEAK})(?: \d+)?")
# Weak labels name all sorts of writing (`login.md`, `tokens.md`), but not in these forms.
_SECRETS = re.compile(r"\bsecrets\b(?! of)|^(?:secret|pins)$", re.IGNORECASE)
# A name like these is the title of a piece of writing, though it has `secrets` in it.
_PART_OF_A_BOOK = r"\b(?:chapter|scene|episode)\b|\b(?:ch|act|book) ?(?:\d+|[ivxl]+)\b"
_IDIOM = r"\b(?:trade|state|dark|dirty|deadly|beauty|little|kept|keeping|no) secrets\b"
_TITLE = re.compile(f"{_PART_OF_A_BOOK}|{_IDIOM}", re.IGNORECASE)
_PASSWORDS = re.compile(r"passwords|passwordlist|\blogins", re.IGNORECASE)

# How an encrypted file begins.
_ENCRYPTED = re.compile(
    r"""
    \s* (?: -----BEGIN[ ] (?: PGP[ ]MESSAGE | AGE[ ]ENCRYPTED )
          | \$ANSIBLE_VAULT;
          | VimCrypt~
          | U2FsdGVkX1            # OpenSSL's `Salted__`, in Base64
          | age-encryption\.org/
        )
    """,
    re.VERBOSE,
)
# The lines which show that part of a file is encrypted when it is saved. Each key is a substring
# that is quicker to look for first.
_ENCRYPTED_PARTS = {
    "-----BEGIN": re.compile(r"^[ \t]*-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED)", re.MULTILINE),
    ":crypt:": re.compile(r"^\*+ .*:crypt:", re.MULTILINE),  # org-crypt's tag
    "🔐": re.compile(r"🔐[αβ] "),  # Obsidian's Meld Encrypt
}
# The first line of a key or certificate, in PEM's format or PuTTY's.
_KEY_BLOCK = re.compile(r"^-----BEGIN [A-Z ]*(?:KEY|CERTIFICATE)|^PuTTY-User-Key", re.MULTILINE)
# A time such as `12:30:05.123Z`, near the start of a line.
_TIME = re.compile(r".{0,30}?\b\d\d:\d\d:\d\d\S*")
_LEVEL = r"(?:DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL|TRACE)\b"
# What follows the time in a log, and not in a journal.
_LOG_FIELD = re.compile(
    rf"""
      {_LEVEL}
    | \w \[ \d+ \]                                   # a process: `sshd[12]`
    | ^ [ ] [a-z][\w.-]* [ ] [a-z][\w./-]* : [ ]     # a host and a process: ` pi kernel: `
    | ^ \W* \[ [a-z][\w:./ -]* \]                    # a tag: `[main]`
    | \w=\S                                          # a field: `user=sam`
    """,
    re.VERBOSE,
)
_MACHINE_WORD = re.compile(r"[/_]|[a-z]\d|\d\.\d+\.\d")  # `/var`, `eth0`, `10.0.1`
# A line that opens with a log level, or is a setting or a requirement: `port=80`, `numpy>=2`.
_MACHINE_LINE = re.compile(rf"\W?{_LEVEL}|[\w.\[\] -]{{1,50}}[=><~]=?\S+$")
_WORD_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")  # in `my_notes` and `myNotes`


def skip_reason_for_name(name: str) -> str | None:
    """Return why a file of this name is not learned from, or None if it may be."""
    if _MACHINE_NAMES.fullmatch(name):
        return "not writing"
    words = _words_in(PurePath(name).stem)
    if any(find_at_labels(_STRONG_LABEL, words)) or _labels_secrets(words):
        return "named as holding secrets"
    return None


def is_folder_of_secrets(name: str) -> bool:
    """Tell whether a folder is named as holding secrets: `Passwords`, not `password-manager`."""
    return _labels_secrets(_words_in(name))


def lies_among_secrets(folder: PurePath) -> bool:
    """Tell whether a folder that the writer chose is, or lies in, a folder of secrets.

    Since it was chosen, only a name that is a label and nothing more counts.
    """
    names = (part for part in folder.parts if _ONLY_A_LABEL.fullmatch(_words_in(part)))
    return any(map(is_folder_of_secrets, names))


def skip_reason_for_text(opening: str, syntax: Syntax) -> str | None:
    """Return why a file that begins with `opening` is not learned from, or None if it may be."""
    opening = opening.replace("\0", "").removeprefix("\ufeff")
    if _ENCRYPTED.match(opening):
        return "encrypted"
    if syntax.marks_code:
        return None
    lines = [line for line in opening.splitlines() if line.strip()]
    if _KEY_BLOCK.search(opening) or sum(map(_is_machine_written, lines)) > len(lines) / 2:
        return "not writing"
    return None


def has_encrypted_parts(text: str) -> bool:
    """Tell whether an editor may show parts of a text that are encrypted on disk."""
    return any(clue in text and line.search(text) for clue, line in _ENCRYPTED_PARTS.items())


def _is_machine_written(line: str) -> bool:
    if time := _TIME.match(line):  # journals and transcripts have times too
        entry = line[time.end() :]
        is_words = is_full_sentence(entry) or not _MACHINE_WORD.search(entry)
        return bool(_LOG_FIELD.search(entry)) or not is_words
    return bool(_MACHINE_LINE.match(line))


def _labels_secrets(words: str) -> bool:
    """Tell whether the words of a file's or folder's name announce credentials."""
    if _PASSWORDS.search(words):
        return True
    strength = strength_as_label(words)
    if strength is Strength.WEAK:
        return bool(_SECRETS.search(words)) and not _TITLE.search(words)
    return strength is Strength.STRONG


def _words_in(name: str) -> str:
    return _WORD_BOUNDARY.sub(" ", name).strip()
