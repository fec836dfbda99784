"""The one tokeniser, for the builder, the learner and the server.

Prose is cut at white space into pieces, and each piece is read alone. A piece that is not words
and numbers within punctuation (a URL, a path, a key) becomes one OPAQUE token, so that the words
on either side of it never look adjacent.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import chain, zip_longest

import regex

from foreword.text.markers import HEADING_MARKER, LINE_MARKER

START, UNKNOWN, NUMBER, OPAQUE, HEADING = "<s>", "<unk>", "<num>", "<other>", "<h>"
CLOSING_MARKS = (".", ",", ";", ":", "!", "?", "…", ")", "”", "%", "-")
OPENING_MARKS = ("(", "“", "¿", "¡", "$", "—", "&")
# Context that is never suggested. Model files number these tokens in this order.
SPECIAL_TOKENS = (START, *CLOSING_MARKS, *OPENING_MARKS, NUMBER, OPAQUE, UNKNOWN)

LONGEST_WORD = 40
_LONGEST_PIECE = 120

LETTERS = r"\p{L}[\p{L}\p{M}\u200c\u200d]*"
_WORD = rf"{LETTERS}(?:'{LETTERS})*"
# `k8s`, `IPv6`, `B2B`: too short and plain to be a key, as `hunter2` might be.
_TERM = r"(?=[A-Za-z\d]{2,6}(?![\p{L}\d]))[A-Za-z]+\d{1,3}[A-Za-z]?(?![\p{L}\d])"
_PART = rf"(?:\p{{L}}\.){{2,}}|{_TERM}|{_WORD}|\d+(?:[.,:/]\d+)*(?:'?\p{{L}}{{1,2}})?"
_PIECE = regex.compile(
    r"(?P<lead>(?:[(\[\"'“”‘„«»‹¿¡*_~\p{Sc}—–…]|\.{3})*+)"
    rf"(?:(?P<part>{_PART})(?:(?P<joint>[-‐‑—–…]|--+|\.{{3,}})(?P<part>{_PART}))*)?"
    r"(?P<trail>[\p{P}\p{S}\ufe0f\u200d]*)"
)
# Most pieces are this simple, and are spared the full pattern.
_PLAIN_WORD = r"((?:[A-Za-zÀ-ÖØ-öø-ÿА-я][a-zß-öø-ÿа-я]{0,30}|[A-Z]{2,10})(?:'s)?)"
_PLAIN_PIECE = re.compile(
    rf'([("“]{{0,2}}){_PLAIN_WORD}(?:([-—]){_PLAIN_WORD})?(?!\.\))([.,;:!?)"”]{{0,3}})'
)
# French, Italian and Catalan drop a vowel before another.
_ELIDED = re.compile(r"(?:[cdjlmnst]|[a-z]*qu|(?:d[ae]|su|ne|a)ll|un)'(?=[^\W\d_])", re.IGNORECASE)
_PATH_SIGNS = frozenset("/\\@=\ufffd")
_STAGE_DIRECTION = regex.compile(r"[(\[]\p{Lu}\p{Ll}+\.[)\]]")
_CASE_CHANGE = regex.compile(r"\p{Ll}\p{Lu}")
_APOSTROPHE = regex.compile(r"[’ʼ\x92]|(?<=\p{L})[‘`´](?=\p{L})")
_INVISIBLE = dict.fromkeys([*range(32), 0x7F, 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
_RUNS = regex.compile(r"\.{2,}|--+|.")
_DECORATION = frozenset("*_~[]\ufe0f\u200d")
_QUOTES = frozenset("\"'“”‘„«»‹›")
_SAME_MARK = {"–": "—", "‐": "-", "‑": "-", "।": ".", "؟": "?", "،": ","}
_SIGNS = {LINE_MARKER: START, HEADING_MARKER: HEADING, "-": "—"}


def is_word(token: str) -> bool:
    return token[0].isalpha()


def is_term(token: str) -> bool:
    """A word with digits in it. Models hold none; only the writer's own are suggested."""
    return is_word(token) and not token.isalpha() and any(map(str.isdigit, token))


def split_elision(word: str) -> tuple[str, str]:
    """`l'` and `homme`; or nothing and the whole word, as for `don't`, `I'll` and `O'Neill`."""
    found = _ELIDED.match(word) if "'" in word else None
    return (found[0], word[found.end() :]) if found else ("", word)


def normalise(word: str) -> str:
    """The spelling under which a word is stored."""
    if word.isascii() and word.isprintable() and "`" not in word:
        return word
    return _APOSTROPHE.sub("'", unicodedata.normalize("NFC", word.translate(_INVISIBLE)))


def tokenise(prose: str) -> list[str]:
    """The tokens of prose in which a line feed ends the context. The first is START."""
    pieces = f"\n{prose}".replace("\n", f" {LINE_MARKER} ").split()
    return list(chain.from_iterable(map(tokens_of, pieces)))


def tokens_of(piece: str) -> tuple[str, ...]:
    """Of a little text with no line feed in it."""
    if plain := _PLAIN_PIECE.fullmatch(piece):
        if piece.isalpha():
            return (piece,)
        lead, first, joint, second, trail = plain.groups()
        words = (first, joint, second) if joint else (first,)
        return _marks(lead, "“") + words + _marks(trail, "”")
    if (parts := piece.split()) != [piece]:
        return tuple(chain.from_iterable(map(tokens_of, parts)))
    return _read_piece(piece) if len(piece) <= _LONGEST_PIECE else (OPAQUE,)


@lru_cache(maxsize=5000)
def _read_piece(piece: str) -> tuple[str, ...]:
    if piece in _SIGNS:
        return (_SIGNS[piece],)
    if not (match := _PIECE.fullmatch(normalise(piece))):
        return (OPAQUE,)
    lead, trail = match.group("lead", "trail")
    parts, joints = match.captures("part", "joint")
    if not _PATH_SIGNS.isdisjoint(trail) or (lead and _STAGE_DIRECTION.match(piece)):
        return (OPAQUE,)
    tokens = [*_marks(lead, "“")]
    for part, joint in zip_longest(parts, joints):
        if not part[0].isalpha():
            part = NUMBER
        elif len(part) > LONGEST_WORD or (not part[1:].islower() and _looks_random(part)):
            return (OPAQUE,)
        tokens += (part, *_marks(joint, "”")) if joint else (part,)
    return (*tokens, *_marks(trail, "”"))


def _looks_random(part: str) -> bool:
    """Whether letters look like a key: `JavaScript` changes case seldom, `xKqPzWvB` often."""
    humps = len(_CASE_CHANGE.findall(part))
    return humps >= 3 and humps * 5 > len(part)


@lru_cache(maxsize=1000)
def _marks(punctuation: str, quote: str) -> tuple[str, ...]:
    marks: list[str] = []
    for run in _RUNS.findall(punctuation):
        if run not in _DECORATION:
            mark = quote if run in _QUOTES else _mark(run)
            if marks[-1:] != [mark]:
                marks.append(mark)
    return tuple(marks)


def _mark(run: str) -> str:
    if len(run) > 1:
        return "…" if run[0] == "." else "—"
    if unicodedata.category(run) == "Sc":
        return "$"
    return run if run in SPECIAL_TOKENS else _SAME_MARK.get(run, OPAQUE)
