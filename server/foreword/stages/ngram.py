"""The first stage, which predicts from the model's n-gram tables alone."""

from foreword.model.model_file import ModelFile
from foreword.model.ngrams import Tables
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Prediction, Stage
from foreword.workspace.active_block import ActiveBlock

OVERCONFIDENCE = 1.56  # derived by benchmarks/fit_ghost.py


class NgramStage(Stage):
    """Gives each of the model's tokens a probability, and none to the writer's own words."""

    def __init__(self, model: ModelFile, vocabulary: Vocabulary) -> None:
        self._tables = Tables(model)
        self._vocabulary = vocabulary

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction:
        history = self._vocabulary.fallback_ids.take(context.ids)
        return Prediction(self._tables.distribution(history, len(self._vocabulary)), OVERCONFIDENCE)
