"""The strip: three words from the list, each with the spaces that let one key put it in."""

from collections.abc import Callable

import regex

from foreword.results import Completion, Pick, Strip, Suggestion
from foreword.text.cursor import is_inside_a_word

STRIP_LENGTH = 3

# The list, were the line to read as these two texts with the cursor between them.
ListFor = Callable[[str, str], Completion]

# Marks that cling to the word before them. So does the end of a line.
_CLINGING = ".,;:!?…।،؟)]}”’'-\n"
_PAIRED = '"*_'  # these cling only when they close
_ENDS_IN_A_MARK = regex.compile(r"""(?r)[.,;:!?…।،؟)\]}”]|\S["*]+""")
_CLOSING_MARK = regex.compile(r"""[.,;:!?…।،؟)\]}”’]|["'*_]+(?![\p{L}\p{N}"'*_])""")
_REACH = 1000  # characters


def strip_of_words(
    before: str, after: str, list_for: ListFor, is_word: Callable[[str], bool], is_phrase: bool
) -> Strip:
    """Where the word begun is whole, or a mark has ended it, the next words fill the strip."""
    if is_inside_a_word(before + after, len(before)):
        return Strip([])
    # The pick's own space will part it from the word that follows.
    parted = f" {after}" if after[:1].strip() and not _CLOSING_MARK.match(after) else after
    here = Completion("", [])
    if is_phrase or not _ends_in_a_mark(before):
        here = list_for(before, parted)
    picks = [_pick(suggestion, here.prefix, before, after) for suggestion in here.suggestions]

    if len(picks) == STRIP_LENGTH or not before[-1:].strip():
        return Strip(picks, here.is_pending)
    if picks and not (here.prefix and is_word(here.prefix)):
        return Strip(picks, here.is_pending)
    further = list_for(f"{before} ", parted)
    for suggestion in further.suggestions[: STRIP_LENGTH - len(picks)]:
        pick = _pick(suggestion, "", before, after)
        picks.append(pick._replace(text=f" {pick.text}"))
    return Strip(picks, here.is_pending or further.is_pending)


def strip_of_names(found: Completion) -> Strip:
    """With no space, since their markup must close at once."""
    return Strip([Pick(s.label, s.probability, found.prefix, s.text) for s in found.suggestions])


def _pick(suggestion: Suggestion, replaced: str, before: str, after: str) -> Pick:
    text, probability = suggestion
    if _CLOSING_MARK.match(after) or text[-1].isspace():
        return Pick(suggestion.label, probability, replaced, text)
    closers = "".join(mark for mark in _PAIRED if _is_open(mark, before))
    passed = " " if after.startswith(" ") else ""
    return Pick(suggestion.label, probability, replaced, f"{text} ", passed, _CLINGING + closers)


def _ends_in_a_mark(before: str) -> bool:
    mark = _ENDS_IN_A_MARK.match(before[-_REACH:])
    return bool(mark and not (before[-1] in _PAIRED and _is_open(before[-1], before)))


def _is_open(mark: str, before: str) -> bool:
    """Whether the last run of this mark stands at a word's start, or is about to."""
    head, found, tail = before[-_REACH:].rpartition(mark)
    follows_a_gap = not head.rstrip(mark)[-1:].strip(" \t([{")
    return bool(found) and follows_a_gap and not tail.startswith(" ")
