"""Finding seed phrases, which are the keys to cryptocurrency wallets.

A seed phrase is twelve or more everyday words from the word lists of the standard BIP-39. The lists
lack words such as `the` and `of`, so ordinary prose seldom has a long run of them.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from mnemonic import Mnemonic
from numpy.typing import NDArray

from foreword.text.tokens import is_word

_LANGUAGES = ("english", "czech", "french", "italian", "portuguese", "spanish")
_SHORTEST_PHRASE = 12
_FEWEST_DISTINCT = 6  # fewer are a refrain
_NO_WORD, _OTHER_WORD, _SEED_WORD = range(3)

SeedRoles = NDArray[np.int8]


def seed_roles(tokens: Sequence[str]) -> SeedRoles:
    """Classify each token as a word on the BIP-39 lists, another word, or no word."""
    seed_words = _seed_words()
    roles = [
        _SEED_WORD if token.lower() in seed_words else _OTHER_WORD if is_word(token) else _NO_WORD
        for token in tokens
    ]
    return np.array(roles, np.int8)


def seed_phrases(ids: NDArray[np.int32], roles: SeedRoles) -> Iterator[NDArray[np.intp]]:
    """Yield the positions in `ids` of each seed phrase's words.

    `roles` is `seed_roles` of the vocabulary, so it is indexed by token id. Numbers, punctuation
    and line ends may stand between the words of a phrase.
    """
    if len(ids) < _SHORTEST_PHRASE:
        return
    role_at = roles.take(ids)
    words = np.flatnonzero(role_at)
    others = np.flatnonzero(role_at.take(words) == _OTHER_WORD)
    # A run is the seed words between two other words. `bounds` are indexes into `words`.
    bounds = np.concatenate([[-1], others, [len(words)]])
    # Two neighbouring runs are taken together, since one word may be miscopied.
    lengths = np.diff(bounds) - 1
    next_lengths = np.append(lengths[1:], 0)
    for run in np.flatnonzero(lengths + next_lengths >= _SHORTEST_PHRASE - 1).tolist():
        positions = words[bounds[run] + 1 : bounds[min(run + 2, len(lengths))]]
        positions = positions[role_at[positions] == _SEED_WORD]
        if len(np.unique(ids[positions])) >= _FEWEST_DISTINCT:
            yield positions


def may_go_on_after(line: str) -> bool:
    """Tell whether a seed phrase could go on past this line, even if one word is miscopied."""
    if line.rstrip().endswith((".", "!", "?")):
        return False
    return any(word.strip(",;").lower() in _seed_words() for word in line.rsplit(None, 2)[-2:])


@cache
def _seed_words() -> frozenset[str]:
    words = (word for language in _LANGUAGES for word in Mnemonic(language).wordlist)
    return frozenset(unicodedata.normalize("NFC", word) for word in words)
