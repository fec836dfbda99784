"""Telling where a paragraph was wrapped from where its writer began a new line.

In prose, a tab stands at each line break. `join_possible_wraps` and `join_unambiguous_wraps` turn
some tabs into spaces, so offsets stay as they are. A break that only the first joins is in doubt,
and the search for secrets reads it both ways.
"""

from collections.abc import Callable
from itertools import pairwise

import regex

from foreword.text.function_words import FUNCTION_WORDS

# In characters. A narrower column of lines may as well be a list.
NARROWEST_MARGIN = 40
# With `(?r)`, `match` works backwards from the end of the text.
_ENDS_IN_A_STOP = regex.compile(r"(?r)[.!?…।؟][\"'”’»)]*\s*")  # `so.`, `so?”`
_ENDS_IN_A_VALUE = regex.compile(r"(?r)[:=] ?\S{1,80}")  # `code: 4417`
_KEY_OF_A_VALUE = regex.compile(r"\S{1,40}: ")  # `Notes: `


def join_possible_wraps(paragraph: str) -> str:
    """Join every two lines that could be one, leaving the breaks that were surely meant."""
    return _join(paragraph, _may_be_wrap)


def join_unambiguous_wraps(prose: str) -> str:
    """Join the lines that were surely wrapped, leaving the breaks that could be meant."""
    if "\t" not in prose:
        return prose
    return "\n".join(_join(paragraph, _is_surely_wrap) for paragraph in prose.split("\n"))


def ends_in_a_stop(text: str) -> bool:
    """Tell whether text ends as a sentence does, perhaps inside quotes or brackets."""
    return bool(_ENDS_IN_A_STOP.match(text))


def _join(paragraph: str, is_wrap: Callable[[str, str, int], bool]) -> str:
    """Replace each tab by a space if `is_wrap(line, next line, paragraph's width)` holds."""
    if "\t" not in paragraph:
        return paragraph
    lines = paragraph.split("\t")
    # One word alone may be longer than the margin allows.
    width = max((len(line) for line in lines if " " in line), default=0)
    parts = [lines[0]]
    for line, following in pairwise(lines):
        parts += [" " if is_wrap(line, following, width) else "\t", following]
    return "".join(parts)


def _may_be_wrap(line: str, following: str, width: int) -> bool:
    last_word = line.rpartition(" ")[2]
    is_unfinished = last_word.lower() in FUNCTION_WORDS or last_word.endswith((",", ":", "="))
    if is_unfinished or line.rfind("(") > line.rfind(")") or not following[:1].isupper():
        return True
    is_full = _length_with_next_word(line, following) > width
    if ends_in_a_stop(line):
        return is_full
    # Capitals on both sides may belong to one name.
    return not _opens_statement(following) and (is_full or last_word[:1].isupper())


def _is_surely_wrap(line: str, following: str, width: int) -> bool:
    length = _length_with_next_word(line, following)
    if length <= NARROWEST_MARGIN or line.endswith(":"):
        return False
    if following[:1].islower():
        return True
    return length > width and not _ENDS_IN_A_VALUE.match(line) and not _opens_statement(following)


def _length_with_next_word(line: str, following: str) -> int:
    return len(line) + 1 + len(following.partition(" ")[0])


def _opens_statement(line: str) -> bool:
    """Tell whether a line begins as `We met` or `Notes: ` does."""
    first_word, _, rest = line.partition(" ")
    is_opener = first_word != "I" and first_word.lower() in FUNCTION_WORDS and rest[:1].islower()
    return is_opener or bool(_KEY_OF_A_VALUE.match(line))
