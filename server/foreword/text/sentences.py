"""Where a capital letter is owed to the word's position and says nothing about the word."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from foreword.text.tokens import HEADING, START

_OTHER, _ABBREVIATION, _SEE_THROUGH, _PERIOD, _STOP, _LINE, _HEADING = range(7)
_ROLES = {
    START: _LINE,
    HEADING: _HEADING,
    ".": _PERIOD,
    **dict.fromkeys("!?", _STOP),
    **dict.fromkeys("()“”¿¡", _SEE_THROUGH),
}


def roles_of(tokens: Sequence[str], abbreviations: Container[str]) -> NDArray[np.int8]:
    """What each token does to a sentence. `abbreviations` are written without their period."""
    roles = [_ROLES.get(t) or (_ABBREVIATION if t in abbreviations else _OTHER) for t in tokens]
    return np.array(roles, np.int8)


def sentence_follows(roles: NDArray[np.int8]) -> NDArray[np.bool_]:
    """For each token, whether the word after it would open a sentence."""
    ends = roles >= _PERIOD
    ends[1:] &= (roles[1:] != _PERIOD) | (roles[:-1] != _ABBREVIATION)
    return ends.take(_latest(roles != _SEE_THROUGH))


def capital_is_forced(roles: NDArray[np.int8]) -> NDArray[np.bool_]:
    """For each token, whether it opens a sentence or stands in a heading."""
    forced: NDArray[np.bool_] = roles == _HEADING
    if forced.any():
        forced = roles.take(_latest(roles >= _LINE)) == _HEADING
    forced[1:] |= sentence_follows(roles)[:-1]
    return forced


def _latest(wanted: NDArray[np.bool_]) -> NDArray[np.int32]:
    """For each position, the nearest wanted position at or before it."""
    return np.maximum.accumulate(wanted * np.arange(len(wanted), dtype=np.int32))
