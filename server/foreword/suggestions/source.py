"""The third seam: a kind of suggestion for the list."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from foreword.answers import Suggestion
from foreword.query import Query
from foreword.text.case import lower
from foreword.text.tokens import normalise


class Source(Protocol):
    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterable[Suggestion]:
        """Any text, best first, for a list of `count`. `earlier` holds the other sources'."""


def listed(sources: Sequence[Source], query: Query, count: int) -> list[Suggestion]:
    """Each source fills what room the ones before it have left."""
    candidates: list[Suggestion] = []
    found: list[Suggestion] = []
    for source in sources:
        candidates += source.candidates(query, count, tuple(candidates))
        found = list(islice(novel(candidates, query.cursor.prefix), count))
        if len(found) == count:
            break
    return found


def novel(suggestions: Iterable[Suggestion], prefix: str) -> Iterator[Suggestion]:
    """Each once, whatever its case or apostrophe; and none that only repeats what was typed."""
    seen = {lower(normalise(prefix))}
    for suggestion in suggestions:
        if (key := lower(normalise(suggestion.text))) not in seen:
            seen.add(key)
            yield suggestion
