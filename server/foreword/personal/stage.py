"""The personal stage proper: the tables' distribution, mixed with the writer's own text."""

from typing import NamedTuple

import numpy as np

from foreword.context import Context
from foreword.personal.experts import DOCUMENT_WORD_EXPERTS, Expert, consult
from foreword.personal.gate import Gate, Weighing
from foreword.personal.translation import Translator
from foreword.stage import Forecasts, Refined, Stage
from foreword.vocabulary import START_ID, Vocabulary, joined
from foreword.workspace.place import Place

_BREAK = np.array([START_ID], np.int32)
_LOOKUP_LENGTH = 4  # tokens
OVERCONFIDENCE, FOREIGN_OVERCONFIDENCE = 1.28, 4.0  # derived by benchmarks/fit_ghost.py


class _Forecast(NamedTuple):
    experts: dict[str, Expert]
    weighing: Weighing


class PersonalStage(Stage):
    def __init__(
        self, vocabulary: Vocabulary, translator: Translator, gate: Gate | None = None
    ) -> None:
        self._vocabulary = vocabulary
        self._gate = gate or Gate()
        self._translator = translator
        self._forecasts: Forecasts[_Forecast] = Forecasts()

    def refine(self, place: Place, context: Context, so_far: Refined) -> Refined:
        if not (around := place.surroundings):
            return so_far
        above, below, elsewhere = self._translator.at(place)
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
        weighing = self._gate.weigh(features, heard)
        self._forecasts.add(context, _Forecast(experts, weighing))
        mixture = tables * np.float32(weighing.shares["tables"])
        for name, expert in experts.items():
            if name != "tables":
                expert.add_to(mixture, weighing.shares[name])
        overconfidence = FOREIGN_OVERCONFIDENCE if context.foreign else OVERCONFIDENCE
        return Refined(mixture, overconfidence, recited)

    def observe(self, context: Context) -> None:
        for (experts, weighing), token in self._forecasts.settled_by(context):
            given = {name: expert.probability(token) for name, expert in experts.items()}
            self._gate.learn(weighing, given, token)
