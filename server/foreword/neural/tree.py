"""Packing several token sequences into a tree, so that the network reads them all in one step.

This is tree attention (Miao et al., 2023). A prefix that sequences share is held once, and a mask
lets each token attend only to its own ancestors. For "the cat sat", "the cat ran" and "the dog":

    index  token  ancestry (1 where it may attend)
    0      the    1 . . . .
    1      cat    1 1 . . .
    2      sat    1 1 1 . .
    3      ran    1 1 . 1 .
    4      dog    1 . . . 1

`ends` is then [2, 3, 4]: the network's outputs there predict what follows each sequence.
"""

from collections.abc import Sequence

import numpy as np

SubwordIds = list[int]  # numbered by the neural model's tokeniser


class TokenTree:
    """A prefix tree of sequences, flattened with the first sequence's tokens first."""

    def __init__(self, sequences: Sequence[SubwordIds]) -> None:
        self.tokens: SubwordIds = []
        self.ends: list[int] = []  # the index of each sequence's last token
        parents: list[int] = []
        index_of: dict[tuple[int, int], int] = {}  # by parent and token
        for sequence in sequences:
            parent = -1
            for token in sequence:
                if (parent, token) not in index_of:
                    index_of[parent, token] = len(self.tokens)
                    self.tokens.append(token)
                    parents.append(parent)
                parent = index_of[parent, token]
            self.ends.append(parent)
        # For each token, which ones it may attend to: itself, and those before it in its sequence.
        self.ancestry = np.eye(len(self.tokens), dtype=bool)
        for index, parent in enumerate(parents):
            if parent >= 0:
                self.ancestry[index] |= self.ancestry[parent]


def shared_length(one: SubwordIds, other: SubwordIds) -> int:
    """Return the length of the prefix that two sequences have in common."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
