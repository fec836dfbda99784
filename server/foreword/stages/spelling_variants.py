"""The stage that follows the writer's British or American spelling.

It moves each word's probability to its twin in that spelling. The document decides, and where it
shows no habit, the workspace does.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import Counts, ModelIds, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Refined, Stage
from foreword.stages.id_mapping import IdMapper
from foreword.text.tokens import tokenise
from foreword.workspace.active_block import ActiveBlock

# For each pair of spellings: 1 for British, -1 for American, 0 for no preference.
Leanings = NDArray[np.int64]

SIDES = {"american": -1, "british": 1}
_HABIT = 3  # times as many uses as the other side has
_LEFT_BEHIND = 1e-8  # so that a word which the writer begins the other way can still be finished
_CHARACTERS_ABOVE = 2000  # read while learning is off


class SpellingVariantStage(Stage):
    def __init__(self, vocabulary: Vocabulary, id_mapper: IdMapper, spelling: str) -> None:
        """`spelling` is one of SIDES, or else it is left to the writer's text."""
        variants = vocabulary.lexicon.variants
        self._vocabulary = vocabulary
        self._id_mapper = id_mapper
        self._fixed_side = SIDES.get(spelling)
        self._american = vocabulary.ids_of([variant.american for variant in variants])
        self._british = vocabulary.ids_of([variant.british for variant in variants])
        self._rules = np.unique([variant.rule for variant in variants], return_inverse=True)[1]
        self._is_telling = np.array([variant.is_telling for variant in variants])
        self._is_variant = np.zeros(vocabulary.model_size + 1, bool)  # the last is for the overlay
        self._is_variant[joined([self._american, self._british])] = True

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined:
        if self._fixed_side:
            leanings, left_behind = np.full(len(self._rules), self._fixed_side), 0.0
        else:
            in_block = self._variants_in(joined([context.ids, context.following]))
            make = partial(self._leanings_at, place, in_block)
            leanings, left_behind = place.keep((self, in_block.tobytes()), make), _LEFT_BEHIND
        if not leanings.any():
            return so_far
        distribution = so_far.distribution.copy()
        for side, source, target in (
            (1, self._american, self._british),
            (-1, self._british, self._american),
        ):
            chosen = leanings == side
            moved = distribution[source[chosen]] * np.float32(1 - left_behind)
            distribution[source[chosen]] -= moved
            np.add.at(distribution, target[chosen], moved)
        return so_far._replace(distribution=distribution)

    def _leanings_at(self, place: ActiveBlock, in_block: ModelIds) -> Leanings:
        in_workspace = np.zeros(len(self._rules), np.int64)
        if place.surroundings:
            above, below, elsewhere = self._id_mapper.at(place)
            near = joined([above, below])
            in_workspace = self._leanings(elsewhere.counts)
        else:
            near = self._vocabulary.encode(tokenise(place.prose_above[-_CHARACTERS_ABOVE:]))
        used = joined([self._variants_in(near), in_block])
        counts = np.bincount(used, minlength=self._vocabulary.model_size).astype(np.float32)
        return _first_opinion(self._leanings(counts), in_workspace)

    def _leanings(self, counts: Counts) -> Leanings:
        """By the word's own uses; or else by those of words with its rule; or else of all rules."""
        american, british = counts[self._american], counts[self._british]
        by_rule = _habit(
            np.bincount(self._rules, american), np.bincount(self._rules, british * self._is_telling)
        )
        overall = np.sign(by_rule.sum())
        return _first_opinion(_habit(american, british), by_rule[self._rules], overall)

    def _variants_in(self, ids: ModelIds) -> ModelIds:
        return ids[self._is_variant.take(ids, mode="clip")]


def _habit(american: NDArray[np.number], british: NDArray[np.number]) -> Leanings:
    return (british > _HABIT * american).astype(np.int64) - (american > _HABIT * british)


def _first_opinion(first: Leanings, *others: Leanings) -> Leanings:
    for other in others:
        first = np.where(first, first, other)
    return first
