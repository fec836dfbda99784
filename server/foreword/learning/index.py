"""The index of the writer's files, in which to look up what has followed some tokens before.

It is a suffix array turned backwards and cut at a depth of two. All the files' tokens lie end to
end in `text`, and `order` lists the positions in it, sorted by the token before each position and
then by the token before that. The positions after any one token, or any two, are thus a slice of
`order`, which a binary search finds.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from foreword.learning.compounds import CompoundCounts
from foreword.model.ids import FIRST_WORD, MOST_TOKENS, IndexIds, Positions
from foreword.runtime.background import Connection, Progress, WorkerExit, WorkerWarning

# For sorting, two ids and a position are packed into 64 bits.
_ID_BITS = (MOST_TOKENS - 1).bit_length()
_POSITION_BITS = 64 - 2 * _ID_BITS
LONGEST_TEXT = 1 << _POSITION_BITS  # tokens
_STEP = 1 << 18  # rows at a time, to keep temporary arrays small
# Matches beyond these many are sampled, so that a common word costs no more than a rare one.
SAMPLE_SIZE, _MOST_PAIRS_SEARCHED = 1500, 8000


@dataclass(frozen=True)
class Snapshot:
    """The index's data, as the indexer's process sends it to the server."""

    words: list[str]  # the token of each id: the special tokens, then the words in order
    spans: Mapping[str, tuple[int, int]]  # where each file's tokens lie in `text`
    recurring: frozenset[str]  # unconfirmed words that occur in two files
    links: Mapping[str, list[str]]  # each file's tags and wikilinks
    compounds: CompoundCounts
    text: IndexIds
    order: Positions


IndexerMessage = Snapshot | Progress | WorkerWarning | WorkerExit


def send(connection: Connection, snapshot: Snapshot) -> None:
    """Send a snapshot. Its arrays go apart from the pickle, which would hold a second copy."""
    empty = snapshot.text[:0]
    connection.send(replace(snapshot, text=empty, order=snapshot.order[:0]))
    connection.send_bytes(snapshot.order.view(np.uint8))
    connection.send_bytes(snapshot.text.view(np.uint8))


def receive(connection: Connection) -> IndexerMessage:
    """Receive the indexer's next message, putting a snapshot together again."""
    message: IndexerMessage = connection.recv()
    if isinstance(message, Snapshot):
        order, text = (np.frombuffer(connection.recv_bytes(), np.int32) for _ in range(2))
        return replace(message, text=text, order=order)
    return message


def sorted_positions(text: IndexIds) -> Positions:
    """Return the positions from 2 on, sorted by the token before and then the one before that."""
    packed = np.empty(max(len(text) - 2, 0), np.uint64)
    for start in range(0, len(packed), _STEP):
        part = text[start : start + _STEP + 2].astype(np.uint64)
        positions = np.arange(start + 2, start + len(part), dtype=np.uint64)
        one_before, two_before = part[1:-1], part[:-2]
        keys = one_before << _ID_BITS | two_before
        packed[start : start + _STEP] = keys << _POSITION_BITS | positions
    packed.sort()
    # The positions are written over the keys' first half, so that no second array is needed.
    order = packed.view(np.int32)[: len(packed)]
    for start in range(0, len(packed), _STEP):
        order[start : start + _STEP] = packed[start : start + _STEP] & (LONGEST_TEXT - 1)
    return order


class Index:
    """Searches a snapshot. Files can be masked, and then count for nothing."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.words, self.text, self.recurring = snapshot.words, snapshot.text, snapshot.recurring
        self.compounds = snapshot.compounds
        self._order, self._spans = snapshot.order, snapshot.spans
        self._links = snapshot.links
        self.counts = np.zeros(len(self.words), np.float32)
        self._is_masked = np.zeros(len(self.text), bool)
        self._masked_paths: set[str] = set()
        self._count(0, len(self.text), 1)

    def __contains__(self, path: str) -> bool:
        return path in self._spans

    def uses(self, word: str) -> float:
        """Count how often a word occurs in the files."""
        token = bisect_left(self.words, word, FIRST_WORD)
        return float(self.counts[token]) if self.words[token : token + 1] == [word] else 0.0

    def links(self) -> list[str]:
        """Return each use of a tag or wikilink in the files, and one link to each note."""
        titles = [f"[[{PurePath(path).stem}" for path in self._spans if path.endswith(".md")]
        current = (links for path, links in self._links.items() if path not in self._masked_paths)
        return titles + [link for links in current for link in links]

    def mask_files(self, paths: set[str]) -> None:
        """Mask these files, and unmask any others."""
        for path in (paths ^ self._masked_paths) & self._spans.keys():
            start, stop = self._spans[path]
            self._is_masked[start:stop] = path in paths
            self._count(start, stop, -1 if path in paths else 1)
        self._masked_paths = paths

    def positions_after(self, history: Sequence[int]) -> tuple[Positions, Positions]:
        """Return the positions that follow a history's last token, and those after its last two."""
        after_one = self._narrow(self._order, 1, history[-1])
        after_two = self._narrow(after_one, 2, history[-2]) if len(history) > 1 else after_one[:0]
        return self._sample(after_one, SAMPLE_SIZE), self._sample(after_two, _MOST_PAIRS_SEARCHED)

    def _narrow(self, positions: Positions, distance: int, token: int) -> Positions:
        """Keep the positions that have `token` so far before them. They must be sorted by it."""
        text = self.text.data  # a memoryview gives single items faster than an array does

        def token_before(position: int) -> int:
            return text[position - distance]

        start = bisect_left(positions.data, token, key=token_before)
        stop = bisect_right(positions.data, token, start, key=token_before)
        return positions[start:stop]

    def _sample(self, positions: Positions, most: int) -> Positions:
        positions = positions[:: len(positions) // most + 1]
        return positions[~self._is_masked.take(positions)] if self._masked_paths else positions

    def _count(self, start: int, stop: int, sign: int) -> None:
        for at in range(start, stop, _STEP):
            np.add.at(self.counts, self.text[at : min(at + _STEP, stop)], np.float32(sign))
