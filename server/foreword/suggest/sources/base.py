"""The interface of a source: something that offers one kind of suggestion for the list."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from foreword.prediction.query import Query
from foreword.results import Suggestion


class SuggestionSource(Protocol):
    """Offers texts to replace the prefix at the cursor. They need not be words."""

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterable[Suggestion]:
        """Offer candidates for a list that has room for `count`, best first.

        `earlier` is the list so far, from the sources that this one is merged with.
        """
