"""Blanking out secrets that show only to one who knows the language's words."""

from collections.abc import Callable, Iterable, Iterator

import regex

from foreword.text.labels import STRONG, find_at_labels
from foreword.text.tokens import OPAQUE_SIGN, is_term

# It starts at the hyphen and looks back, which is far quicker than trying every word.
_COMPOUND = regex.compile(r"-(?<=(?<![\w-])(?P<head>\w{1,40})-)\w[\w-]{0,200}")
_TO_SENTENCE_END = regex.compile(
    rf"(?:{STRONG}|(?i:login)\b)(?P<rest>(?:(?![.!?]\s)[^\n]){{0,150}})"
)
_SENTENCE_SO_FAR = regex.compile(r"(?r)(?:(?![.!?]\s)[^\n]){0,60}")
_BEFORE_A_VALUE = regex.compile(r"\d*\W*(?:(?:is|was|to)\W+)?")
_WORD = regex.compile(r"\b[\w'’]+")
_SHORTEST_PART = 4

IsKnown = Callable[[str], bool]
Span = tuple[int, int]


def hide_strangers(prose: str, is_known: IsKnown) -> str:
    return blanked(prose, [*_keys_in_parts(prose, is_known), *near_labels(prose, is_known)])


def near_labels(prose: str, is_known: IsKnown) -> Iterator[Span]:
    """Unknown words in a label's sentence. One with a capital is a name, unless it comes next."""
    for found in find_at_labels(_TO_SENTENCE_END, prose):
        before = _SENTENCE_SO_FAR.match(prose, endpos=found.start())
        gap = _BEFORE_A_VALUE.match(prose, found.start("rest"))
        assert before and gap  # both match the empty string
        for span in (before.span(), found.span("rest")):
            for word in _WORD.finditer(prose, *span):
                is_name = word[0].istitle() and word[0].isalpha() and word.start() != gap.end()
                if not is_name and word.end() != found.start() and _is_strange(word[0], is_known):
                    yield word.span()


def blanked(prose: str, spans: Iterable[Span]) -> str:
    kept = []
    end = 0
    for start, stop in sorted(spans):
        if start >= end:
            kept += [prose[end:start], OPAQUE_SIGN]
        end = max(end, stop)
    return "".join(kept) + prose[end:]


def _keys_in_parts(prose: str, is_known: IsKnown) -> Iterator[Span]:
    """Such as `Grobnitz-1987!`."""
    for found in _COMPOUND.finditer(prose):
        parts = [part for part in (found["head"] + found[0]).split("-") if part]
        strange = [part for part in parts if _is_strange(part, is_known)]
        if any(part.isdigit() and len(part) > 1 for part in parts):
            enough = 1
        else:  # two that have capitals are a double-barrelled name, or a German compound
            enough = 2 if len(parts) > 2 or all(map(str.islower, parts)) else 3
        if len(strange) >= enough:
            yield found.start("head"), found.end()


def _is_strange(word: str, is_known: IsKnown) -> bool:
    return is_term(word) or (len(word) >= _SHORTEST_PART and word.isalpha() and not is_known(word))
