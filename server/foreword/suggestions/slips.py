"""Common words that are one edit away from what was typed."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from foreword.text.case import fold, lower
from foreword.vocabulary import FIRST_WORD, Lexicon

_COMMON = 3e-6  # share of running text: about 15,000 English words


class Slips:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._openings: dict[tuple[str, int], list[str]] = {}

    def is_near_common_word(self, word: str) -> bool:
        key = lower(word)
        return any(_near(key, self._by_length[len(key) + change]) for change in (-1, 0, 1))

    def intended_prefixes(self, key: str) -> list[str]:
        """How common words begin that are one edit from `key`. Its first letter is trusted."""
        lengths = (len(key) - 1, len(key), len(key) + 1)
        near = (found for n in lengths for found in _near(key, self._openings_of(key[0], n)))
        # Merely dropping the last letter typed would offer every word that was just ruled out.
        return [opening for opening in near if not key.startswith(opening)]

    def _openings_of(self, initial: str, length: int) -> list[str]:
        if (initial, length) not in self._openings:
            words = self._by_initial[initial]
            self._openings[initial, length] = sorted(
                {w[:length] for w in words if len(w) >= length}
            )
        return self._openings[initial, length]

    @cached_property
    def _keys(self) -> list[str]:
        common = np.flatnonzero(self._lexicon.frequencies >= _COMMON)
        return [fold(self._lexicon.tokens[i]) for i in common[common >= FIRST_WORD].tolist()]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        groups = defaultdict(list)
        for key in self._keys:
            groups[len(key)].append(key)
        return groups

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for key in self._keys:
            groups[key[:1]].append(key)
        return groups


def _near(key: str, choices: list[str]) -> list[str]:
    matches = process.extract(key, choices, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [match[0] for match in matches]
