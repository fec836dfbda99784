"""Capitals and accents: comparing words without them, and writing words with them."""

import unicodedata

import regex

_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i"}
    | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)


def lower(word: str) -> str:
    """Lower case that keeps a word's length, and treats a prefix as it does the whole word."""
    if word.isascii():
        return word.lower()
    return word.replace("İ", "i").lower().replace("ς", "σ")


def fold(word: str) -> str:
    """The word without capitals or accents. Vocabularies are sorted by this key."""
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", lower(word)))


def plain(word: str) -> str:
    """`fold`, and also the letters whose strokes are no accents: `Łukasz` gives `lukasz`."""
    return word.lower() if word.isascii() else fold(word).translate(_PLAIN_LETTERS)


def capitalise(word: str) -> str:
    """Raise the first letter, except in names such as `iPhone`."""
    return word[0].title() + word[1:] if word.islower() else word


def is_shouted(prefix: str) -> bool:
    return prefix.isupper() and sum(map(str.isalpha, prefix)) > 1
