"""The tokens of one open document, kept current block by block."""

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
    is_learnable,
    without_seed_phrases,
)
from foreword.model.ids import Counts, TableIds, joined
from foreword.runtime.background import print_warning
from foreword.runtime.logs import log_failure
from foreword.text.document import PART_SIZE, BlockChange, Document


class SharedTokens(NamedTuple):
    """The tokens of a buffer that other documents may learn from."""

    ids: TableIds
    counts: Counts


class Buffer:
    """Holds the tokens of each of a document's blocks, and how often each token occurs in all.

    An edit only marks its blocks as unread. They are tokenised when first needed, or earlier by
    `catch_up`, which runs between keystrokes.
    """

    def __init__(
        self,
        document: Document,
        path: Path | None,
        extractor: TokenExtractor,
        warn: Callable[[str], None] = print_warning,
    ) -> None:
        self.document = document
        self.path = path
        self.counts: Counts = np.zeros(0, np.float32)
        self._extractor = extractor
        self._warn = warn
        self._blocks: list[BlockTokens | None] = [None] * document.block_count
        self._is_unread = bytearray([True]) * document.block_count  # the same, quick to search
        self._half_read: tuple[int, Iterator[None]] | None = None  # where `catch_up` stopped
        self._shared: tuple[frozenset[str], SharedTokens] | None = None  # what `shared` last gave
        self._has_encrypted_parts: bool | None = None  # until it is asked for

    @property
    def is_learnable(self) -> bool:
        return is_learnable(self.document, self.path.name if self.path else "")

    @property
    def has_encrypted_parts(self) -> bool:
        if self._has_encrypted_parts is None:
            self._has_encrypted_parts = has_encrypted_parts("".join(self.document.lines))
        return self._has_encrypted_parts

    def apply(self, change: BlockChange) -> None:
        """Follow an edit of the document: forget the old blocks, and mark the new ones unread."""
        self._has_encrypted_parts = None
        for block in range(change.first, change.first + change.removed):
            self.forget(block)
        span = slice(change.first, change.first + change.removed)
        self._blocks[span] = [None] * change.added
        self._is_unread[span] = [True] * change.added

    def forget(self, block: int) -> None:
        """Take a block's tokens out of the counts, and mark it unread."""
        if (tokens := self._blocks[block]) is not None:
            np.add.at(self.counts, tokens.ids, np.float32(-1))
        self._blocks[block], self._is_unread[block] = None, True
        self._half_read = self._shared = None

    def gather(self, blocks: range, wanted: int) -> TableIds:
        """Return about `wanted` tokens from the first of `blocks`, in the document's order.

        `blocks` may run backwards, to gather what lies just above a block.
        """
        parts = [tokens.ids for tokens in self._read(blocks, wanted)]
        ids = joined(parts[:: blocks.step])
        ids = ids[: 2 * wanted] if blocks.step > 0 else ids[-2 * wanted :]
        return without_seed_phrases(ids, self._extractor.table.seed_roles)

    def shared(self, recurring: frozenset[str], wanted: int) -> SharedTokens:
        """Return the tokens that other documents may learn, from the top to the first unread block.

        About `wanted` tokens are read first. `recurring` holds the unknown words that occur in two
        files, which need not be withheld as possible passwords.
        """
        if not self._shared or self._shared[0] is not recurring:
            self._read(range(len(self._blocks)), wanted)
            first_unread = self._is_unread.find(True)
            read = self._blocks if first_unread < 0 else self._blocks[:first_unread]
            whole = self._extractor.document_tokens(BlockTokens.joined(filter(None, read)))
            ids = self._extractor.shareable_ids(whole, recurring)
            self._shared = recurring, SharedTokens(ids, np.bincount(ids).astype(np.float32))
        return self._shared[1]

    def links(self) -> list[str]:
        """Return the tags and wikilinks in the blocks that have been read."""
        return [link for tokens in self._blocks if tokens for link in tokens.links]

    def catch_up(self, until: float, skipped: int | None) -> bool:
        """Read the unread blocks, except one, until a `perf_counter` time. Return True if done."""
        block = -1
        while (block := self._is_unread.find(True, block + 1)) >= 0:
            if block == skipped:
                continue
            if not self._half_read or self._half_read[0] != block:
                self._half_read = block, self._read_in_steps(block)
            for _ in self._half_read[1]:
                if time.perf_counter() > until:
                    return False
        return True

    def _read(self, blocks: range, wanted: int) -> list[BlockTokens]:
        """Return the tokens of the first of `blocks`, reading them if need be, until enough."""
        found = []
        for block in blocks:
            if wanted <= 0:
                break
            if self._is_unread[block] and self.document.size_of(block) <= PART_SIZE:
                list(self._read_in_steps(block))
            if tokens := self._blocks[block]:  # a huge block is left to `catch_up`
                found.append(tokens)
                wanted -= len(tokens.ids)
        return found

    def _read_in_steps(self, block: int) -> Iterator[None]:
        """Tokenise and count a block, yielding before each part so that the caller can pause."""
        parts = []
        try:
            for prose in self.document.prose(block):
                yield
                parts.append(self._extractor.block_tokens(prose))
        except Exception as error:  # which must cost the other blocks and documents nothing
            log_failure(error)
            self._warn(f"Part of {self.path or 'an open document'} {describe_failure(error)}")
        self._half_read = None
        tokens = parts[0] if len(parts) == 1 else BlockTokens.joined(parts)
        if (shortfall := len(self._extractor.table) - len(self.counts)) > 0:
            self.counts = np.pad(self.counts, (0, shortfall + 1000))
        np.add.at(self.counts, tokens.ids, np.float32(1))
        self._blocks[block], self._is_unread[block] = tokens, False
        self._shared = None
