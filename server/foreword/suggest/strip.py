"""The strip: a row of three suggestions, as on a phone keyboard, each put in by one key.

A pick writes the word and a space after it. This module decides on those spaces.
"""

from collections.abc import Callable

import regex

from foreword.results import Completion, Pick, Strip, Suggestion
from foreword.text.cursor import SplitLine

LENGTH = 3

# Typed straight after a pick, these remove its space, since they cling to the word before them.
_CLINGING = ".,;:!?…।،؟)]}”’'-\n"
_PAIRED = '"*_'  # these cling only when they close
_ENDS_IN_A_MARK = regex.compile(r"""(?r)[.,;:!?…।،؟)\]}”]|\S["*]+""")  # `word,` or `word**`
_CLOSING_MARK = regex.compile(
    r"""(?x)
    [.,;:!?…।،؟)\]}”’]                  # punctuation or a closing bracket
    | ["'*_]+ (?![\p{L}\p{N}"'*_])      # a quote or emphasis that opens no word
    """
)
_REACH = 1000  # characters


def with_room_after(line: SplitLine) -> SplitLine:
    """Return the line as a pick will leave it, with a space before any word after the cursor."""
    is_touching = line.after[:1].strip() and not _CLOSING_MARK.match(line.after)
    return line._replace(after=f" {line.after}") if is_touching else line


def after_a_space(line: SplitLine) -> SplitLine:
    """Return the line as it would be for the next word, had a space been typed."""
    return with_room_after(line)._replace(before=f"{line.before} ")


def ends_in_a_mark(line: SplitLine) -> bool:
    """Tell whether punctuation just before the cursor has ended a word."""
    before = line.before
    mark = _ENDS_IN_A_MARK.match(before[-_REACH:])
    return bool(mark and not (before[-1] in _PAIRED and _is_open(before[-1], before)))


def wants_following_words(
    line: SplitLine, current: Completion, is_word: Callable[[str], bool]
) -> bool:
    """Tell whether the strip has room left, and the word before the cursor may be finished."""
    if len(current.suggestions) == LENGTH or not line.before[-1:].strip():
        return False
    return not current.suggestions or bool(current.prefix and is_word(current.prefix))


def with_spaces(line: SplitLine, current: Completion, following: Completion) -> Strip:
    """Make a strip of completions of the current word, and then of words to follow it."""
    picks = [_pick(suggestion, current.prefix, line) for suggestion in current.suggestions]
    for suggestion in following.suggestions[: LENGTH - len(picks)]:
        pick = _pick(suggestion, "", line)
        picks.append(pick._replace(text=f" {pick.text}"))
    return Strip(picks, current.is_pending or following.is_pending)


def without_spaces(found: Completion) -> Strip:
    """Make a strip of link targets, which take no space because their markup must close at once."""
    return Strip([Pick(s.label, s.probability, found.prefix, s.text) for s in found.suggestions])


def _pick(suggestion: Suggestion, replaced: str, line: SplitLine) -> Pick:
    text, probability = suggestion
    if _CLOSING_MARK.match(line.after) or text[-1].isspace():
        return Pick(suggestion.label, probability, replaced, text)
    closers = "".join(mark for mark in _PAIRED if _is_open(mark, line.before))
    replaced_after = " " if line.after.startswith(" ") else ""
    return Pick(
        suggestion.label, probability, replaced, f"{text} ", replaced_after, _CLINGING + closers
    )


def _is_open(mark: str, before: str) -> bool:
    """Tell whether the last run of this mark stands at a word's start, or is about to."""
    head, found, tail = before[-_REACH:].rpartition(mark)
    follows_a_gap = not head.rstrip(mark)[-1:].strip(" \t([{")
    return bool(found) and follows_a_gap and not tail.startswith(" ")
