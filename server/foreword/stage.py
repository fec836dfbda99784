"""What the three stages share: the context they are given and the distribution they refine."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from foreword.text.sentences import roles_of, sentence_follows
from foreword.text.strangers import hide_strangers
from foreword.text.tokens import tokenise
from foreword.vocabulary import FIRST_WORD, UNKNOWN_ID, Ids, Vocabulary

# The probability of each token of the vocabulary coming next.
Distribution = NDArray[np.floating]
Forecast = TypeVar("Forecast")

FORECASTS_KEPT = 9  # enough for the longest phrase

# Text counts as foreign when the model lacks this share of its latest words.
_FOREIGN_SHARE = 0.3
_LATEST = 60


@dataclass(frozen=True)
class Context:
    prose: str  # the current block, up to the word to predict
    ids: Ids  # the same, as tokens
    opens_sentence: bool
    unknown_share: float

    @property
    def foreign(self) -> bool:
        return self.unknown_share > _FOREIGN_SHARE

    def followed_by(self, spelling: str, word: int) -> "Context":
        ids = np.append(self.ids, np.int32(word))
        return Context(f"{self.prose}{spelling} ", ids, False, self.unknown_share)


def context_of(prose: str, earlier: Ids, vocabulary: Vocabulary, grow: bool) -> Context:
    """`earlier` holds tokens from above the block."""
    # With a word in place, a quote or hyphen at the end is read as it will be once one is typed.
    tokens = tokenise(hide_strangers(prose, vocabulary.in_model) + "a")[:-1]
    ids = vocabulary.encode(tokens, grow=grow)
    opens_sentence = sentence_follows(roles_of(tokens[-8:], vocabulary.lexicon.abbreviations))[-1]
    latest = vocabulary.stand_ins[np.append(earlier[-_LATEST:], ids)[-_LATEST:]]
    unknown = np.count_nonzero(latest == UNKNOWN_ID)
    # The extra words in the divisor keep a name or two from making a text foreign.
    share = unknown / (unknown + np.count_nonzero(latest >= FIRST_WORD) + 5)
    return Context(prose, ids, bool(opens_sentence), float(share))


class Forecasts(Generic[Forecast]):
    """A stage's last few forecasts, kept in memory until the writer's next token is known."""

    def __init__(self) -> None:
        self._by_context: dict[bytes, Forecast] = {}

    def add(self, context: Context, forecast: Forecast) -> None:
        self._by_context[context.ids.tobytes()] = forecast
        if len(self._by_context) > FORECASTS_KEPT:
            del self._by_context[next(iter(self._by_context))]

    def settled_by(self, context: Context) -> Iterator[tuple[Forecast, int]]:
        ids = context.ids
        for length in range(max(len(ids) - FORECASTS_KEPT, 1), len(ids)):
            if (forecast := self._by_context.pop(ids[:length].tobytes(), None)) is not None:
                yield forecast, int(ids[length])
