"""Back-off n-gram tables, which give a probability for every token from the last few tokens.

The contexts form a trie that is read from the latest token backwards. A token's score comes from
the longest context that lists it, times the back-off weights of the longer contexts that do not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foreword.model.ids import START_ID, Distribution, ModelIds
from foreword.model.model_file import ModelFile
from foreword.model.packing import Entries, Offsets, entry_width
from foreword.model.topics import Topics


@dataclass(frozen=True)
class Level:
    """The contexts of one length, and the tokens known to follow each."""

    contexts: Entries  # a context's oldest token, and the code of its back-off weight
    context_rows: Offsets  # where each context of the level below has its extensions
    followers: Entries
    follower_rows: Offsets


class Tables:
    """Reads the packed n-grams of a model file in place."""

    def __init__(self, model: ModelFile) -> None:
        sections = model.sections
        self.unigrams = sections["unigrams"].view("<f4")
        self.probabilities = sections["probabilities"].view("<f4")
        self.backoffs = sections["backoffs"].view("<f4")
        self._topics = Topics(model) if "topics" in sections else None
        width = entry_width(len(self.unigrams))

        def rows(name: str) -> tuple[Entries, Offsets]:
            offsets = Offsets(sections[f"{name}.rows"], sections[f"{name}.wraps"])
            return Entries(sections[name], width), offsets

        self.levels = [
            Level(*rows(f"contexts{length}"), *rows(f"followers{length}"))
            for length in range(1, model.facts["order"])
        ]

    def distribution(self, history: ModelIds, size: int = 0) -> Distribution:
        """Return the normalised distribution after a history, padded with zeros to `size`."""
        scores = np.zeros(max(size, len(self.unigrams)), np.float32)
        rows = []
        weight = 1.0
        for level, context in reversed(list(self._matches(history[-len(self.levels) :].tolist()))):
            rows.append((*level.followers.unpack(*level.follower_rows.row(context)), weight))
            weight *= float(self.backoffs[level.contexts.code(context)])
        np.multiply(self.unigrams, weight, out=scores[: len(self.unigrams)])
        for tokens, codes, weight in reversed(rows):
            scores[tokens] = (self.probabilities * weight).take(codes)
        if self._topics:
            self._topics.reshape(scores, history)
        scores *= 1 / scores.sum()
        return scores

    def score(self, history: Sequence[int], token: int) -> float:
        """Return one token's score as it is stored, with no topics and no normalising."""
        score = float(self.unigrams[token])
        for level, context in self._matches(history):
            found = level.followers.find(token, *level.follower_rows.row(context))
            if found is None:
                score *= float(self.backoffs[level.contexts.code(context)])
            else:
                score = float(self.probabilities[level.followers.code(found)])
        return score

    def _matches(self, history: Sequence[int]) -> Iterator[tuple[Level, int]]:
        """Yield the stored contexts with which the history ends, shortest first."""
        context = 0
        for level, token in zip(self.levels, reversed(history), strict=False):
            found = level.contexts.find(token, *level.context_rows.row(context))
            if found is None:
                return
            context = found
            yield level, context
            if token == START_ID:
                return
