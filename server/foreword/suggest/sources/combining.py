"""Combining the candidates of several sources into one list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.casing import with_writers_apostrophes
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import lower
from foreword.text.tokens import normalise


def concatenated(sources: Sequence[SuggestionSource], query: Query, count: int) -> list[Suggestion]:
    """List each source's candidates after those of the one before, whatever their probability."""
    found: list[Suggestion] = []
    for source in sources:
        taken = {suggestion.text for suggestion in found}
        found += [each for each in source.candidates(query, count, ()) if each.text not in taken]
    return found[:count]


class Merged(SuggestionSource):
    """Merges sources by probability.

    The first source's candidates keep their order, and each later candidate goes in behind all
    that are likelier. A text is listed once, whatever its case or kind of apostrophe, and never if
    it only repeats what is typed.
    """

    def __init__(self, *sources: SuggestionSource) -> None:
        self._sources = sources

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        typed = normalise(query.cursor.prefix)
        found: list[Suggestion] = []
        seen = set()
        for source in self._sources:
            for candidate in source.candidates(query, count, tuple(found[:count])):
                text = normalise(candidate.text)
                if lower(text) not in seen and text != typed:
                    is_first_source = source is self._sources[0]
                    rank = len(found) if is_first_source else _rank_among(found, candidate)
                    found.insert(rank, candidate)
                seen.add(lower(text))
        return found[:count]


@dataclass(frozen=True)
class InWritersStyle(SuggestionSource):
    """Gives a source's words curly apostrophes if the writer uses those."""

    source: SuggestionSource

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterator[Suggestion]:
        prefix, line = query.cursor.prefix, query.request.line
        for text, probability in self.source.candidates(query, count, earlier):
            yield Suggestion(with_writers_apostrophes(text, prefix, line), probability)


def _rank_among(found: Sequence[Suggestion], candidate: Suggestion) -> int:
    rank = len(found)
    while rank and found[rank - 1].probability < candidate.probability:
        rank -= 1
    return rank
