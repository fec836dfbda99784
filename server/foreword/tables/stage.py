"""The tables as a stage. It comes first, so it has nothing to refine."""

from foreword.context import Context
from foreword.stage import Refined, Stage
from foreword.tables.model_file import ModelFile
from foreword.tables.ngrams import Tables
from foreword.vocabulary import Vocabulary
from foreword.workspace.place import Place

OVERCONFIDENCE = 1.56  # derived by benchmarks/fit_ghost.py


class TableStage(Stage):
    def __init__(self, model: ModelFile, vocabulary: Vocabulary) -> None:
        self._tables = Tables(model)
        self._vocabulary = vocabulary

    def refine(self, place: Place, context: Context, so_far: Refined) -> Refined:
        history = self._vocabulary.stand_ins.take(context.ids)
        return Refined(self._tables.distribution(history, len(self._vocabulary)), OVERCONFIDENCE)
