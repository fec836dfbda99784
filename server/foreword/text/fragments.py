"""Telling running sentences from the fragments in which people jot down codes and passwords."""

from collections.abc import Iterator

import regex

from foreword.text.function_words import FUNCTION_WORDS
from foreword.text.wrapping import ends_in_a_stop

_OPENERS = ("my", "our", "his", "her")
_FEWEST_WORDS, _SURELY_RUNNING = 3, 6
_WORD = regex.compile(r"(?<!\S)[\p{P}\p{S}]*(\p{L}[\p{L}\p{M}'’-]*)[\p{P}\p{S}]*(?!\S)")
_OPENING = 200  # characters in which a sentence has shown itself

# What stands between a name and its value. A value's first word may be followed by a remark.
_SEPARATOR = regex.compile(r"[\t\n]|(?:[:=|→]|->| [-–—] )\s?(?:(\p{Ll}[^\s,;]*+)[,;]|(\S++) \()?")
_NAME_INSIDE = regex.compile(r"\S \p{Lu}\p{Ll}+,? \p{L}")
_NAME_FIRST = regex.compile(r"\s*\p{Lu}\p{Ll}+,? \S+ \S")
# As in minutes: `Sam: I think so`. What is being named is no password.
_SPEAKER = regex.compile(r"^\p{Lu}\p{Ll}+: (?=(\w+)\S* \S+ \S)", regex.MULTILINE)


def is_full_sentence(text: str) -> bool:
    words = _WORD.findall(text, endpos=_OPENING)
    if len(words) >= _SURELY_RUNNING:
        return True
    # `My bank` opens a jotting as readily as a sentence.
    telling = words[1:] if len(words) == _FEWEST_WORDS and words[0].lower() in _OPENERS else words
    # In other languages, a sentence shows by its length or its full stop.
    has_grammar = any(word.lower() in FUNCTION_WORDS for word in telling) or ends_in_a_stop(text)
    return len(words) >= _FEWEST_WORDS and has_grammar


def fragments_of(prose: str) -> Iterator[str]:
    """Yield the stretches that are no running sentence, from prose whose wraps are joined."""
    prose = _SPEAKER.sub(
        lambda found: "" if found[1].lower() in FUNCTION_WORDS else found[0], prose
    )
    for clause in _SEPARATOR.split(prose):
        if not clause or clause.count(" ") > 2 * _SURELY_RUNNING or is_full_sentence(clause):
            continue
        words = clause.split()
        if _NAME_INSIDE.search(clause):  # a note such as `Call Sam tomorrow`: its names are words
            words = [word for word in words if not word.istitle()]
        elif _NAME_FIRST.match(clause):
            words = words[1:]
        yield " ".join(words)
