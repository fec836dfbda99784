"""The stage that puts the right person's name after a mail's greeting or close."""

import re

import numpy as np

from foreword.model.vocabulary import Vocabulary
from foreword.prediction.context import Context
from foreword.prediction.stage import Prediction, Stage
from foreword.text.letters import CLOSE, GREETING
from foreword.text.syntax import Correspondents
from foreword.workspace.active_block import ActiveBlock, BlockMemo

# Each matches the text just before the place where a name belongs.
_GREETING = re.compile(rf"(?:^|[\t\n])(?:{GREETING}),? \Z", re.IGNORECASE)
_CLOSE = re.compile(rf"[\t\n](?:\w+ ){{0,2}}(?:{CLOSE})(?:[,.!]? ?[\t\n]+|, )\Z", re.IGNORECASE)
_RIGHT_NAME = 0.7  # the probability that the expected first name gets
_WRONG_NAME = 1e-6  # what the probability of the other party's names is multiplied by
_REACH = 60  # characters


class CorrespondentStage(Stage):
    """Favours the reader's name after `Dear `, and the writer's after `Best wishes,`.

    The document's syntax finds the names, in a mail's headers and in the text that it quotes.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._people: BlockMemo[Correspondents] = BlockMemo()

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction:
        """Move most of the probability to a name, if a greeting or a close has just been typed."""
        document = block.document
        people = self._people.get(block, lambda: document.syntax.correspondents(document.lines))
        if people == Correspondents():
            return so_far
        before = (block.prose_above[-_REACH:] + context.prose[-_REACH:])[-_REACH:]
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
