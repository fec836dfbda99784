"""An open document's tokens, kept current block by block."""

import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from foreword.personal.scope import is_prose
from foreword.text.document import BlockChange, Document
from foreword.text.tokens import tokenise
from foreword.vocabulary import Ids, Vocabulary

NO_IDS: Ids = np.zeros(0, np.int32)


class Buffer:
    def __init__(self, document: Document, path: Path | None, vocabulary: Vocabulary) -> None:
        self.document = document
        self.path = path
        self._vocabulary = vocabulary
        # Blocks are read when first needed, or in spare moments.
        self._blocks: list[Ids | None] = [None] * document.block_count
        self._is_unread = bytearray([True]) * document.block_count  # the same, quick to search
        self.counts = np.zeros(len(vocabulary), np.float32)

    @property
    def is_prose(self) -> bool:
        opening = "".join(self.document.take(range(len(self.document.lines)), 4000))
        return is_prose(self.path.name if self.path else "", opening)

    def apply(self, change: BlockChange) -> None:
        for block in range(change.first, change.first + change.removed):
            self.forget(block)
        span = slice(change.first, change.first + change.removed)
        self._blocks[span] = [None] * change.added
        self._is_unread[span] = [True] * change.added

    def forget(self, block: int) -> None:
        if (ids := self._blocks[block]) is not None:
            np.add.at(self.counts, ids, np.float32(-1))
        self._blocks[block], self._is_unread[block] = None, True

    def gather(self, blocks: range, tokens: int) -> Ids:
        """About so many tokens from the first of `blocks`, in the document's order."""
        parts = []
        for block in blocks:
            if tokens <= 0:
                break
            parts.append(self._read(block))
            tokens -= len(parts[-1])
        return joined(parts[:: blocks.step])

    def catch_up(self, until: float, sparing: int | None) -> bool:
        """Read blocks until a `perf_counter` time, except the one being written. True if done."""
        block = -1
        while (block := self._is_unread.find(True, block + 1)) >= 0:
            if time.perf_counter() > until:
                return False
            if block != sparing:
                self._read(block)
        return True

    def _read(self, block: int) -> Ids:
        if (ids := self._blocks[block]) is None:
            ids = self._vocabulary.encode(tokenise(self.document.prose(block)), grow=True)
            if (shortfall := len(self._vocabulary) - len(self.counts)) > 0:
                self.counts = np.pad(self.counts, (0, shortfall + 1000))
            np.add.at(self.counts, ids, np.float32(1))
            self._blocks[block], self._is_unread[block] = ids, False
        return ids


def joined(parts: Iterable[Ids]) -> Ids:
    return np.concatenate([NO_IDS, *parts])
