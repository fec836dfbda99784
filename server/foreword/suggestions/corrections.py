"""The source of words that the writer may have meant, had they not slipped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from foreword.answers import Suggestion
from foreword.query import Query
from foreword.suggestions.ranking import SHORTEST_SLIP, Ranker, in_case_of
from foreword.suggestions.slips import Slips
from foreword.suggestions.source import Source, novel
from foreword.text.case import fold
from foreword.text.tokens import normalise


@dataclass(frozen=True)
class Corrections(Source):
    ranker: Ranker
    slips: Slips

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        prefix = query.cursor.prefix
        is_word = any(suggestion.text == prefix for suggestion in earlier)
        if is_word or len(normalise(prefix)) < SHORTEST_SLIP:
            return []
        return list(islice(novel(chain(earlier, self._corrections(query)), prefix), count))

    def _corrections(self, query: Query) -> Iterator[Suggestion]:
        prefix = query.cursor.prefix
        if not (keys := self.slips.intended_prefixes(fold(normalise(prefix)))):
            return
        distribution = query.predict(query.context).distribution
        matches = [self.ranker.matching(key, len(distribution)) for key in keys]
        ids = np.unique(np.concatenate(matches))
        for word, score in self.ranker.draw(query, distribution[ids], ids):
            yield Suggestion(in_case_of(prefix, self.ranker.vocabulary.tokens[word]), score)
