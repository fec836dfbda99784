"""Counting hyphenated compounds, which the tokeniser takes apart at their hyphens."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from foreword.model.ids import FIRST_WORD, AnyIds
from foreword.text.case import lower
from foreword.text.tokens import SPECIAL_TOKENS

# By first word in lower case: the parts of each compound, and its uses.
CompoundCounts = Mapping[str, Mapping[tuple[str, ...], int]]

_HYPHEN = SPECIAL_TOKENS.index("-")


def compounds_in(ids: AnyIds, tokens: Sequence[str]) -> CompoundCounts:
    """Count the compounds in a text. `tokens` holds the token of each id."""
    joints = np.flatnonzero(ids[1:-1] == _HYPHEN) + 1
    chains: list[list[int]] = []
    last_joint = -3
    for joint in joints.tolist():
        if joint != last_joint + 2:
            chains.append([int(ids[joint - 1])])
        chains[-1].append(int(ids[joint + 1]))
        last_joint = joint
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for chain in chains:
        if min(chain) >= FIRST_WORD:
            parts = tuple(tokens[word] for word in chain)
            found[lower(parts[0])][parts] += 1
    return dict(found)
