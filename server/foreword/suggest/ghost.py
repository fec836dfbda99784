"""Ghost text: the rest of a word, or a phrase, when the keys it may save are worth a glance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from foreword.model.ids import FIRST_AFTER_SPACE
from foreword.prediction.context import Context
from foreword.prediction.query import Query
from foreword.settings import Settings
from foreword.suggest.ranking import RankedWord, Ranker
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower
from foreword.text.tokens import normalise

_LONGEST_PHRASE = 8  # words
# With so many letters typed, a word is the writer's own choice and gives no passage away.
_LETTERS_THAT_CHOOSE = 3
# A new word may stand directly before these, and before a straight quote that closes.
_LEAVES_ROOM = regex.compile(r"""$|[\s.,;:!?…)\]”’]|["'](?![\p{L}\p{N}])""")
_ENDS_A_NAME = regex.compile(r"[^\]]*$|\]\]")  # not in the middle of a link
_NEXT_WORD = regex.compile(r"[ \t]*(\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*)")


class Phrase(NamedTuple):
    text: str  # what it adds after the cursor
    probability: float


class Thresholds(NamedTuple):
    """What a ghost text must be to be shown, besides likely enough."""

    shortest: int  # characters
    least_gain: float  # keys that it can be expected to save


# A fluent typist is quicker than Tab for under four characters. The gain is derived by
# benchmarks/fit_ghost.py, as are the stages' overconfidences.
FLUENT = Thresholds(shortest=4, least_gain=1.25)
EVERY_KEY = Thresholds(shortest=2, least_gain=0)
# How likely it must be, unless the writer has said. A network has so much to offer that it can
# be choosier. The same script derives both.
CONFIDENCE, NEURAL_CONFIDENCE = 0.4, 0.55


@dataclass
class _Shown:
    """The last ghost text at a place."""

    before: str = ""  # the prose up to the cursor, then
    after: str = ""
    text: str = ""

    def rest_at(self, before: str, after: str) -> str:
        """What is left of it, if the writer has since typed along it."""
        typed = normalise(before[len(self.before) :])
        is_along = before.startswith(self.before) and typed and self.text.startswith(typed)
        return self.text[len(typed) :] if is_along and after == self.after else ""


class GhostWriter:
    def __init__(self, ranker: Ranker, names: SuggestionSource, settings: Settings) -> None:
        self._names = names
        self._ranker = ranker
        is_choosy = settings.neural and not settings.short_completions
        self._confidence = NEURAL_CONFIDENCE if is_choosy else CONFIDENCE
        if not isinstance(settings.ghost_confidence, str):
            self._confidence = settings.ghost_confidence
        self._thresholds = EVERY_KEY if settings.short_completions else FLUENT

    def text(self, query: Query) -> str:
        cursor = query.cursor
        before = cursor.before + cursor.prefix
        if cursor.link:
            return self._rest_of_name(query)
        shown = query.place.keep(self, _Shown)
        rest = shown.rest_at(before, cursor.after)
        # Where each key counts, a last letter gives way to something that saves one.
        if len(rest) > (0 if self._thresholds is FLUENT else 1):
            return rest
        text = choose(self.phrases(query, self._confidence), self._thresholds)
        shown.before, shown.after, shown.text = before, cursor.after, text
        return text

    def phrases(self, query: Query, least_probability: float) -> Iterator[Phrase]:
        """The best word, then that with the next and so on, while the whole is likely enough."""
        context, prefix, after = query.context, query.cursor.prefix, query.cursor.after
        is_glued = not _LEAVES_ROOM.match(after)
        if is_glued and not prefix:
            return
        following = next_word[1] if (next_word := _NEXT_WORD.match(after)) else None
        words: list[str] = []
        probability, overconfidence = 1.0, 0.0
        while len(words) < _LONGEST_PHRASE:
            best = self._best(query, context, "" if words else prefix)
            if not best or (following and _is_same_word(best.text, following)):
                return
            refined = query.predict(context)
            is_begun = not words and len(prefix) >= _LETTERS_THAT_CHOOSE
            if best.id in refined.recited and not is_begun:
                return
            probability *= best.probability
            if words:  # no space has been typed yet, so punctuation may come instead
                probability *= 1 - float(refined.distribution[:FIRST_AFTER_SPACE].sum())
            # A step that the network was too late for has the tables' overconfidence.
            overconfidence = max(overconfidence, refined.overconfidence)
            chance = calibrated(probability, overconfidence)
            if chance < least_probability:
                return
            words.append(best.text)
            yield Phrase(" ".join(words)[len(prefix) :], chance)
            if is_glued or following:  # more words would have to fit what is already written
                return
            context = context.followed_by(normalise(best.text), best.id)

    def _rest_of_name(self, query: Query) -> str:
        typed, after = query.cursor.prefix, query.cursor.after
        for name, probability in self._names.candidates(query, 1, ()):
            is_plain = typed and name.startswith(typed) and _ENDS_A_NAME.match(after)
            if is_plain and probability >= self._confidence:
                return choose([Phrase(name[len(typed) :], probability)], self._thresholds)
        return ""

    def _best(self, query: Query, context: Context, prefix: str) -> RankedWord | None:
        for best in self._ranker.ranked(query, context, prefix, 1):
            in_language = not context.foreign or query.uses(best.id) > 0
            if in_language and best.text.startswith(prefix):
                return best
        return None


def choose(phrases: Iterable[Phrase], thresholds: Thresholds) -> str:
    """The one that can be expected to save the most keys, if any is worth showing."""

    def gain(phrase: Phrase) -> float:
        return phrase.probability * (len(phrase.text) - 1)  # Tab is a key too

    worthy = [
        p
        for p in phrases
        if len(p.text) >= thresholds.shortest and gain(p) >= thresholds.least_gain
    ]
    return max(worthy, key=gain).text if worthy else ""


def calibrated(probability: float, overconfidence: float) -> float:
    return probability / (probability + overconfidence * (1 - probability))


def _is_same_word(one: str, other: str) -> bool:
    return lower(normalise(one)) == lower(normalise(other))
