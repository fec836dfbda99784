"""Running a model's stages for one request, without repeating the work of earlier requests."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from foreword.model.ids import Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context, context_at, tokens_above
from foreword.prediction.request import Request
from foreword.prediction.stage import PREDICTIONS_KEPT, Prediction, Stage
from foreword.workspace.active_block import ActiveBlock, BlockMemo

_EMPTY = Prediction(np.zeros(0, np.float32), 1.0)  # what the first stage is given


class _PartialResult(NamedTuple):
    prediction: Prediction
    stages_done: int


@dataclass
class _BlockCache:
    """What earlier queries in the active block worked out. Each letter of a word reuses it."""

    above: ModelIds  # the last tokens before the block
    context_key: tuple[str, str] | None = None  # the prose before and after the word
    context: Context | None = None
    is_trained: bool = False  # on this context
    results: LRUCache[tuple[str, str], _PartialResult] = field(
        default_factory=lambda: LRUCache(PREDICTIONS_KEPT)
    )


@dataclass(frozen=True, eq=False)
class Chain:
    """A model's stages, in the order in which they run, and the vocabulary that they share."""

    vocabulary: Vocabulary
    stages: tuple[Stage, ...]
    caches: BlockMemo[_BlockCache] = field(default_factory=BlockMemo)


class Query:
    """Gives the sources of suggestions the next-token predictions for one request.

    A stage that is not ready is passed over, and the query remembers what it was asked. Once the
    sources have finished, `schedule` sets that stage to work.
    """

    def __init__(self, chain: Chain, block: ActiveBlock, request: Request) -> None:
        self.block = block
        self.request = request
        self.cursor = cursor = request.cursor
        self._stages = chain.stages
        self._vocabulary = vocabulary = chain.vocabulary
        self._unanswered: dict[Stage, list[str]] = {}  # the prose that each was not ready for
        self._predictions: dict[tuple[str, str], Prediction] = {}
        cache = chain.caches.get(block, lambda: _BlockCache(tokens_above(block, vocabulary)))
        if not cache.context or cache.context_key != (cursor.before, cursor.after):
            cache.context_key = (cursor.before, cursor.after)
            cache.context = context_at(block, cursor, cache.above, vocabulary)
            cache.is_trained = False
        self._cache = cache
        self.context: Context = cache.context

    def train_stages(self) -> None:
        """Show the stages what the writer has typed, so that they adapt. It acts once a word."""
        if not self._cache.is_trained:
            self._cache.is_trained = True
            for stage in self._stages:
                stage.observe(self.context)

    def predict(self, context: Context) -> Prediction:
        """Predict the token after this query's context, or after one a few words further on."""
        key = (context.prose, self.cursor.after)
        if key in self._predictions:
            return self._predictions[key]
        prediction, done = self._cache.results.get(key) or _PartialResult(_EMPTY, 0)
        for number, stage in enumerate(self._stages[done:], done):
            refined = stage.refine(self.block, context, prediction)
            if refined is None:
                self._unanswered.setdefault(stage, []).append(context.prose)
                continue
            prediction = refined
            if number == done:  # what follows a stage that was not ready must be done again
                done += 1
                self._cache.results[key] = _PartialResult(prediction, done)
        self._predictions[key] = prediction
        return prediction

    def predict_among(self, context: Context, candidates: ModelIds) -> Distribution:
        """Predict the next token, and let the stages rescore the words that fit what is typed."""
        distribution = self.predict(context).distribution
        for stage in self._stages:
            distribution, needed = stage.rescore(self.block, context, distribution, candidates)
            if needed:
                self._unanswered.setdefault(stage, []).extend(needed)
        return distribution

    @property
    def is_partial(self) -> bool:
        """Whether some stage was not ready for something that this query asked."""
        return bool(self._unanswered)

    @property
    def words_predicted(self) -> int:
        return len(self._predictions)

    def schedule(self, likely: Sequence[str] = ()) -> bool:
        """Set the stages to work on what they were not ready for, and then on `likely` prose.

        Returns whether asking again later will give a better answer.
        """
        is_pending = False
        for stage in self._stages:
            needed = self._unanswered.get(stage, [])
            if stage.schedule(self.block, needed, likely) and needed:
                is_pending = True
        return is_pending

    def uses(self, word: int) -> float:
        """Count how often a word occurs in the writer's text, this block included."""
        if not (surroundings := self.block.surroundings):
            return 0
        uses = surroundings.uses(self._vocabulary.tokens[word])
        if surroundings.includes_document:
            uses += int(np.count_nonzero(self.context.ids == word))
            uses += int(np.count_nonzero(self.context.following == word))
        return uses
