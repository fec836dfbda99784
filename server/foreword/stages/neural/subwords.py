"""From the network's guesses at sub-word tokens to the probabilities of whole words.

A word gets the probability of its first token, shared among the words that begin with that token in
proportion to their probability so far. That takes one step a word, not one a key. Where the letters
typed leave a close race among words of several tokens, one more step shares it by the second.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import FIRST_WORD, START_ID, UNKNOWN_ID, Distribution, ModelIds
from foreword.neural.worker import NO_TOKEN
from foreword.prediction.context import Context

_MOST_CONTESTED = 2  # tokens
_LEAST_STAKE = 0.1  # of the candidates' probability, for a token to be worth a step
_TRUST = np.float32(0.9)  # in the second step, as in the first


class Subwords:
    def __init__(self, pieces: Sequence[str]) -> None:
        self._pieces = pieces
        self._begins_with_space = np.array([p.startswith(" ") for p in pieces], np.float32)
        self._ends_word = np.array([not p[0].isalpha() for p in pieces], np.float32)
        self._tokens: NDArray[np.int32] = np.zeros((2, 2, 2, 0), np.int32)

    def add(self, tokens: ModelIds) -> None:
        """For the vocabulary's next words, as `WordEncodings` holds them."""
        self._tokens = np.append(self._tokens, tokens, axis=3)

    def words(self, guess: Distribution, so_far: Distribution, context: Context) -> Distribution:
        firsts, _ = self._tokens_in(context, so_far)
        span = slice(FIRST_WORD, FIRST_WORD + len(firsts))
        # Words that nobody knows take their part too, spread as the known words' spellings are.
        unknown = so_far[UNKNOWN_ID] / np.float32(len(firsts))
        claims = np.bincount(firsts, so_far[span] + unknown, len(guess))
        words = np.zeros_like(so_far)
        rates = (guess / (claims + 1e-20)).astype(np.float32)
        np.multiply(rates.take(firsts), so_far[span], out=words[span])
        # The rest is punctuation that clings to the last word, or else words we cannot spell.
        if _follows_a_space(context):
            words[START_ID] = max(1 - float(guess @ self._begins_with_space), 0)
        words[UNKNOWN_ID] = max(1 - words.sum(), 0)
        return words

    def contested(
        self, distribution: Distribution, candidates: ModelIds, context: Context
    ) -> dict[int, str]:
        """The first tokens on which most rests that a second would settle, with their letters."""
        firsts, seconds = self._tokens_in(context, distribution)
        words = candidates[candidates < FIRST_WORD + len(firsts)] - FIRST_WORD
        longer = words[seconds[words] != NO_TOKEN]
        tokens, groups = np.unique(firsts[longer], return_inverse=True)
        stakes = np.bincount(groups, distribution[FIRST_WORD + longer])
        least = _LEAST_STAKE * distribution[candidates].sum()
        best = [int(tokens[i]) for i in np.argsort(-stakes)[:_MOST_CONTESTED] if stakes[i] > least]
        letters = {token: self._pieces[token].strip() for token in best}
        return {token: text for token, text in letters.items() if text.isascii() and text}

    def settled(
        self, distribution: Distribution, token: int, guess: Distribution, context: Context
    ) -> Distribution:
        """With the words that begin with `token` reweighed by the `guess` at what follows it."""
        firsts, seconds = self._tokens_in(context, distribution)
        words = np.flatnonzero(firsts == token)
        before = distribution[FIRST_WORD + words]
        _, groups = np.unique(seconds[words], return_inverse=True)
        shares = before / (np.bincount(groups, before)[groups] + 1e-30)
        chances = np.where(
            seconds[words] == NO_TOKEN, guess @ self._ends_word, guess[seconds[words]]
        )
        settled = distribution.copy()
        settled[FIRST_WORD + words] = (
            _TRUST * before.sum() * chances * shares + (1 - _TRUST) * before
        )
        return settled

    def _tokens_in(self, context: Context, distribution: Distribution) -> NDArray[np.int32]:
        tokens = self._tokens[int(_follows_a_space(context)), int(context.opens_sentence)]
        return tokens[:, : len(distribution) - FIRST_WORD]


def _follows_a_space(context: Context) -> bool:
    return context.prose.endswith((" ", "\t"))
