"""Guessing what the writer will type next, so that the neural model can prefetch it."""

from foreword.prediction.query import Query
from foreword.suggest.ranking import Ranker
from foreword.text.tokens import normalise

_WORDS = 6
# What parts a word from the next, and roughly how often.
_GAPS = {" ": 0.8, ", ": 0.07, ". ": 0.06, ".\n": 0.03}
# Text less likely than this is not worth the processor's time.
_LEAST_ENDING, _LEAST_DRAFT = 0.002, 0.1
_MOST_ENDINGS = 16
_LONGEST_DRAFT = 3  # words: four tokens cost a step only a third more than one


def likely_endings(ranker: Ranker, query: Query) -> list[str]:
    """Return the block's prose as it may stand once the current word is done, likeliest first."""
    prose, prefix = query.context.prose, query.cursor.prefix
    words = {w.text: w.probability for w in ranker.ranked(query, query.context, prefix, _WORDS)}
    if prefix and sum(words.values()) < 0.5:  # it may be a word that nobody knows
        words.setdefault(prefix, 0.1)
    chances = {
        prose + word + gap: probability * share
        for word, probability in words.items()
        for gap, share in _GAPS.items()
    }
    likely = [ending for ending, chance in chances.items() if chance >= _LEAST_ENDING]
    return sorted(likely, key=lambda ending: -chances[ending])[:_MOST_ENDINGS]


def draft_phrase(ranker: Ranker, query: Query) -> None:
    """Draft a few more words with the stages that are ready, as in speculative decoding.

    Nothing is returned. The query notes each context that the neural stage was not ready for, so
    the network then checks the whole draft in one step.
    """
    context, prefix, probability = query.context, query.cursor.prefix, 1.0
    for _ in range(query.words_predicted + _LONGEST_DRAFT):
        best = ranker.ranked(query, context, prefix, 1)
        probability *= best[0].probability if best else 0
        if probability < _LEAST_DRAFT:
            return
        context, prefix = context.followed_by(normalise(best[0].text), best[0].id), ""
