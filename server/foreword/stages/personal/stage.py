"""The personal stage proper: the tables' distribution, mixed with the writer's own text."""

from typing import NamedTuple

import numpy as np

from foreword.model.ids import START_ID, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import PendingPredictions, Refined, Stage
from foreword.stages.id_mapping import IdMapper
from foreword.stages.personal.experts import DOCUMENT_WORD_EXPERTS, Expert, consult
from foreword.stages.personal.gate import Gate, MixtureWeights
from foreword.workspace.active_block import ActiveBlock

_BREAK = np.array([START_ID], np.int32)
_LOOKUP_LENGTH = 4  # tokens
OVERCONFIDENCE, FOREIGN_OVERCONFIDENCE = 1.28, 4.0  # derived by benchmarks/fit_ghost.py


class _Prediction(NamedTuple):
    experts: dict[str, Expert]
    weights: MixtureWeights


class PersonalStage(Stage):
    def __init__(
        self, vocabulary: Vocabulary, id_mapper: IdMapper, gate: Gate | None = None
    ) -> None:
        self._vocabulary = vocabulary
        self._gate = gate or Gate()
        self._id_mapper = id_mapper
        self._pending: PendingPredictions[_Prediction] = PendingPredictions()

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined:
        if not (around := place.surroundings):
            return so_far
        above, below, elsewhere = self._id_mapper.at(place)
        tables = so_far.distribution
        if len(tables) < len(self._vocabulary):  # translating has brought new words
            tables = np.pad(tables, (0, len(self._vocabulary) - len(tables)))
        # Of what is not writing, only the last tokens are used, to look things up elsewhere.
        written = context.ids if around.is_writing else context.ids[-_LOOKUP_LENGTH:]
        near = joined([above, written, _BREAK, context.following, below])
        cursor = len(above) + len(written)
        experts, features, recited = consult(
            context, tables, near, cursor, elsewhere, self._vocabulary
        )

        heard = {name for name, expert in experts.items() if expert.total > 0}
        if not around.is_writing:
            heard -= DOCUMENT_WORD_EXPERTS
        weights = self._gate.weigh(features, heard)
        self._pending.add(context, _Prediction(experts, weights))
        mixture = tables * np.float32(weights.shares["tables"])
        for name, expert in experts.items():
            if name != "tables":
                expert.add_to(mixture, weights.shares[name])
        overconfidence = FOREIGN_OVERCONFIDENCE if context.foreign else OVERCONFIDENCE
        return Refined(mixture, overconfidence, recited)

    def observe(self, context: Context) -> None:
        for (experts, weights), token in self._pending.resolved_by(context):
            given = {name: expert.probability(token) for name, expert in experts.items()}
            self._gate.learn(weights, given, token)
