"""The workspace's text as compact arrays that answer: what followed these tokens before?"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foreword.background import Connection
from foreword.vocabulary import MOST_TOKENS, Ids, Vocabulary

_ID_BITS = (MOST_TOKENS - 1).bit_length()
_PLACE_BITS = 64 - 2 * _ID_BITS
LONGEST_TEXT = 1 << _PLACE_BITS  # tokens
_STEP = 1 << 18  # rows at a time, to keep temporary arrays small
_MOST_PAIRS_SEARCHED = 8000
SAMPLE_SIZE = 1500


@dataclass(frozen=True)
class Snapshot:
    """What the indexing process sends. Ids past the model's are its own."""

    own_words: list[str]
    spans: Mapping[str, tuple[int, int]]  # where each file's tokens lie in `text`
    text: Ids
    order: Ids  # places in `text`, sorted by the token before and then by the one before that


# The worker sends a warning, a percentage or a snapshot.
Message = str | int | Snapshot


def receive(connection: Connection) -> Message:
    message: Message = connection.recv()
    if isinstance(message, Snapshot):
        # The arrays come apart from the pickle, which would hold a second copy of them.
        order, text = (np.frombuffer(connection.recv_bytes(), np.int32) for _ in range(2))
        return replace(message, text=text, order=order)
    return message


def sorted_places(text: Ids) -> Ids:
    packed = np.empty(max(len(text) - 2, 0), np.uint64)
    for start in range(0, len(packed), _STEP):
        part = text[start : start + _STEP + 2].astype(np.uint64)
        places = np.arange(start + 2, start + len(part), dtype=np.uint64)
        packed[start : start + _STEP] = (part[1:-1] << _ID_BITS | part[:-2]) << _PLACE_BITS | places
    packed.sort()
    # The places are written over the keys' first half, so that no second array is needed.
    order = packed.view(np.int32)[: len(packed)]
    for start in range(0, len(packed), _STEP):
        order[start : start + _STEP] = packed[start : start + _STEP] & (LONGEST_TEXT - 1)
    return order


class Index:
    def __init__(self, snapshot: Snapshot, vocabulary: Vocabulary) -> None:
        self.text, self._order, self._spans = snapshot.text, snapshot.order, snapshot.spans
        own = vocabulary.ids_of(snapshot.own_words, grow=True)
        self.to_vocabulary = np.append(np.arange(vocabulary.model_size, dtype=np.int32), own)
        self._from_vocabulary = np.full(len(vocabulary) + 1, -1, np.int32)
        self._from_vocabulary[self.to_vocabulary] = np.arange(len(self.to_vocabulary))
        self.counts = np.zeros(len(vocabulary), np.float32)
        self._is_withdrawn = np.zeros(len(self.text), bool)
        self._withdrawn: set[str] = set()
        self._count(0, len(self.text), 1)

    def withdraw(self, paths: set[str]) -> None:
        """Leave out just these files, whose open buffers are newer."""
        for path in (paths ^ self._withdrawn) & self._spans.keys():
            start, stop = self._spans[path]
            self._is_withdrawn[start:stop] = path in paths
            self._count(start, stop, -1 if path in paths else 1)
        self._withdrawn = paths

    def translate(self, history: Ids) -> list[int]:
        ids: list[int] = self._from_vocabulary.take(history, mode="clip").tolist()
        return ids

    def places_after(self, history: Sequence[int]) -> tuple[Ids, Ids]:
        """Places that follow the last token, and those that follow the last two."""
        text, order = self.text.data, self._order.data
        low, high = 0, len(order)
        found = []
        for back, most in ((1, SAMPLE_SIZE), (2, _MOST_PAIRS_SEARCHED)):
            token = history[-back] if back <= len(history) else -1
            low, high = (
                search(order, token, low, high, key=lambda place, back=back: text[place - back])  # type: ignore[misc]
                for search in (bisect_left, bisect_right)
            )
            places = self._order[low : high : (high - low) // most + 1]
            found.append(places[~self._is_withdrawn.take(places)] if self._withdrawn else places)
        return found[0], found[1]

    def _count(self, start: int, stop: int, sign: int) -> None:
        for at in range(start, stop, _STEP):
            words = self.to_vocabulary.take(self.text[at : min(at + _STEP, stop)])
            np.add.at(self.counts, words, np.float32(sign))
