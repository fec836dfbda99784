"""Ghost text: grey text after the cursor, which Tab accepts.

It is the rest of a word, or a phrase. Each one costs the writer a glance, so it is shown only when
it is likely enough and can be expected to save enough keys.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import regex

from foreword.model.ids import FIRST_AFTER_SPACE
from foreword.prediction.context import Context
from foreword.prediction.query import Query
from foreword.settings import Settings
from foreword.suggest.casing import with_writers_apostrophes
from foreword.suggest.ranking import RankedWord, Ranker
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower
from foreword.text.tokens import normalise
from foreword.workspace.active_block import BlockMemo

_LONGEST_PHRASE = 8  # words
# With so many letters typed, a word is the writer's own choice and gives no passage away.
_LETTERS_THAT_CHOOSE = 3
# These match the text after the cursor.
# A new word may stand directly before a space, punctuation or a straight quote that closes.
_LEAVES_ROOM = regex.compile(r"""$|[\s.,;:!?…)\]”’]|["'](?![\p{L}\p{N}])""")
_AT_END_OF_LINK = regex.compile(r"[^\]]*$|\]\]")  # `]]` comes at once, or not at all
_NEXT_WORD = regex.compile(r"[ \t]*(\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*)")


class Phrase(NamedTuple):
    text: str  # what it adds after the cursor
    probability: float


class Thresholds(NamedTuple):
    """What ghost text must reach to be shown, besides being likely enough."""

    shortest: int  # characters
    least_gain: float  # keys that it can be expected to save


# A fluent typist is quicker than Tab for under four characters. The gain is derived by
# benchmarks/fit_ghost.py, as are the stages' overconfidences.
FLUENT = Thresholds(shortest=4, least_gain=1.25)
EVERY_KEY = Thresholds(shortest=2, least_gain=0)  # for the setting `shortCompletions`
# How likely it must be, unless the writer has said. A network has so much to offer that it can
# be stricter. The same script derives both.
CONFIDENCE, NEURAL_CONFIDENCE = 0.4, 0.55


class GhostWriter(Protocol):
    """Chooses the ghost text for one kind of request."""

    def text(self, query: Query) -> str:
        """Return what to show after the cursor, which may be nothing."""


@dataclass
class _LastShown:
    """The last ghost text in a block, and the prose on either side of the cursor at that time."""

    before: str = ""
    after: str = ""
    text: str = ""

    def rest_at(self, before: str, after: str) -> str:
        """Return what is left of the text, if the writer has since typed its beginning."""
        typed = normalise(before[len(self.before) :])
        is_along = before.startswith(self.before) and typed and self.text.startswith(typed)
        return self.text[len(typed) :] if is_along and after == self.after else ""


class PhraseGhostWriter(GhostWriter):
    """Extends the likeliest word into a phrase, and holds that still while it is being typed."""

    def __init__(self, ranker: Ranker, settings: Settings) -> None:
        self._ranker = ranker
        self._confidence, self._thresholds = _limits(settings)
        self._last_shown: BlockMemo[_LastShown] = BlockMemo()

    def text(self, query: Query) -> str:
        before, after = query.cursor.before + query.cursor.prefix, query.cursor.after
        shown = self._last_shown.get(query.block, _LastShown)
        text = shown.rest_at(before, after)
        # Where each key counts, a last letter gives way to something that saves one.
        if len(text) <= (0 if self._thresholds is FLUENT else 1):
            text = choose(self.phrases(query, self._confidence), self._thresholds)
            shown.before, shown.after, shown.text = before, after, text
        return with_writers_apostrophes(text, "", query.request.line)

    def phrases(self, query: Query, least_probability: float) -> Iterator[Phrase]:
        """Yield the best word, then that and the next, and so on while the whole stays likely."""
        context, prefix, after = query.context, query.cursor.prefix, query.cursor.after
        touches_text = not _LEAVES_ROOM.match(after)
        if touches_text and not prefix:
            return
        following = next_word[1] if (next_word := _NEXT_WORD.match(after)) else None
        words: list[str] = []
        probability, overconfidence = 1.0, 0.0
        while len(words) < _LONGEST_PHRASE:
            best = self._best(query, context, "" if words else prefix)
            if not best or (following and _is_same_word(best.text, following)):
                return
            prediction = query.predict(context)
            is_chosen = not words and len(prefix) >= _LETTERS_THAT_CHOOSE
            if best.id in prediction.recited and not is_chosen:
                return
            probability *= best.probability
            if words:  # no space has been typed yet, so punctuation may come instead
                probability *= 1 - float(prediction.distribution[:FIRST_AFTER_SPACE].sum())
            # A word that the network was too late for has the n-gram model's overconfidence.
            overconfidence = max(overconfidence, prediction.overconfidence)
            chance = calibrated(probability, overconfidence)
            if chance < least_probability:
                return
            words.append(best.text)
            yield Phrase(" ".join(words)[len(prefix) :], chance)
            if touches_text or following:  # more words would have to fit what is already written
                return
            context = context.followed_by(normalise(best.text), best.id)

    def _best(self, query: Query, context: Context, prefix: str) -> RankedWord | None:
        """Return the likeliest word, if it only adds letters and suits the text's language."""
        for best in self._ranker.ranked(query, context, prefix, 1):
            in_language = not context.is_foreign or query.uses(best.id) > 0
            if in_language and best.text.startswith(prefix):
                return best
        return None


class LinkGhostWriter(GhostWriter):
    """Finishes a link or tag once a letter of it is typed."""

    def __init__(self, links: SuggestionSource, settings: Settings) -> None:
        self._links = links
        self._confidence, self._thresholds = _limits(settings)

    def text(self, query: Query) -> str:
        typed = query.cursor.prefix
        if not typed or not _AT_END_OF_LINK.match(query.cursor.after):
            return ""
        for target, probability in self._links.candidates(query, 1, ()):
            if target.startswith(typed) and probability >= self._confidence:
                return choose([Phrase(target[len(typed) :], probability)], self._thresholds)
        return ""


def choose(phrases: Iterable[Phrase], thresholds: Thresholds) -> str:
    """Return the phrase that can be expected to save the most keys, if any is worth showing."""

    def gain(phrase: Phrase) -> float:
        return phrase.probability * (len(phrase.text) - 1)  # Tab is a key too

    long_enough = (phrase for phrase in phrases if len(phrase.text) >= thresholds.shortest)
    worth_showing = [phrase for phrase in long_enough if gain(phrase) >= thresholds.least_gain]
    return max(worth_showing, key=gain).text if worth_showing else ""


def calibrated(probability: float, overconfidence: float) -> float:
    """Return the probability with its odds divided by `overconfidence`."""
    return probability / (probability + overconfidence * (1 - probability))


def _limits(settings: Settings) -> tuple[float, Thresholds]:
    """Return the least probability and the other thresholds that the settings ask for."""
    thresholds = EVERY_KEY if settings.short_completions else FLUENT
    if not isinstance(settings.ghost_confidence, str):
        return settings.ghost_confidence, thresholds
    is_strict = settings.neural and not settings.short_completions
    return NEURAL_CONFIDENCE if is_strict else CONFIDENCE, thresholds


def _is_same_word(one: str, other: str) -> bool:
    return lower(normalise(one)) == lower(normalise(other))
