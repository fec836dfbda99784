"""Finding where sentences begin, since a capital there says nothing about the word itself.

The functions work on arrays with a "role" for each token: what it does to a sentence.
"""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from foreword.text.tokens import HEADING, START

# The order matters: roles from `_PERIOD` up end a sentence, and from `_LINE` up begin a line.
# Brackets and quotes are transparent: the token before them decides.
_OTHER, _ABBREVIATION, _TRANSPARENT, _PERIOD, _STOP, _LINE, _HEADING = range(7)
_ROLES = {
    START: _LINE,
    HEADING: _HEADING,
    ".": _PERIOD,
    **dict.fromkeys("!?", _STOP),
    **dict.fromkeys("()“”¿¡", _TRANSPARENT),
}


def roles_of(tokens: Sequence[str], abbreviations: Container[str]) -> NDArray[np.int8]:
    """Return each token's role. `abbreviations` are written without their period."""
    roles = [_ROLES.get(t) or (_ABBREVIATION if t in abbreviations else _OTHER) for t in tokens]
    return np.array(roles, np.int8)


def sentence_follows(roles: NDArray[np.int8]) -> NDArray[np.bool_]:
    """Tell, for each token, whether a word after it would open a sentence."""
    ends = roles >= _PERIOD
    ends[1:] &= (roles[1:] != _PERIOD) | (roles[:-1] != _ABBREVIATION)
    return ends.take(_latest(roles != _TRANSPARENT))


def capital_is_forced(roles: NDArray[np.int8]) -> NDArray[np.bool_]:
    """Tell, for each token, whether it opens a sentence or stands in a heading."""
    forced: NDArray[np.bool_] = roles == _HEADING
    if forced.any():
        forced = roles.take(_latest(roles >= _LINE)) == _HEADING
    forced[1:] |= sentence_follows(roles)[:-1]
    return forced


def _latest(wanted: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return, for each position, the nearest wanted position at or before it, or else 0."""
    return np.maximum.accumulate(wanted * np.arange(len(wanted), dtype=np.int32))
