"""The source of spelling corrections for the word that is being typed."""

from collections.abc import Iterator, Sequence
from math import exp

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.casing import in_case_of
from foreword.suggest.ranking import Ranker
from foreword.suggest.sources.base import SuggestionSource
from foreword.suggest.spelling_model import LIKELIHOOD_WEIGHT, SpellingModel
from foreword.text.tokens import LONGEST_WORD, normalise

_SHORTEST = 3  # letters
_TYPO_RATE = 0.02  # how often a word is misspelled at all
# Correcting takes milliseconds, so it is skipped when the exact matches are together this likely.
_PLAUSIBLE, _PLAUSIBLE_IF_FEW = 1e-5, 1e-4
_LEAST_SHARE = 1e-4  # of what the typed letters may stand for; below it, a correction is noise


class CorrectionSource(SuggestionSource):
    """Offers corrections when few or only unlikely words begin with the letters typed."""

    def __init__(self, ranker: Ranker, spelling_model: SpellingModel) -> None:
        self._ranker = ranker
        self._spelling_model = spelling_model

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterator[Suggestion]:
        """Yield corrections, which share the probability that the prefix is a typo."""
        prefix = query.cursor.prefix
        typed = normalise(prefix)
        if not _SHORTEST <= len(typed) <= LONGEST_WORD:
            return
        as_typed = self._ranker.matches(query, query.context, typed).total
        if earlier and as_typed > (_PLAUSIBLE_IF_FEW if len(earlier) < count else _PLAUSIBLE):
            return
        scores = self._spelling_model.corrections(typed, query.predict(query.context).distribution)
        if not scores:
            return
        # The scores are flattened, as suits choosing among them. This undoes that for the best.
        best = max(scores.values())
        as_typo = _TYPO_RATE * exp(best / LIKELIHOOD_WEIGHT)
        weights = {word: exp(score - best) for word, score in scores.items()}
        scale = as_typo / (as_typo + as_typed) / sum(weights.values())
        for word in sorted(weights, key=weights.__getitem__, reverse=True)[: 3 * count]:
            probability = weights[word] * scale
            if earlier and probability < _LEAST_SHARE:
                return
            if self._ranker.word_filter.allows(query, query.context, word, is_begun=True):
                spelling = self._ranker.vocabulary.tokens[word]
                yield Suggestion(in_case_of(prefix, spelling, query.context), probability)
