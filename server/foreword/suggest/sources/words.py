"""The source of words that begin with what was typed."""

from collections.abc import Sequence
from dataclasses import dataclass

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.ranking import Ranker
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower


@dataclass(frozen=True)
class WordSource(SuggestionSource):
    """Offers the likeliest words that complete the prefix, or the likeliest next words."""

    ranker: Ranker

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        """Return each word in its best case. Those whose accents were not typed go last."""
        typed = lower(query.cursor.prefix)
        best: dict[str, Suggestion] = {}
        for word in self.ranker.ranked(query, query.context, query.cursor.prefix, count + 2):
            best.setdefault(lower(word.text), Suggestion(word.text, word.probability))
        found = [s for s in best.values() if s.text != query.cursor.prefix][:count]
        return sorted(found, key=lambda suggestion: not lower(suggestion.text).startswith(typed))
