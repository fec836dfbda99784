"""Finding where the writer's text has the same last tokens as the cursor has, and what followed.

The history is the last few tokens before the cursor. A match is a position in some text that comes
just after the end of that history, so the token at the position is a candidate for the next one.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from foreword.model.ids import FIRST_WORD, AnyIds, ModelIds, Positions
from foreword.stages.id_mapping import Elsewhere


class HistoryMatches(NamedTuple):
    """The positions in one text that follow the last token of a history, and its last two."""

    text: AnyIds
    history: list[int]  # in the text's own ids
    after_one: Positions
    after_two: Positions
    to_vocabulary: ModelIds | None = None  # if the text's ids are not the model's

    def after(self, length: int) -> Positions:
        """Return the positions that follow the last `length` tokens, which is two or more."""
        positions = self.after_two
        for distance in range(3, length + 1):
            positions = narrow(self.text, positions, self.history, distance)
        return positions

    def tokens_at(self, positions: Positions) -> ModelIds:
        tokens = self.text.take(positions)
        return tokens if self.to_vocabulary is None else self.to_vocabulary.take(tokens)


def matches_in(text: ModelIds, history: ModelIds, cursor: int = -1) -> HistoryMatches:
    """Search a text that has no index. The position of the cursor itself is no match."""
    tokens = history.tolist()
    positions = np.flatnonzero(text[:-1] == tokens[-1]).astype(np.int32) + 1
    positions = positions[positions != cursor]
    return HistoryMatches(text, tokens, positions, narrow(text, positions, tokens, 2))


def matches_elsewhere(elsewhere: Elsewhere, history: ModelIds) -> list[HistoryMatches]:
    """Search the closed files, and the other open documents."""
    found = []
    if files := elsewhere.files:
        tokens = files.from_vocabulary(history)
        after_one, after_two = files.index.positions_after(tokens)
        found.append(
            HistoryMatches(files.index.text, tokens, after_one, after_two, files.to_vocabulary)
        )
    if len(elsewhere.open_text):
        found.append(matches_in(elsewhere.open_text, history))
    return found


def narrow(text: AnyIds, positions: Positions, history: list[int], length: int) -> Positions:
    """Given matches of the history's last `length - 1` tokens, keep those that match one more."""
    if length > len(history) or not len(positions):
        return positions[:0]
    return positions[text.take(positions - length, mode="clip") == history[-length]]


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
