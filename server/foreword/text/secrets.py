"""Blanking out the value that follows a credential's label.

Keys that mix letters and digits need no label: the tokeniser never takes them for words.
"""

import regex

from foreword.text.tokens import OPAQUE_SIGN

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)s?|kennwort|contraseña|senha|mot de passe|wachtwoord|пароль"
)
_LABEL = (
    rf"(?i:{_PASSWORD}|(?:api|access|secret|private|licen[cs]e|wi-?fi|ssh)[ _-]?keys?"
    r"|(?:seed|recovery|backup) (?:phrase|words|codes?|key)"
    r"|(?<!\p{L})(?:pass|pwd?|psk|pin|secret|token|credentials?|authorization))"
)
_QUALIFIER = r"(?: \([^()\n]{1,30}\)| (?:for|to)(?: [^\s:=]{1,30}){1,3})?"
# To the end of the source line, since a passphrase has several words. A tab is a wrapped line.
_VALUE = r"\s{0,20}\K[^\t\n]{1,200}"
# Each pattern starts at a literal and looks back for its label, which keeps a corpus scan fast.
_LABELLED_VALUES = [
    regex.compile(rf"[:=](?<={_LABEL}{_QUALIFIER}[ \"'”*_]{{0,4}}.){_VALUE}"),
    regex.compile(
        rf"ass(?<=[Pp]ass)(?:word|phrase|code){_QUALIFIER}\s(?:is|was|[-–—|])\s+(?:now\s)?\K\S+"
    ),
    # A label alone in a table cell or heading, then a lone word.
    regex.compile(rf"\n(?<=(?:^|\n)\W{{0,3}}(?i:{_PASSWORD})\n)\n*\K\S+(?=\n|$)"),
]


def redact(prose: str) -> str:
    for pattern in _LABELLED_VALUES:
        prose = pattern.sub(f" {OPAQUE_SIGN}", prose)
    return prose
