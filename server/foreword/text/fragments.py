"""Telling full sentences from fragments, such as `garage 4417` or `wifi: swordfish`.

People note down codes and passwords in fragments, so an unknown word in one is treated with more
suspicion than one in a sentence.
"""

from collections.abc import Iterator

import regex

from foreword.text.function_words import FUNCTION_WORDS
from foreword.text.wrapping import ends_in_a_stop

_POSSESSIVES = ("my", "our", "his", "her")
_FEWEST_WORDS, _SURELY_A_SENTENCE = 3, 6  # words
# A word between spaces. The group leaves out any punctuation around it.
_WORD = regex.compile(r"(?<!\S)[\p{P}\p{S}]*(\p{L}[\p{L}\p{M}'’-]*)[\p{P}\p{S}]*(?!\S)")
_OPENING = 200  # characters. Words are counted only in so many

# Where prose is split into clauses. A value's first word is captured if a remark follows it, so
# that `split` makes it a clause of its own.
_SEPARATOR = regex.compile(
    r"""
      [\t\n]
    | (?: [:=|→] | -> | [ ][-–—][ ] ) \s?  # between a key and its value
      (?: (\p{Ll}[^\s,;]*+) [,;]           # `door: tulip, but ask first`
        | (\S++) [ ] \(                    # `door: Tulip (since May)`
      )?
    """,
    regex.VERBOSE,
)
_NAME_INSIDE = regex.compile(r"\S \p{Lu}\p{Ll}+,? \p{L}")  # `call Sam tomorrow`
_NAME_FIRST = regex.compile(r"\s*\p{Lu}\p{Ll}+,? \S+ \S")  # `Sam arrives tomorrow`
# A speaker's name in minutes, as in `Sam: I think so`. The group is the first word spoken.
_SPEAKER = regex.compile(r"^\p{Lu}\p{Ll}+: (?=(\w+)\S* \S+ \S)", regex.MULTILINE)


def is_full_sentence(text: str) -> bool:
    """Tell whether text has six words, or three and a function word or final punctuation."""
    words = _WORD.findall(text, endpos=_OPENING)
    if len(words) >= _SURELY_A_SENTENCE:
        return True
    evidence = words
    if len(words) == _FEWEST_WORDS and words[0].lower() in _POSSESSIVES:
        evidence = words[1:]  # `My bank` opens a fragment as readily as a sentence
    # In other languages, a sentence shows by its length or its full stop.
    has_grammar = any(word.lower() in FUNCTION_WORDS for word in evidence) or ends_in_a_stop(text)
    return len(words) >= _FEWEST_WORDS and has_grammar


def fragments_of(prose: str) -> Iterator[str]:
    """Yield the clauses of prose that are not full sentences, without people's names.

    Wrapped lines must already have been joined, or the end of a sentence may pass for a fragment.
    """
    prose = _SPEAKER.sub(
        lambda found: "" if found[1].lower() in FUNCTION_WORDS else found[0], prose
    )
    for clause in _SEPARATOR.split(prose):
        if not clause or clause.count(" ") > 2 * _SURELY_A_SENTENCE or is_full_sentence(clause):
            continue
        words = clause.split()
        if _NAME_INSIDE.search(clause):  # in `Call Sam tomorrow`, `Sam` is no password
            words = [word for word in words if not word.istitle()]
        elif _NAME_FIRST.match(clause):
            words = words[1:]
        yield " ".join(words)
