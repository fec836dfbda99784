"""Capitals and accents: comparing words without them, and writing words with them."""

import unicodedata

import regex

# Combining accents, which NFD separates from their letters.
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i"}
    | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
)


def lower(word: str) -> str:
    """Return a word in lower case, keeping its length.

    Unlike with `str.lower`, a prefix of the word always gives a prefix of the result.
    """
    if word.isascii():
        return word.lower()
    return word.replace("İ", "i").lower().replace("ς", "σ")


def fold(word: str) -> str:
    """Return a word without capitals or accents. Vocabularies are sorted by this key."""
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", lower(word)))


def plain(word: str) -> str:
    """Fold a word, and also replace letters such as `ł` and `ß`: `Łukasz` gives `lukasz`."""
    return word.lower() if word.isascii() else fold(word).translate(_PLAIN_LETTERS)


def capitalise(word: str) -> str:
    """Return a word with a capital first letter, unless it has a capital, as `iPhone` does."""
    return word[0].title() + word[1:] if word.islower() else word


def is_shouted(prefix: str) -> bool:
    """Tell whether a prefix is all in capitals, and has at least two letters."""
    return prefix.isupper() and sum(map(str.isalpha, prefix)) > 1
