"""The personal stage proper: the tables' distribution, mixed with the writer's own text."""

from typing import NamedTuple

import numpy as np

from foreword.personal.experts import Expert, consult
from foreword.personal.gate import Gate, Shares
from foreword.personal.library import Surroundings
from foreword.stage import Context, Distribution, Forecasts
from foreword.vocabulary import START_ID, Ids, Vocabulary, joined


class Forecast(NamedTuple):
    experts: list[Expert]
    features: list[float]
    shares: Shares


class Mixer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._gate = Gate()
        self.forecasts: Forecasts[Forecast] = Forecasts()

    def refine(
        self, context: Context, tables: Distribution, around: Surroundings, after: Ids
    ) -> Distribution:
        """`after` holds the rest of the block being written."""
        # Of what is not prose, only the last tokens are used, to look things up elsewhere.
        before = joined([around.above, context.ids if around.is_prose else context.ids[-4:]])
        near = joined([before, np.array([START_ID], np.int32), after, around.below])
        experts, features = consult(
            context, tables, near, len(before), around.elsewhere, self._vocabulary
        )
        has_opinion = [expert.total > 0 for expert in experts]
        if not around.is_prose:
            has_opinion[1:4] = [False] * 3
        shares = self._gate.shares(features, has_opinion)
        self.forecasts.add(context, Forecast(experts, features, shares))
        mixture = tables * np.float32(shares[0])
        for expert, share in zip(experts[1:], shares[1:].tolist(), strict=True):
            expert.add_to(mixture, share)
        return mixture

    def observe(self, context: Context) -> None:
        """Score the forecasts whose outcomes this context, which the writer wrote, reveals."""
        for (experts, _, shares), token in self.forecasts.settled_by(context):
            self._gate.learn(shares, [expert.probability(token) for expert in experts])
