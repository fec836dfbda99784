"""Finding the places in the writer's text that follow the same tokens as the cursor does."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from foreword.model.ids import FIRST_WORD, ModelIds
from foreword.stages.id_mapping import Elsewhere


class HistoryMatches(NamedTuple):
    """The places in one text that follow the last token of a history, and its last two."""

    text: ModelIds
    history: list[int]  # in the text's own ids
    after_one: ModelIds
    after_two: ModelIds
    to_vocabulary: ModelIds | None = None  # if the text's ids are not the vocabulary's

    def after(self, length: int) -> ModelIds:
        """Return the places that follow the last `length` tokens, which is two or more."""
        places = self.after_two
        for distance in range(3, length + 1):
            places = narrow(self.text, places, self.history, distance)
        return places

    def tokens_at(self, places: ModelIds) -> ModelIds:
        tokens = self.text.take(places)
        return tokens if self.to_vocabulary is None else self.to_vocabulary.take(tokens)


def matches_in(text: ModelIds, history: ModelIds, cursor: int = -1) -> HistoryMatches:
    """Search a text that has no index. The place of the cursor itself is no match."""
    tokens = history.tolist()
    places = np.flatnonzero(text[:-1] == tokens[-1]).astype(np.int32) + 1
    places = places[places != cursor]
    return HistoryMatches(text, tokens, places, narrow(text, places, tokens, 2))


def matches_elsewhere(elsewhere: Elsewhere, history: ModelIds) -> list[HistoryMatches]:
    """Search the closed files, and the other open documents."""
    found = []
    if files := elsewhere.files:
        tokens = files.from_vocabulary(history)
        after_one, after_two = files.index.places_after(tokens)
        found.append(
            HistoryMatches(files.index.text, tokens, after_one, after_two, files.to_vocabulary)
        )
    if len(elsewhere.open_text):
        found.append(matches_in(elsewhere.open_text, history))
    return found


def narrow(text: ModelIds, places: ModelIds, history: list[int], length: int) -> ModelIds:
    """Of places that match one token less, keep those that match the history's last `length`."""
    if length > len(history) or not len(places):
        return places[:0]
    return places[text.take(places - length, mode="clip") == history[-length]]


def one_off_followers(here: HistoryMatches, there: list[HistoryMatches], words: int) -> list[int]:
    """Return the words that follow the last few `words` just once, and in another document."""
    if not (length := _length_of_last(words, here.history)):
        return []
    uses: Counter[int] = Counter()
    for matches in there:
        uses.update(matches.tokens_at(matches.after(length)).tolist())
    if not uses:
        return []
    own = set(here.tokens_at(here.after(length)).tolist())
    return [word for word, n in uses.items() if n == 1 and word >= FIRST_WORD and word not in own]


def _length_of_last(words: int, history: list[int]) -> int:
    """Count the tokens that the last so many words of a history span, or 0 if it has fewer."""
    for length, token in enumerate(reversed(history), 1):
        words -= token >= FIRST_WORD
        if not words:
            return length
    return 0
