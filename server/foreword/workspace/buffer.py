"""An open document's tokens, kept current block by block."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.errors import describe_failure
from foreword.files.kinds import has_encrypted_parts
from foreword.learning.extraction import (
    BlockTokens,
    TokenExtractor,
    is_writing,
    without_seed_phrases,
)
from foreword.model.ids import Counts, TableIds, joined
from foreword.runtime.background import print_warning
from foreword.runtime.logs import log_failure
from foreword.text.document import PART_SIZE, BlockChange, Document


class Shared(NamedTuple):
    """What a buffer teaches other documents."""

    ids: TableIds
    counts: Counts


class Buffer:
    def __init__(
        self,
        document: Document,
        path: Path | None,
        extractor: TokenExtractor,
        warn: Callable[[str], None] = print_warning,
    ) -> None:
        self._warn = warn
        self.document = document
        self.path = path
        self._extractor = extractor
        # Blocks are read when first needed, or in spare moments.
        self._blocks: list[BlockTokens | None] = [None] * document.block_count
        self._is_unread = bytearray([True]) * document.block_count  # the same, quick to search
        self._under_way: tuple[int, Iterator[None]] | None = None
        self._shared: tuple[frozenset[str], Shared] | None = None
        self._has_encrypted_parts: bool | None = None  # until it is asked for
        self.counts = np.zeros(0, np.float32)

    @property
    def is_writing(self) -> bool:
        return is_writing(self.document, self.path.name if self.path else "")

    @property
    def has_encrypted_parts(self) -> bool:
        if self._has_encrypted_parts is None:
            self._has_encrypted_parts = has_encrypted_parts("".join(self.document.lines))
        return self._has_encrypted_parts

    def apply(self, change: BlockChange) -> None:
        self._has_encrypted_parts = None
        for block in range(change.first, change.first + change.removed):
            self.forget(block)
        span = slice(change.first, change.first + change.removed)
        self._blocks[span] = [None] * change.added
        self._is_unread[span] = [True] * change.added

    def forget(self, block: int) -> None:
        if (reading := self._blocks[block]) is not None:
            np.add.at(self.counts, reading.ids, np.float32(-1))
        self._blocks[block], self._is_unread[block] = None, True
        self._under_way = self._shared = None

    def gather(self, blocks: range, tokens: int) -> TableIds:
        """About so many tokens from the first of `blocks`, in the document's order."""
        parts = [reading.ids for reading in self._readings(blocks, tokens)]
        ids = joined(parts[:: blocks.step])
        ids = ids[: 2 * tokens] if blocks.step > 0 else ids[-2 * tokens :]
        return without_seed_phrases(ids, self._extractor.words.seed_roles)

    def shared(self, recurring: frozenset[str], tokens: int) -> Shared:
        """From the top to the first block that is unread, after reading about so many tokens."""
        if not self._shared or self._shared[0] is not recurring:
            self._readings(range(len(self._blocks)), tokens)
            first_unread = self._is_unread.find(True)
            read = self._blocks if first_unread < 0 else self._blocks[:first_unread]
            lesson = self._extractor.lesson(BlockTokens.of_parts(filter(None, read)))
            ids = self._extractor.shared(lesson, recurring)
            self._shared = recurring, Shared(ids, np.bincount(ids).astype(np.float32))
        return self._shared[1]

    def names(self) -> list[str]:
        return [name for reading in self._blocks if reading for name in reading.names]

    def catch_up(self, until: float, sparing: int | None) -> bool:
        """Read blocks until a `perf_counter` time, except the one being written. True if done."""
        block = -1
        while (block := self._is_unread.find(True, block + 1)) >= 0:
            if block == sparing:
                continue
            if not self._under_way or self._under_way[0] != block:
                self._under_way = block, self._read_in_steps(block)
            for _ in self._under_way[1]:
                if time.perf_counter() > until:
                    return False
        return True

    def _readings(self, blocks: range, tokens: int) -> list[BlockTokens]:
        readings = []
        for block in blocks:
            if tokens <= 0:
                break
            if self._is_unread[block] and self.document.size_of(block) <= PART_SIZE:
                list(self._read_in_steps(block))
            if reading := self._blocks[block]:  # a huge block is left to spare moments
                readings.append(reading)
                tokens -= len(reading.ids)
        return readings

    def _read_in_steps(self, block: int) -> Iterator[None]:
        parts = []
        try:
            for prose in self.document.prose(block):
                yield
                parts.append(self._extractor.read(prose))
        except Exception as error:  # which must cost the other blocks and documents nothing
            log_failure(error)
            self._warn(f"Part of {self.path or 'an open document'} {describe_failure(error)}")
        self._under_way = None
        reading = parts[0] if len(parts) == 1 else BlockTokens.of_parts(parts)
        if (shortfall := len(self._extractor.words) - len(self.counts)) > 0:
            self.counts = np.pad(self.counts, (0, shortfall + 1000))
        np.add.at(self.counts, reading.ids, np.float32(1))
        self._blocks[block], self._is_unread[block] = reading, False
        self._shared = None
