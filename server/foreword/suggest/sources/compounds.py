"""The source of hyphenated compounds that the writer has used, such as `cost-effective`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foreword.learning.compounds import compounds_in
from foreword.model.ids import joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.filters import WordFilter
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower
from foreword.text.tokens import normalise

_SHORTEST_PREFIX = 2
# Picking its two words in turn takes little more, so a compound stays behind its first word.
_DISCOUNT = 0.5


@dataclass(frozen=True)
class CompoundSource(SuggestionSource):
    """Extends the words that are already listed into the writer's compounds that begin so."""

    vocabulary: Vocabulary
    word_filter: WordFilter

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterator[Suggestion]:
        """Yield compounds, each with a share of its first word's probability."""
        surroundings, context = query.block.surroundings, query.context
        if (
            not surroundings
            or len(query.cursor.prefix) < _SHORTEST_PREFIX
            or context.prose.endswith("-")
        ):
            return
        tables = [
            surroundings.compounds,
            surroundings.index.compounds if surroundings.index else {},
        ]
        if surroundings.includes_document and "-" in context.prose + query.cursor.after:
            in_block = joined([context.ids, context.following])
            tables.append(compounds_in(in_block, self.vocabulary.tokens))
        for first in earlier:
            for table in tables:
                for parts, times in table.get(lower(normalise(first.text)), {}).items():
                    if uses := self._uses_if_allowed(query, parts):
                        text = "-".join([first.text, *parts[1:]])
                        share = min(times / uses, 1)
                        yield Suggestion(text, first.probability * share * _DISCOUNT)

    def _uses_if_allowed(self, query: Query, parts: tuple[str, ...]) -> float:
        """Count the first word's uses, or return 0 if any part is deleted, blocked or a typo."""
        words = self.vocabulary.ids_of(parts).tolist()
        allows = (self.word_filter.allows(query, query.context, word, True) for word in words)
        if self.word_filter.is_blocked("-".join(parts)) or not all(allows):
            return 0
        uses = [query.uses(word) for word in words]
        return uses[0] if all(uses) else 0
