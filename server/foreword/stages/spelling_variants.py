"""The stage that follows the writer's British or American spelling.

A model lists pairs such as `color` and `colour`. For each pair, the stage moves the probability of
the one to the other that the writer prefers. The document decides, and where it shows no habit, the
writer's other text does.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import Counts, ModelIds, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Prediction, Stage
from foreword.stages.id_mapping import IdMapper
from foreword.text.tokens import tokenise
from foreword.workspace.active_block import ActiveBlock, BlockMemo

# For each pair of spellings: 1 for British, -1 for American, 0 for no preference.
Preferences = NDArray[np.int64]

SIDES = {"american": -1, "british": 1}
_HABIT = 3  # times as many uses as the other side has
_LEFT_BEHIND = 1e-8  # so that a word which the writer begins the other way can still be finished
_CHARACTERS_ABOVE = 2000  # read while learning is off


class SpellingVariantStage(Stage):
    """Moves probability between the two spellings of a word, such as `color` and `colour`."""

    def __init__(self, vocabulary: Vocabulary, id_mapper: IdMapper, spelling: str) -> None:
        """Follow `spelling` if it is one of SIDES, and otherwise the writer's text."""
        variants = vocabulary.lexicon.variants
        self._vocabulary = vocabulary
        self._id_mapper = id_mapper
        self._memo: BlockMemo[Preferences] = BlockMemo()
        self._fixed_side = SIDES.get(spelling)
        self._american = vocabulary.ids_of([variant.american for variant in variants])
        self._british = vocabulary.ids_of([variant.british for variant in variants])
        self._rules = np.unique([variant.rule for variant in variants], return_inverse=True)[1]
        self._is_distinctive = np.array([variant.is_distinctive for variant in variants])
        # The last entry stands for all the words that the model lacks.
        self._is_variant = np.zeros(vocabulary.model_size + 1, bool)
        self._is_variant[joined([self._american, self._british])] = True

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction:
        """Move each variant's probability to the spelling that the setting or the text prefers."""
        if self._fixed_side:
            preferences, left_behind = np.full(len(self._rules), self._fixed_side), 0.0
        else:
            in_block = self._variants_in(joined([context.ids, context.following]))
            make = partial(self._preferences_at, block, in_block)
            preferences = self._memo.get(block, make, key=in_block.tobytes())
            left_behind = _LEFT_BEHIND
        if not preferences.any():
            return so_far
        distribution = so_far.distribution.copy()
        for side, source, target in (
            (1, self._american, self._british),
            (-1, self._british, self._american),
        ):
            chosen = preferences == side
            moved = distribution[source[chosen]] * np.float32(1 - left_behind)
            distribution[source[chosen]] -= moved
            np.add.at(distribution, target[chosen], moved)
        return so_far._replace(distribution=distribution)

    def _preferences_at(self, block: ActiveBlock, in_block: ModelIds) -> Preferences:
        in_workspace = np.zeros(len(self._rules), np.int64)
        if block.surroundings:
            above, below, elsewhere = self._id_mapper.text_around(block)
            near = joined([above, below])
            in_workspace = self._preferences(elsewhere.counts)
        else:
            near = self._vocabulary.encode(tokenise(block.prose_above[-_CHARACTERS_ABOVE:]))
        used = joined([self._variants_in(near), in_block])
        counts = np.bincount(used, minlength=self._vocabulary.model_size).astype(np.float32)
        return _first_nonzero(self._preferences(counts), in_workspace)

    def _preferences(self, counts: Counts) -> Preferences:
        """Judge each pair by its own uses, or else by those of its rule, or else by all rules.

        A rule is a kind of difference, such as `o/ou`.
        """
        american, british = counts[self._american], counts[self._british]
        by_rule = _habit(
            np.bincount(self._rules, american),
            np.bincount(self._rules, british * self._is_distinctive),
        )
        overall = np.sign(by_rule.sum())
        return _first_nonzero(_habit(american, british), by_rule[self._rules], overall)

    def _variants_in(self, ids: ModelIds) -> ModelIds:
        return ids[self._is_variant.take(ids, mode="clip")]


def _habit(american: NDArray[np.number], british: NDArray[np.number]) -> Preferences:
    return (british > _HABIT * american).astype(np.int64) - (american > _HABIT * british)


def _first_nonzero(first: Preferences, *others: Preferences) -> Preferences:
    """Take the first of the preferences that is not 0, for each pair."""
    for other in others:
        first = np.where(first, first, other)
    return first
