"""The third seam: a kind of suggestion for the list."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.text.case import lower
from foreword.text.tokens import normalise


class SuggestionSource(Protocol):
    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> Iterable[Suggestion]:
        """Any text, for a list of `count`. `earlier` is the list that other sources have made."""


def listed(sources: Sequence[SuggestionSource], query: Query, count: int) -> list[Suggestion]:
    """The first source sets the order. Others' candidates go in behind all that are likelier."""
    found: list[Suggestion] = []
    seen = set()
    for number, source in enumerate(sources):
        for candidate in source.candidates(query, count, tuple(found[:count])):
            # Each once, whatever its case or apostrophe; and none that only repeats what was typed.
            if (key := lower(normalise(candidate.text))) in seen:
                continue
            seen.add(key)
            if normalise(candidate.text) != normalise(query.cursor.prefix):
                place = len(found)
                while number and place and found[place - 1].probability < candidate.probability:
                    place -= 1
                found.insert(place, candidate)
    return found[:count]
