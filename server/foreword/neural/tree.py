"""Several runs of tokens, for one step to read (tree attention: Miao et al., 2023)."""

from collections.abc import Sequence

import numpy as np

Tokens = list[int]


class Tree:
    """What runs share at their start is held once. The first run's tokens come first."""

    def __init__(self, runs: Sequence[Tokens]) -> None:
        self.tokens: Tokens = []
        self.ends: list[int] = []  # the index of each run's last token
        parents: list[int] = []
        index_of: dict[tuple[int, int], int] = {}
        for run in runs:
            parent = -1
            for token in run:
                if (parent, token) not in index_of:
                    index_of[parent, token] = len(self.tokens)
                    self.tokens.append(token)
                    parents.append(parent)
                parent = index_of[parent, token]
            self.ends.append(parent)
        # For each token, which ones it may attend to: itself, and those before it in its run.
        self.ancestry = np.eye(len(self.tokens), dtype=bool)
        for index, parent in enumerate(parents):
            if parent >= 0:
                self.ancestry[index] |= self.ancestry[parent]


def shared_length(one: Tokens, other: Tokens) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
