"""The personal stage: a mixture of the n-gram model with experts drawn from the writer's text.

`experts` makes the mixture's components, and `gate` decides their weights.
"""

from typing import NamedTuple

import numpy as np

from foreword.model.ids import START_ID, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import PendingPredictions, Prediction, Stage
from foreword.stages.id_mapping import IdMapper
from foreword.stages.personal.experts import DOCUMENT_WORD_EXPERTS, Expert, predict_experts
from foreword.stages.personal.gate import Gate, MixtureWeights
from foreword.workspace.active_block import ActiveBlock

_BREAK = np.array([START_ID], np.int32)  # at the cursor, so that no match runs across it
_LOOKUP_LENGTH = 4  # tokens
OVERCONFIDENCE, FOREIGN_OVERCONFIDENCE = 1.28, 4.0  # derived by benchmarks/fit_ghost.py


class _Record(NamedTuple):
    experts: dict[str, Expert]
    weights: MixtureWeights


class PersonalStage(Stage):
    """Mixes in what the writer has written, and adapts the mixture's weights as they type."""

    def __init__(
        self, vocabulary: Vocabulary, id_mapper: IdMapper, gate: Gate | None = None
    ) -> None:
        self._vocabulary = vocabulary
        self._gate = gate or Gate()
        self._id_mapper = id_mapper
        self._pending: PendingPredictions[_Record] = PendingPredictions()

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction:
        """Return the weighted sum of the experts' distributions, of which `so_far` is one."""
        if not (surroundings := block.surroundings):
            return so_far
        above, below, elsewhere = self._id_mapper.text_around(block)
        tables = so_far.distribution
        if len(tables) < len(self._vocabulary):  # mapping the text has brought new words
            tables = np.pad(tables, (0, len(self._vocabulary) - len(tables)))
        # Of a document that is not learned from, only the last tokens are used, for looking up.
        written = context.ids if surroundings.includes_document else context.ids[-_LOOKUP_LENGTH:]
        near = joined([above, written, _BREAK, context.following, below])
        cursor = len(above) + len(written)
        experts, features, recited = predict_experts(
            context, tables, near, cursor, elsewhere, self._vocabulary
        )

        active = {name for name, expert in experts.items() if expert.total > 0}
        if not surroundings.includes_document:
            active -= DOCUMENT_WORD_EXPERTS
        weights = self._gate.weigh(features, active)
        self._pending.add(context, _Record(experts, weights))
        mixture = tables * np.float32(weights.shares["tables"])
        for name, expert in experts.items():
            if name != "tables":
                expert.add_to(mixture, weights.shares[name])
        overconfidence = FOREIGN_OVERCONFIDENCE if context.is_foreign else OVERCONFIDENCE
        return Prediction(mixture, overconfidence, recited)

    def observe(self, context: Context) -> None:
        for (experts, weights), token in self._pending.resolved_by(context):
            given = {name: expert.probability(token) for name, expert in experts.items()}
            self._gate.learn(weights, given, token)
