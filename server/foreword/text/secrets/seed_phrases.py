"""Wallets' seed phrases: twelve or more everyday words from the lists of BIP-39."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from mnemonic import Mnemonic
from numpy.typing import NDArray

from foreword.text.tokens import is_word

_LANGUAGES = ("english", "czech", "french", "italian", "portuguese", "spanish")
_SHORTEST = 12
_FEWEST_DISTINCT = 6  # fewer are a refrain
_NO_WORD, _OTHER_WORD, _SEED_WORD = range(3)

SeedRoles = NDArray[np.int8]


def seed_roles(tokens: Sequence[str]) -> SeedRoles:
    """What each token could be to a seed phrase."""
    listed = _listed_words()
    roles = [
        _SEED_WORD if token.lower() in listed else _OTHER_WORD if is_word(token) else _NO_WORD
        for token in tokens
    ]
    return np.array(roles, np.int8)


def seed_phrases(ids: NDArray[np.int32], roles: SeedRoles) -> Iterator[NDArray[np.intp]]:
    """The places of each phrase's words. Numbers, marks and line ends may stand between them."""
    if len(ids) < _SHORTEST:
        return
    role_at = roles.take(ids)
    words = np.flatnonzero(role_at)
    others = np.flatnonzero(role_at.take(words) == _OTHER_WORD)
    bounds = np.concatenate([[-1], others, [len(words)]])
    # Two neighbouring runs are taken together, since one word may be miscopied.
    lengths = np.diff(bounds) - 1
    next_lengths = np.append(lengths[1:], 0)
    for run in np.flatnonzero(lengths + next_lengths >= _SHORTEST - 1).tolist():
        places = words[bounds[run] + 1 : bounds[min(run + 2, len(lengths))]]
        places = places[role_at[places] == _SEED_WORD]
        if len(np.unique(ids[places])) >= _FEWEST_DISTINCT:
            yield places


def may_go_on_after(line: str) -> bool:
    """Whether a seed phrase could be wrapped at this line's end, even if a word is miscopied."""
    if line.rstrip().endswith((".", "!", "?")):
        return False
    return any(word.strip(",;").lower() in _listed_words() for word in line.rsplit(None, 2)[-2:])


@cache
def _listed_words() -> frozenset[str]:
    words = (word for language in _LANGUAGES for word in Mnemonic(language).wordlist)
    return frozenset(unicodedata.normalize("NFC", word) for word in words)
