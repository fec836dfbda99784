"""The source of words that begin with what was typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from foreword.answers import Suggestion
from foreword.query import Query
from foreword.suggestions.ranking import Ranker
from foreword.suggestions.source import Source, novel


@dataclass(frozen=True)
class Words(Source):
    ranker: Ranker

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        """Exact matches, then those that differ in accents, then the prefix if it is a word."""
        prefix = query.cursor.prefix
        ranked = self.ranker.ranked(query, query.context, prefix, count + 2)
        best = [Suggestion(word.text, word.probability) for word in ranked]
        found = list(islice(novel(best, prefix), count))
        found.sort(key=lambda suggestion: not suggestion.text.startswith(prefix))
        return found + [suggestion for suggestion in best if suggestion.text == prefix]
