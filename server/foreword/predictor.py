"""One model's stages, in order: tables, then the writer's text, then the neural model."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from foreword.neural.mixer import NeuralMixer
from foreword.personal.library import Library, Surroundings
from foreword.personal.mixer import Mixer
from foreword.stage import FORECASTS_KEPT, Context, Distribution, context_of
from foreword.tables.model_file import open_model
from foreword.tables.ngrams import Tables
from foreword.text.cursor import Cursor, prose_above
from foreword.text.document import Document
from foreword.text.strangers import hide_strangers
from foreword.text.tokens import tokenise
from foreword.vocabulary import NO_IDS, Vocabulary

_NEURAL_REACH = 6000  # characters: more than the network's window holds
_LANGUAGE_REACH = 400


@dataclass
class _Place:
    """The block being written. What is worked out here holds until something else changes."""

    document: Document
    block: int
    after: str
    around: Surroundings | None
    # By the prose that they follow: distributions, and whether every stage has had its say.
    distributions: dict[str, tuple[Distribution, bool]] = field(default_factory=dict)

    @cached_property
    def prose_above(self) -> str:
        return prose_above(self.document, self.block, _NEURAL_REACH)


class Predictor:
    def __init__(self, path: Path) -> None:
        self.path = path
        model = open_model(path)
        self.vocabulary = Vocabulary(model.lexicon())
        self._tables = Tables(model)
        self.mixer = Mixer(self.vocabulary)
        self.library: Library | None = None
        self.neural: NeuralMixer | None = None
        self._place: _Place | None = None
        self._context: Context | None = None
        self._earlier = self._after = NO_IDS

    @property
    def overconfidence(self) -> float:
        """By how much the stages in use overstate ghost text's odds, on held-out writers."""
        return 1.0 if self.neural and self.neural.is_ready else 1.55

    def forget_place(self, unless_only: tuple[Document, int] | None = None) -> None:
        """Something has changed. It is of no matter if it is only the block being written."""
        if self._place and unless_only != (self._place.document, self._place.block):
            self._place = None

    def move_to(self, document: Document, cursor: Cursor) -> Context:
        around = self.library.surroundings(document, cursor.block) if self.library else None
        place = self._place
        if (
            not place
            or (place.document, place.block, place.after) != (document, cursor.block, cursor.after)
            or place.around is not around
        ):
            self._place, self._context = _Place(document, cursor.block, cursor.after, around), None
            if around and around.is_prose:
                self._earlier = around.above
                # A word stands in for the one being typed, so that the rest opens no sentence.
                after = tokenise(hide_strangers(cursor.after, self.vocabulary.in_model))[1:]
                self._after = self.vocabulary.encode(["a", *after], grow=True)[1:]
            else:
                above = prose_above(document, cursor.block, _LANGUAGE_REACH)
                self._earlier, self._after = self.vocabulary.encode(tokenise(above)), NO_IDS
        if not self._context or self._context.prose != cursor.before:
            grow = bool(around and around.is_prose)
            self._context = context_of(cursor.before, self._earlier, self.vocabulary, grow)
            self.mixer.observe(self._context)
            if self.neural:
                self.neural.observe(self._context)
        return self._context

    def predict(self, context: Context) -> Distribution:
        """The next token's distribution, at the place last moved to or some words further on."""
        place = self._place
        assert place
        known = place.distributions.pop(context.prose, None)
        distribution, is_final = known or (self._without_neural(context, place), False)
        if self.neural and not is_final:
            refined = self.neural.refine(context, distribution, place.prose_above)
            if refined is not None:
                distribution, is_final = refined, True
        place.distributions[context.prose] = (distribution, is_final)
        if len(place.distributions) > FORECASTS_KEPT:
            del place.distributions[next(iter(place.distributions))]
        return distribution

    def uses(self, word: int) -> float:
        """How often a word stands in the writer's text, as seen from the place last moved to."""
        if not (self._place and self._context and (around := self._place.around)):
            return 0
        counts = around.elsewhere.counts
        in_block = np.count_nonzero(np.append(self._context.ids, self._after) == word)
        return float(counts[word] if word < len(counts) else 0) + int(in_block) * around.is_prose

    def _without_neural(self, context: Context, place: _Place) -> Distribution:
        history = self.vocabulary.stand_ins.take(context.ids)
        distribution = self._tables.distribution(history, len(self.vocabulary))
        if place.around:
            return self.mixer.refine(context, distribution, place.around, self._after)
        return distribution
