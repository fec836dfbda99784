"""The tokeniser, which the model builder, the indexer and the server all share.

Prose is split at white space into pieces, and each piece is read alone. A piece is leading
punctuation, then words or numbers joined by hyphens or dashes, then trailing punctuation. Any other
piece (a URL, a path, a key) becomes one OPAQUE token, so that the words on either side of it never
look adjacent. For example:

    Piece               Tokens
    "Well-known,"       “  Well  -  known  ,  ”
    don’t               don't
    (€4.50)             (  $  <num>  )
    **k8s**...          k8s  …
    docs/index.md       <other>

A "mark" is a token of punctuation. Variants share one, as all currency symbols share `$`.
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

# A run of letters, with their accents and the zero-width joiners that some scripts need.
LETTERS = r"\p{L}[\p{L}\p{M}\u200c\u200d]*"
_WORD = rf"{LETTERS}(?:'{LETTERS})*"  # `don't`
_INITIALISM = r"(?:\p{L}\.){2,}"  # `e.g.`, `U.S.`
# `k8s`, `IPv6`, `B2B`: at most six characters, which is too short for a key such as `hunter2`.
_TERM = r"(?=[A-Za-z\d]{2,6}(?![\p{L}\d]))[A-Za-z]+\d{1,3}[A-Za-z]?(?![\p{L}\d])"
_NUMERAL = r"\d+(?:[.,:/]\d+)*(?:'?\p{L}{1,2})?"  # `1,000`, `12:30`, `3rd`, `80's`
_PART = f"{_INITIALISM}|{_TERM}|{_WORD}|{_NUMERAL}"
_PIECE = regex.compile(
    rf"""
    (?P<lead> (?: [(\["'“”‘„«»‹¿¡*_~\p{{Sc}}—–…] | \.{{3}} )*+ )  # brackets, quotes, currency
    (?:
        (?P<part> {_PART} )
        (?: (?P<joint> [-‐‑—–…] | --+ | \.{{3,}} ) (?P<part> {_PART} ) )*
    )?
    (?P<trail> [\p{{P}}\p{{S}}\ufe0f\u200d]* )  # any punctuation, symbols or emoji
    """,
    regex.VERBOSE,
)
# Most pieces are simple enough for a quicker pattern: `word`, `Word`, `NASA's`, `(well-known),`.
_PLAIN_WORD = r"(?:[A-Za-zÀ-ÖØ-öø-ÿА-я][a-zß-öø-ÿа-я]{0,30}|[A-Z]{2,10})(?:'s)?"
_PLAIN_PIECE = re.compile(
    rf"""
    ( [("“]{{0,2}} )                 # leading punctuation
    ({_PLAIN_WORD})
    (?: ([-—]) ({_PLAIN_WORD}) )?    # a second word, and what joins it
    (?! \.\) )                       # `(Laughter.)` is left to the full pattern
    ( [.,;:!?)"”]{{0,3}} )           # trailing punctuation
    """,
    re.VERBOSE,
)
# French, Italian and Catalan drop a vowel before another: `l'homme`, `jusqu'à`, `dell'arte`.
_ELIDED = re.compile(r"(?:[cdjlmnst]|[a-z]*qu|(?:d[ae]|su|ne|a)ll|un)'(?=[^\W\d_])", re.IGNORECASE)
_PATH_CHARACTERS = frozenset("/\\@=\ufffd")
# `(Applause.)` in a transcript.
_STAGE_DIRECTION = regex.compile(r"[(\[]\p{Lu}\p{Ll}+\.[)\]]")
_CASE_CHANGE = regex.compile(r"\p{Ll}\p{Lu}")
# What people type for an apostrophe. The last three count only between letters.
_APOSTROPHE = regex.compile(r"[’ʼ\x92]|(?<=\p{L})[‘`´](?=\p{L})")
# Control characters, soft hyphens and the like, as a table with which `translate` deletes them.
_INVISIBLE = dict.fromkeys([*range(32), 0x7F, 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
# One unit of punctuation: a run of periods or hyphens, or any single character.
_RUNS = regex.compile(r"\.{2,}|--+|.")
_DECORATION = frozenset("*_~[]\ufe0f\u200d")
_QUOTES = frozenset("\"'“”‘„«»‹›")
_SAME_MARK = {"–": "—", "‐": "-", "‑": "-", "।": ".", "؟": "?", "،": ","}
_WHOLE_PIECE_TOKENS = {LINE_MARKER: START, HEADING_MARKER: HEADING, "-": "—"}


def is_word(token: str) -> bool:
    return token[0].isalpha()


def is_term(token: str) -> bool:
    """Tell whether a token is a word with digits in it, such as `k8s`.

    Models hold no such words, so only the writer's own are suggested.
    """
    return is_word(token) and not token.isalpha() and any(map(str.isdigit, token))


def split_elision(word: str) -> tuple[str, str]:
    """Split an elided word from the next: `l'homme` gives `l'` and `homme`.

    For other words, such as `don't` and `O'Neill`, the first part is empty.
    """
    found = _ELIDED.match(word) if "'" in word else None
    return (found[0], word[found.end() :]) if found else ("", word)


def normalise(word: str) -> str:
    """Return a word as it is stored: in NFC, with straight apostrophes and nothing invisible."""
    if word.isascii() and word.isprintable() and "`" not in word:
        return word
    return _APOSTROPHE.sub("'", unicodedata.normalize("NFC", word.translate(_INVISIBLE)))


def tokenise(prose: str) -> list[str]:
    """Return the tokens of prose. START comes first, and again for each line feed."""
    pieces = f"\n{prose}".replace("\n", f" {LINE_MARKER} ").split()
    return list(chain.from_iterable(map(tokens_of, pieces)))


def tokens_of(piece: str) -> tuple[str, ...]:
    """Return the tokens of a piece, or of a short text with no line feed, without START."""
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
    """Return the tokens of a piece that the quick pattern does not match."""
    if piece in _WHOLE_PIECE_TOKENS:
        return (_WHOLE_PIECE_TOKENS[piece],)
    if not (match := _PIECE.fullmatch(normalise(piece))):
        return (OPAQUE,)
    lead, trail = match.group("lead", "trail")
    parts, joints = match.captures("part", "joint")
    if not _PATH_CHARACTERS.isdisjoint(trail) or (lead and _STAGE_DIRECTION.match(piece)):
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
    """Tell whether letters look like a key. `JavaScript` seldom changes case; `xKqPzWvB` does."""
    case_changes = len(_CASE_CHANGE.findall(part))
    return case_changes >= 3 and case_changes * 5 > len(part)


@lru_cache(maxsize=1000)
def _marks(punctuation: str, quote: str) -> tuple[str, ...]:
    """Return the tokens for punctuation, without repeats. Any quotation mark gives `quote`."""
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
