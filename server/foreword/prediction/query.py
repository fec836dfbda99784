"""One request for predictions: it runs a model's stages, and lasts no longer than the request."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from foreword.model.ids import Distribution, ModelIds
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context, context_at
from foreword.prediction.stage import PREDICTIONS_KEPT, Refined, Stage
from foreword.text.cursor import Cursor
from foreword.workspace.active_block import ActiveBlock

_NO_OPINION = Refined(np.zeros(0, np.float32), 1.0)


@dataclass(frozen=True, eq=False)
class Chain:
    """Stages, in the order in which they run, and the vocabulary whose ids they share."""

    vocabulary: Vocabulary
    stages: tuple[Stage, ...]


class _Progress(NamedTuple):
    refined: Refined
    stages_done: int


@dataclass
class _Work:
    """What earlier requests at a place worked out. Each further letter of a word reuses it."""

    around: tuple[str, str] | None = None  # the prose before and after the word
    context: Context | None = None
    is_observed: bool = False
    progress: LRUCache[tuple[str, str], _Progress] = field(
        default_factory=lambda: LRUCache(PREDICTIONS_KEPT)
    )


class Query:
    def __init__(
        self, chain: Chain, place: ActiveBlock, cursor: Cursor, is_typed: bool = True
    ) -> None:
        """Stages adapt to text that `is_typed`. Other text leaves them as they were."""
        self.place = place
        self.cursor = cursor
        self._unready: dict[Stage, list[str]] = {}  # the prose that each has yet to answer
        self._answers: dict[tuple[str, str], Refined] = {}
        self._stages = chain.stages
        self._work = work = place.keep(chain, _Work)
        if not work.context or work.around != (cursor.before, cursor.after):
            work.around = (cursor.before, cursor.after)
            work.context = context_at(place, cursor, chain.vocabulary)
            work.is_observed = False
        if is_typed and not work.is_observed:
            work.is_observed = True
            for stage in chain.stages:
                stage.observe(work.context)
        self.context: Context = work.context
        self._vocabulary = chain.vocabulary

    def predict(self, context: Context) -> Refined:
        """For this query's context, or one some words further on."""
        key = (context.prose, self.cursor.after)
        if key in self._answers:
            return self._answers[key]
        refined, done = self._work.progress.get(key) or _Progress(_NO_OPINION, 0)
        for number, stage in enumerate(self._stages[done:], done):
            better = stage.refine(self.place, context, refined)
            if better is None:
                self._unready.setdefault(stage, []).append(context.prose)
                continue
            refined = better
            if number == done:  # what follows a stage that was not ready must be done again
                done += 1
                self._work.progress[key] = _Progress(refined, done)
        self._answers[key] = refined
        return refined

    def predict_among(self, context: Context, candidates: ModelIds) -> Distribution:
        """As `predict`, with more care for the words that fit what has been typed."""
        distribution = self.predict(context).distribution
        for stage in self._stages:
            distribution, needed = stage.rescore(self.place, context, distribution, candidates)
            if needed:
                self._unready.setdefault(stage, []).extend(needed)
        return distribution

    @property
    def is_partial(self) -> bool:
        """Whether a stage was not ready for something that was asked here."""
        return bool(self._unready)

    @property
    def words_predicted(self) -> int:
        return len(self._answers)

    def prepare(self, likely: Sequence[str] = ()) -> bool:
        """Set the stages to work. True if asking again will give a better answer."""
        is_pending = False
        for stage in self._stages:
            needed = self._unready.get(stage, [])
            if stage.prepare(self.place, needed, likely) and needed:
                is_pending = True
        return is_pending

    def uses(self, word: int) -> float:
        """How often a word stands in the writer's text."""
        if not (around := self.place.surroundings):
            return 0
        uses = around.uses(self._vocabulary.tokens[word])
        if around.is_writing:
            uses += int(np.count_nonzero(self.context.ids == word))
            uses += int(np.count_nonzero(self.context.following == word))
        return uses
