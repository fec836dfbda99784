"""Which encoding a text file is in."""

import re

import charset_normalizer

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


def encoding_of(data: bytes) -> str | None:
    """None if it is not UTF-8, UTF-16 or Windows-1252."""
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # The library may rank Windows-1252 higher, but bytes are never valid UTF-8 by chance.
    ranked = sorted(matches, key=lambda match: "utf_8" not in match.could_be_from_charset)
    return ranked[0].encoding if ranked else None


def is_binary(text: str) -> bool:
    opening = text[:20_000]
    return len(_CONTROL.findall(opening)) > len(opening) / 50
