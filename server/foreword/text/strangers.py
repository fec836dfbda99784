"""Blanking out secrets that show only to one who knows the language's words."""

from collections.abc import Callable

import regex

from foreword.text.labels import STRONG, find_at_labels
from foreword.text.tokens import OPAQUE_SIGN

# It starts at the hyphen and looks back, which is far quicker than trying every word.
_COMPOUND = regex.compile(r"-(?<=(?<![\w-])(?P<head>\w{1,40})-)\w[\w-]{0,200}")
_AFTER_LABEL = regex.compile(rf"{STRONG}\d*(?P<words>(?:[^\w\n.!?]{{1,6}}[\w'’]+){{1,3}})")
_WORD = regex.compile(r"[\w'’]+")
_SHORTEST_PART = 4


def hide_strangers(prose: str, is_known: Callable[[str], bool]) -> str:
    """Without keys in parts (`Grobnitz-1987!`), or unknown words just after a strong label."""
    spans = [
        (found.start("head"), found.end())
        for found in _COMPOUND.finditer(prose)
        if _is_key((found["head"] + found[0]).split("-"), is_known)
    ]
    for found in find_at_labels(_AFTER_LABEL, prose):
        words = _WORD.finditer(prose, *found.span("words"))
        spans += [word.span() for word in words if _is_strange(word[0], is_known)]
    kept = []
    end = 0
    for start, stop in sorted(spans):
        kept += [prose[end:start], OPAQUE_SIGN]
        end = max(end, stop)
    return "".join(kept) + prose[end:]


def _is_key(parts: list[str], is_known: Callable[[str], bool]) -> bool:
    strange = [part for part in parts if _is_strange(part, is_known)]
    if any(part.isdigit() for part in parts):
        return bool(strange)
    # Two that have capitals are a double-barrelled name, or a German compound.
    return len(strange) >= (2 if len(parts) > 2 or all(map(str.islower, parts)) else 3)


def _is_strange(word: str, is_known: Callable[[str], bool]) -> bool:
    return len(word) >= _SHORTEST_PART and word.isalpha() and not is_known(word)
