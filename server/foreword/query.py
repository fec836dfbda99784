"""One request for predictions: it runs a model's stages, and lasts no longer than the request."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from foreword.context import Context, context_at
from foreword.stage import FORECASTS_KEPT, Refined, Stage
from foreword.text.cursor import Cursor
from foreword.vocabulary import Vocabulary
from foreword.workspace.place import Place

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
    progress: LRUCache[tuple[str, str], _Progress] = field(
        default_factory=lambda: LRUCache(FORECASTS_KEPT)
    )


class Query:
    def __init__(self, chain: Chain, place: Place, cursor: Cursor, is_typed: bool = True) -> None:
        """Stages adapt to text that `is_typed`. Other text leaves them as they were."""
        self.place = place
        self.cursor = cursor
        self.is_pending = False  # a stage is at work on something that was asked here
        self._answers: dict[tuple[str, str], Refined] = {}
        self._stages = chain.stages
        self._work = work = place.keep(chain, _Work)
        if not work.context or work.around != (cursor.before, cursor.after):
            work.around = (cursor.before, cursor.after)
            work.context = context_at(place, cursor, chain.vocabulary)
            if is_typed:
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
                # Only the first is asked for, since the later contexts rest on a guess at it.
                self.is_pending = self.is_pending or stage.prepare(self.place, context)
                continue
            refined = better
            if number == done:  # what follows a stage that was not ready must be done again
                done += 1
                self._work.progress[key] = _Progress(refined, done)
        self._answers[key] = refined
        return refined

    def uses(self, word: int) -> float:
        """How often a word stands in the writer's text."""
        if not (around := self.place.surroundings):
            return 0
        uses = around.uses(self._vocabulary.tokens[word])
        if around.is_writing:
            uses += int(np.count_nonzero(self.context.ids == word))
            uses += int(np.count_nonzero(self.context.following == word))
        return uses
