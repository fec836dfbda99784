"""The stage that knows whose name belongs after a letter's greeting, and whose after its close."""

import re

import numpy as np

from foreword.context import Context
from foreword.stage import Refined, Stage
from foreword.text.syntax import Correspondents
from foreword.vocabulary import Vocabulary
from foreword.workspace.place import Place

_GREETING = re.compile(
    r"(?:^|[\t\n])(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|liebe[rs]?"
    r"|bonjour|hola),? \Z",
    re.IGNORECASE,
)
_CLOSE = re.compile(
    r"[\t\n](?:\w+ ){0,2}(?:regards|wishes|best|cheers|thanks|thank you|sincerely|faithfully|yours"
    r"|truly|love|grüße|cordialement|saludos)(?:[,.!]? ?[\t\n]+|, )\Z",
    re.IGNORECASE,
)
_RIGHT_NAME, _WRONG_NAME = 0.7, 1e-6  # the one's probability; what the other's is multiplied by
_REACH = 60  # characters


class CorrespondentStage(Stage):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def refine(self, place: Place, context: Context, so_far: Refined) -> Refined:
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
