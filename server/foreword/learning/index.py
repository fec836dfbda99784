"""The workspace's text as compact arrays that answer: what followed these tokens before?"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from foreword.learning.compounds import CompoundCounts
from foreword.model.ids import FIRST_WORD, MOST_TOKENS, IndexIds
from foreword.runtime.background import Connection, Progress, WorkerExit, WorkerWarning

_ID_BITS = (MOST_TOKENS - 1).bit_length()
_PLACE_BITS = 64 - 2 * _ID_BITS
LONGEST_TEXT = 1 << _PLACE_BITS  # tokens
_STEP = 1 << 18  # rows at a time, to keep temporary arrays small
_MOST_PAIRS_SEARCHED = 8000
SAMPLE_SIZE = 1500


@dataclass(frozen=True)
class Snapshot:
    """What the indexing process sends."""

    words: list[str]  # which the ids in `text` stand for: the marks, then words in order
    spans: Mapping[str, tuple[int, int]]  # where each file's tokens lie in `text`
    recurring: frozenset[str]  # lone words that stand in two files
    names: Mapping[str, list[str]]  # each file's tags and wikilinks
    compounds: CompoundCounts
    text: IndexIds
    order: IndexIds  # places in `text`, sorted by the token before and then by the one before that


Message = Snapshot | Progress | WorkerWarning | WorkerExit


def receive(connection: Connection) -> Message:
    message: Message = connection.recv()
    if isinstance(message, Snapshot):
        # The arrays come apart from the pickle, which would hold a second copy of them.
        order, text = (np.frombuffer(connection.recv_bytes(), np.int32) for _ in range(2))
        return replace(message, text=text, order=order)
    return message


def sorted_places(text: IndexIds) -> IndexIds:
    packed = np.empty(max(len(text) - 2, 0), np.uint64)
    for start in range(0, len(packed), _STEP):
        part = text[start : start + _STEP + 2].astype(np.uint64)
        places = np.arange(start + 2, start + len(part), dtype=np.uint64)
        one_before, two_before = part[1:-1], part[:-2]
        keys = one_before << _ID_BITS | two_before
        packed[start : start + _STEP] = keys << _PLACE_BITS | places
    packed.sort()
    # The places are written over the keys' first half, so that no second array is needed.
    order = packed.view(np.int32)[: len(packed)]
    for start in range(0, len(packed), _STEP):
        order[start : start + _STEP] = packed[start : start + _STEP] & (LONGEST_TEXT - 1)
    return order


class Index:
    def __init__(self, snapshot: Snapshot) -> None:
        self.words, self.text, self.recurring = snapshot.words, snapshot.text, snapshot.recurring
        self.compounds = snapshot.compounds
        self._order, self._spans = snapshot.order, snapshot.spans
        self._names = snapshot.names
        self.counts = np.zeros(len(self.words), np.float32)
        self._is_withdrawn = np.zeros(len(self.text), bool)
        self._withdrawn: set[str] = set()
        self._count(0, len(self.text), 1)

    def __contains__(self, path: str) -> bool:
        return path in self._spans

    def uses(self, word: str) -> float:
        place = bisect_left(self.words, word, FIRST_WORD)
        return float(self.counts[place]) if self.words[place : place + 1] == [word] else 0.0

    def names(self) -> list[str]:
        """The files' tags and wikilinks, and a link to each note."""
        titles = [f"[[{PurePath(path).stem}" for path in self._spans if path.endswith(".md")]
        current = (names for path, names in self._names.items() if path not in self._withdrawn)
        return titles + [name for names in current for name in names]

    def withdraw(self, paths: set[str]) -> None:
        """Leave out just these files, whose open buffers are newer."""
        for path in (paths ^ self._withdrawn) & self._spans.keys():
            start, stop = self._spans[path]
            self._is_withdrawn[start:stop] = path in paths
            self._count(start, stop, -1 if path in paths else 1)
        self._withdrawn = paths

    def places_after(self, history: Sequence[int]) -> tuple[IndexIds, IndexIds]:
        """Places that follow the last token, and those that follow the last two."""
        after_one = self._narrow(self._order, 1, history[-1])
        after_two = self._narrow(after_one, 2, history[-2]) if len(history) > 1 else after_one[:0]
        return self._sample(after_one, SAMPLE_SIZE), self._sample(after_two, _MOST_PAIRS_SEARCHED)

    def _narrow(self, places: IndexIds, distance: int, token: int) -> IndexIds:
        """Of places sorted by the token so far before them, those where it is `token`."""
        text = self.text.data  # a memoryview gives single items faster than an array does

        def token_before(place: int) -> int:
            return text[place - distance]

        start = bisect_left(places.data, token, key=token_before)
        stop = bisect_right(places.data, token, start, key=token_before)
        return places[start:stop]

    def _sample(self, places: IndexIds, most: int) -> IndexIds:
        places = places[:: len(places) // most + 1]
        return places[~self._is_withdrawn.take(places)] if self._withdrawn else places

    def _count(self, start: int, stop: int, sign: int) -> None:
        for at in range(start, stop, _STEP):
            np.add.at(self.counts, self.text[at : min(at + _STEP, stop)], np.float32(sign))
