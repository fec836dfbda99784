"""Hiding the secrets that stand out only because they are not in the vocabulary.

These are unknown words in the same sentence as a label such as `password`, and hyphenated keys such
as `Grobnitz-1987`. The caller supplies the vocabulary, as the function `is_known`.
"""

from collections.abc import Callable, Iterator

import regex

from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.labels import MAX_LABEL_DISTANCE, STRONG, find_at_labels
from foreword.text.secrets.spans import Span, blanked
from foreword.text.tokens import is_term

# Words joined by hyphens. The match starts at the first hyphen and looks back for `head`, the
# first word, which is far quicker than trying every word.
_COMPOUND = regex.compile(r"-(?<=(?<![\w-])(?P<head>\w{1,40})-)\w[\w-]{0,200}")
_LABEL = regex.compile(rf"{STRONG}|(?i:login)\b")
# The text up to the edge of a sentence or paragraph.
_IN_SENTENCE = rf"(?:(?![.!?]\s)[^\n]){{0,{MAX_LABEL_DISTANCE}}}"
# The same, but it also stops at a line break (a tab) that a capital follows.
_IN_FRAGMENT = rf"(?:(?![.!?]\s|\t\p{{Lu}})[^\n]){{0,{MAX_LABEL_DISTANCE}}}"
# Each pair matches backwards from a label, and forwards.
_SENTENCE = (regex.compile(f"(?r){_IN_SENTENCE}"), regex.compile(_IN_SENTENCE))
_FRAGMENT = (regex.compile(f"(?r){_IN_FRAGMENT}"), regex.compile(_IN_FRAGMENT))
# Something is already hidden soon after the label, on its line or at the start of the next.
_VALUE_WAS_FOUND = regex.compile(rf"[^\t\n.!?]{{0,80}}\t?{OPAQUE_MARKER}")
# The words that show a capitalised word beside them to be a person or a product, and no value.
_BEFORE_A_NAME = regex.compile(r"(?ri)\b(?:ask|asked|tell|told|by|manager|mrs?|ms|dr)\s")
_AFTER_A_NAME = regex.compile(r"\s(?:said|says|knows|has|changed|reset|forgot|sent|gave)\b")
_WORD = regex.compile(r"\b[\w'’]+")
_SHORTEST_UNKNOWN = 4  # letters

IsKnown = Callable[[str], bool]


def hide_unknown_secrets(prose: str, is_known: IsKnown) -> str:
    """Return prose with hyphenated keys, and unknown words near labels, replaced by a marker."""
    return blanked(
        prose, [*_hyphenated_keys(prose, is_known), *unknown_words_near_labels(prose, is_known)]
    )


def unknown_words_near_labels(prose: str, is_known: IsKnown) -> Iterator[Span]:
    """Yield the unknown words in each label's sentence, except those that are plainly names."""
    for label in find_at_labels(_LABEL, prose):
        # A label that has had its value says nothing of the other lines of a note.
        backwards, forwards = _FRAGMENT if _VALUE_WAS_FOUND.match(prose, label.end()) else _SENTENCE
        before = backwards.match(prose, endpos=label.start())
        after = forwards.match(prose, label.end())
        assert before and after  # both match the empty string
        for span in (before.span(), after.span()):
            for word in _WORD.finditer(prose, *span):
                is_part_of_label = word.end() == label.start()
                if (
                    not is_part_of_label
                    and _is_unknown(word[0], is_known)
                    and not _is_proper_name(word)
                ):
                    yield word.span()


def _is_proper_name(word: regex.Match[str]) -> bool:
    if not (word[0].istitle() and word[0].isalpha()):
        return False
    text = word.string
    return bool(
        _BEFORE_A_NAME.match(text, endpos=word.start()) or _AFTER_A_NAME.match(text, word.end())
    )


def _hyphenated_keys(prose: str, is_known: IsKnown) -> Iterator[Span]:
    """Yield the spans of compounds that look like keys, such as `Grobnitz-1987`.

    One unknown part is enough beside a number. Otherwise it takes two.
    """
    for found in _COMPOUND.finditer(prose):
        parts = [part for part in (found["head"] + found[0]).split("-") if part]
        unknown = [part for part in parts if _is_unknown(part, is_known)]
        if any(part.isdigit() and len(part) > 1 for part in parts):
            is_key = bool(unknown)
        else:
            # Two parts with capitals are a double-barrelled name, or a German compound.
            may_be_name = len(parts) <= 2 and not all(map(str.islower, parts))
            is_key = len(unknown) >= 2 and not may_be_name
        if is_key:
            yield found.start("head"), found.end()


def _is_unknown(word: str, is_known: IsKnown) -> bool:
    return is_term(word) or (
        len(word) >= _SHORTEST_UNKNOWN and word.isalpha() and not is_known(word)
    )
