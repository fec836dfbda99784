"""The types of arrays of ids, one for each way in which tokens are numbered.

An id means something only within its own numbering. All these arrays hold 32-bit integers, but
each type names its axis differently, so mypy rejects an array that is passed in place of another.

The special tokens (`<s>`, punctuation and the like) have the same ids in every numbering, and the
words follow them.
"""

from collections.abc import Iterable, Sequence
from typing import NewType, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from foreword.text.tokens import CLOSING_MARKS, OPAQUE, SPECIAL_TOKENS, START, UNKNOWN

_ModelAxis = NewType("_ModelAxis", int)
_TableAxis = NewType("_TableAxis", int)
_IndexAxis = NewType("_IndexAxis", int)
_PositionAxis = NewType("_PositionAxis", int)

# Numbered by one model's `Vocabulary`.
ModelIds = np.ndarray[tuple[_ModelAxis], np.dtype[np.int32]]
# Numbered by a `TokenTable`, in the order in which the writer's text first used them.
TableIds = np.ndarray[tuple[_TableAxis], np.dtype[np.int32]]
# Numbered by the `Index` of the writer's files, in alphabetical order.
IndexIds = np.ndarray[tuple[_IndexAxis], np.dtype[np.int32]]
# These are not ids, but positions in an array of them.
Positions = np.ndarray[tuple[_PositionAxis], np.dtype[np.int32]]
# For code that works in the same way with any numbering.
AnyIds = NDArray[np.int32]
SameIds = TypeVar("SameIds", bound=AnyIds)

Counts = NDArray[np.float32]  # how often each id occurs
Distribution = NDArray[np.floating]  # the probability that each id comes next

NO_IDS: AnyIds = np.zeros(0, np.int32)
START_ID, OPAQUE_ID, UNKNOWN_ID = map(SPECIAL_TOKENS.index, (START, OPAQUE, UNKNOWN))
FIRST_WORD = len(SPECIAL_TOKENS)
# Tokens below this id end the paragraph or cling to the word before: no space precedes them.
FIRST_AFTER_SPACE = 1 + len(CLOSING_MARKS)
# The index packs an id into 20 bits. Further words count as unknown.
MOST_TOKENS = 1 << 20


def joined(parts: Iterable[SameIds]) -> SameIds:
    """Concatenate arrays of ids, of which there may be none."""
    return cast(SameIds, np.concatenate([NO_IDS, *parts]))


def appended(ids: SameIds, more: Sequence[int] | AnyIds) -> SameIds:
    """Return a copy of an array of ids, with more at its end."""
    return cast(SameIds, np.append(ids, np.asarray(more, np.int32)))
