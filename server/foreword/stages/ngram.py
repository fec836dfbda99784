"""The tables as a stage. It comes first, so it has nothing to refine."""

from foreword.model.model_file import ModelFile
from foreword.model.ngrams import Tables
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Refined, Stage
from foreword.workspace.active_block import ActiveBlock

OVERCONFIDENCE = 1.56  # derived by benchmarks/fit_ghost.py


class NgramStage(Stage):
    def __init__(self, model: ModelFile, vocabulary: Vocabulary) -> None:
        self._tables = Tables(model)
        self._vocabulary = vocabulary

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined:
        history = self._vocabulary.fallback_ids.take(context.ids)
        return Refined(self._tables.distribution(history, len(self._vocabulary)), OVERCONFIDENCE)
