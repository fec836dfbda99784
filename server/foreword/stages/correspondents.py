"""The stage that knows whose name belongs after a letter's greeting, and whose after its close."""

import re

import numpy as np

from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Refined, Stage
from foreword.text.letters import CLOSE, GREETING
from foreword.text.syntax import Correspondents
from foreword.workspace.active_block import ActiveBlock

# Each matches the text just before the place where a name belongs.
_GREETING = re.compile(rf"(?:^|[\t\n])(?:{GREETING}),? \Z", re.IGNORECASE)
_CLOSE = re.compile(rf"[\t\n](?:\w+ ){{0,2}}(?:{CLOSE})(?:[,.!]? ?[\t\n]+|, )\Z", re.IGNORECASE)
_RIGHT_NAME, _WRONG_NAME = 0.7, 1e-6  # the one's probability; what the other's is multiplied by
_REACH = 60  # characters


class CorrespondentStage(Stage):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined:
        document = place.document
        people = place.keep(self, lambda: document.syntax.correspondents(document.lines))
        if people == Correspondents():
            return so_far
        before = (place.prose_above[-_REACH:] + context.prose[-_REACH:])[-_REACH:]
        if _GREETING.search(before):
            right, wrong = people.readers, people.writer
        elif _CLOSE.search(before):
            right, wrong = people.writer, people.readers
        else:
            return so_far
        first = self._vocabulary.ids_of(right[:1], grow=True)
        others = [self._vocabulary.find(name) for name in wrong if name not in right[:1]]
        size = len(self._vocabulary)
        distribution = np.pad(so_far.distribution, (0, size - len(so_far.distribution)))
        distribution[[word for word in others if word is not None]] *= _WRONG_NAME
        if right:
            distribution *= 1 - _RIGHT_NAME
            distribution[first] += _RIGHT_NAME
        return so_far._replace(distribution=distribution)
