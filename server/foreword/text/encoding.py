"""Which encoding a text file is in."""

import re

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


def encoding_of(data: bytes) -> str | None:
    """None if it is not UTF-8, UTF-16 or Windows-1252."""
    guess = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    return guess.encoding if guess else None


def is_binary(text: str) -> bool:
    opening = text[:20_000]
    return len(_CONTROL.findall(opening)) > len(opening) / 50
