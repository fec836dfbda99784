"""Turning the network's probabilities of sub-word tokens into probabilities of whole words.

A word gets the probability of its first token, shared among the words that begin with that token in
proportion to their probability under the earlier stages. So the network runs once a word, and not
once a key. Where the letters typed leave several likely words with the same first token, such as
`Zanzibar` and `Zurich`, it runs once more to share that token's probability by the second.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import FIRST_WORD, START_ID, UNKNOWN_ID, Distribution, ModelIds
from foreword.neural.worker import NO_TOKEN
from foreword.prediction.context import Context

_MOST_RESCORED = 2  # tokens
_LEAST_MASS = 0.1  # of the candidates' probability, for a token to be worth a step
_RESCORING_WEIGHT = np.float32(0.9)  # the rest stays as it was shared before


class Subwords:
    """Knows the first two sub-word tokens of each word in a vocabulary."""

    def __init__(self, pieces: Sequence[str]) -> None:
        """Start with no words. `pieces` holds the text of each sub-word token."""
        self._pieces = pieces
        self._begins_with_space = np.array([p.startswith(" ") for p in pieces], np.float32)
        self._ends_word = np.array([not p[0].isalpha() for p in pieces], np.float32)
        self._tokens: NDArray[np.int32] = np.zeros((2, 2, 2, 0), np.int32)

    def add(self, tokens: NDArray[np.int32]) -> None:
        """Add the tokens of the vocabulary's next words, laid out as in `WordEncodings`."""
        self._tokens = np.append(self._tokens, tokens, axis=3)

    def words(
        self, next_tokens: Distribution, so_far: Distribution, context: Context
    ) -> Distribution:
        """Spread the probability of each next sub-word token over the words that begin with it."""
        firsts, _ = self._tokens_in(context, so_far)
        span = slice(FIRST_WORD, FIRST_WORD + len(firsts))
        # Words that nobody knows take their part too, spread as the known words' spellings are.
        unknown = so_far[UNKNOWN_ID] / np.float32(len(firsts))
        base_masses = np.bincount(firsts, so_far[span] + unknown, len(next_tokens))
        words = np.zeros_like(so_far)
        rates = (next_tokens / (base_masses + 1e-20)).astype(np.float32)
        np.multiply(rates.take(firsts), so_far[span], out=words[span])
        # The rest is punctuation that clings to the last word, or else words we cannot spell.
        if _follows_a_space(context):
            words[START_ID] = max(1 - float(next_tokens @ self._begins_with_space), 0)
        words[UNKNOWN_ID] = max(1 - words.sum(), 0)
        return words

    def ambiguous_tokens(
        self, distribution: Distribution, candidates: ModelIds, context: Context
    ) -> dict[int, str]:
        """Return the first tokens, with their letters, that cover the likeliest longer words."""
        firsts, seconds = self._tokens_in(context, distribution)
        words = candidates[candidates < FIRST_WORD + len(firsts)] - FIRST_WORD
        longer = words[seconds[words] != NO_TOKEN]
        tokens, groups = np.unique(firsts[longer], return_inverse=True)
        masses = np.bincount(groups, distribution[FIRST_WORD + longer])
        least = _LEAST_MASS * distribution[candidates].sum()
        best = [int(tokens[i]) for i in np.argsort(-masses)[:_MOST_RESCORED] if masses[i] > least]
        letters = {token: self._pieces[token].strip() for token in best}
        return {token: text for token, text in letters.items() if text.isascii() and text}

    def rescored(
        self, distribution: Distribution, token: int, next_tokens: Distribution, context: Context
    ) -> Distribution:
        """Reweigh the words that begin with `token`, given the prediction of what follows that."""
        firsts, seconds = self._tokens_in(context, distribution)
        words = np.flatnonzero(firsts == token)
        before = distribution[FIRST_WORD + words]
        _, groups = np.unique(seconds[words], return_inverse=True)
        shares = before / (np.bincount(groups, before)[groups] + 1e-30)
        chances = np.where(
            seconds[words] == NO_TOKEN, next_tokens @ self._ends_word, next_tokens[seconds[words]]
        )
        rescored = distribution.copy()
        rescored[FIRST_WORD + words] = (
            _RESCORING_WEIGHT * before.sum() * chances * shares + (1 - _RESCORING_WEIGHT) * before
        )
        return rescored

    def _tokens_in(self, context: Context, distribution: Distribution) -> NDArray[np.int32]:
        tokens = self._tokens[int(_follows_a_space(context)), int(context.opens_sentence)]
        return tokens[:, : len(distribution) - FIRST_WORD]


def _follows_a_space(context: Context) -> bool:
    return context.prose.endswith((" ", "\t"))
