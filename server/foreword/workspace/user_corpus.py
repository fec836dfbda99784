"""The user corpus: all the text that may be learned from, in open buffers and in files on disk."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from foreword.learning.cache_folder import may_hold_older_entries
from foreword.learning.compounds import CompoundCounts, compounds_in
from foreword.learning.extraction import TokenExtractor
from foreword.learning.index import Index, IndexerMessage, Snapshot, receive
from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.learning.token_table import TokenTable
from foreword.model.ids import NO_IDS, Counts, TableIds, joined
from foreword.runtime.background import Connection, Host, Progress, Worker, WorkerWarning
from foreword.text.document import Document
from foreword.text.syntaxes import MAIL, syntax_of_file
from foreword.workspace.buffer import Buffer

# Tokens of open documents in which phrases are looked for. Further off, only words count.
_ABOVE, _BELOW, _OTHER_BUFFERS = 20_000, 5_000, 50_000
_HEARTBEAT_S = 5  # between telling the indexer that the writer is still active
_INDEXING = "Indexing"


@dataclass(frozen=True)
class Surroundings:
    """All the writer's text except the block that is being written."""

    table: TokenTable  # which numbers the ids below; the index has its own numbering
    above: TableIds  # in the same document
    below: TableIds
    other_buffers: TableIds
    counts: Counts  # in the open documents
    index: Index | None  # of the files on disk
    includes_document: bool  # false if the document itself must not be learned from, as a log
    buffers: Sequence[Buffer]  # those that have contributed

    @cached_property
    def compounds(self) -> CompoundCounts:
        """The hyphenated compounds in the open documents."""
        return compounds_in(joined([self.above, self.below, self.other_buffers]), self.table.tokens)

    def uses(self, word: str) -> float:
        """Count how often a word occurs in the open documents and the files."""
        token = self.table.find(word)
        in_buffers = self.counts[token] if token is not None and token < len(self.counts) else 0
        return float(in_buffers) + (self.index.uses(word) if self.index else 0)

    def links(self) -> list[str]:
        """Return each use of a tag or wikilink, and one link to each note."""
        in_files = self.index.links() if self.index else []
        return in_files + [link for buffer in self.buffers for link in buffer.links()]


class UserCorpus:
    """Runs the indexer's process, keeps its latest index, and joins that with the open buffers."""

    def __init__(
        self,
        scope: LearningScope,
        known_words: KnownWords,
        host: Host,
        on_new_index: Callable[[], None],
    ) -> None:
        self.scope = scope
        self.known_words = known_words
        self._host = host
        self._on_new_index = on_new_index
        self._extractor = TokenExtractor(known_words)
        self._index: Index | None = None
        self._scan_requested_at = 0.0
        self._worker = None
        # Even with nothing to index, the worker must erase what an older version has cached.
        if scope.roots or may_hold_older_entries():
            host.progress(_INDEXING, 0)
            self._worker = Worker(host, partial(_run_indexer, scope), receive, self._on_message)
            self._worker.send(known_words.lexicons)

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
        self._host.finish(_INDEXING)

    def buffer_for(self, document: Document, path: Path | None) -> Buffer:
        """Make a buffer whose tokens are numbered like those of this corpus's other buffers."""
        return Buffer(document, path, self._extractor, self._host.warn)

    def request_scan(self, is_urgent: bool = False) -> None:
        """Tell the indexer to keep looking for changed files, or to look at once if urgent."""
        now = time.monotonic()
        if self._worker and (is_urgent or now > self._scan_requested_at + _HEARTBEAT_S):
            self._scan_requested_at = now
            self._worker.send(is_urgent)

    def leave_out_stale_text(self, buffer: Buffer, block: int, others: Sequence[Buffer]) -> None:
        """Stop counting the block being written, and the files that open buffers supersede."""
        buffer.forget(block)
        if self._index:
            superseding = [buffer, *filter(self._replaces_its_file, others)]
            self._index.mask_files({str(each.path) for each in superseding})

    def surroundings(self, buffer: Buffer, block: int, others: Sequence[Buffer]) -> Surroundings:
        """Gather the text around a block. `others` are the other buffers, the most recent first."""
        above = below = other_buffers = NO_IDS
        contributors, counts_of_each = [], []
        for other in others:
            if self._index and self._replaces_its_file(other) and other.is_learnable:
                room = _OTHER_BUFFERS - len(other_buffers)
                shared = other.shared(self._index.recurring, room)
                other_buffers = joined([other_buffers, shared.ids[:room]])
                contributors.append(other)
                counts_of_each.append(shared.counts)
        if is_learnable := buffer.is_learnable:
            above = buffer.gather(range(block - 1, -1, -1), _ABOVE)
            below = buffer.gather(range(block + 1, buffer.document.block_count), _BELOW)
            contributors.append(buffer)
            counts_of_each.append(buffer.counts)
        table = self._extractor.table
        counts = np.zeros(len(table), np.float32)
        for part in counts_of_each:
            counts[: len(part)] += part[: len(counts)]
        return Surroundings(
            table, above, below, other_buffers, counts, self._index, is_learnable, contributors
        )

    def _replaces_its_file(self, buffer: Buffer) -> bool:
        """Tell whether a buffer's file is indexed, and is read by the same rules as the buffer.

        Only such a buffer informs other documents. An excluded or unsaved one stays private.
        """
        if not (buffer.path and self._index and str(buffer.path) in self._index):
            return False
        syntax = buffer.document.syntax
        is_read_alike = syntax is syntax_of_file(buffer.path.name) and syntax is not MAIL
        return is_read_alike and not buffer.has_encrypted_parts

    def _on_message(self, message: IndexerMessage) -> None:
        if isinstance(message, WorkerWarning):
            self._host.warn(message.message)
        elif isinstance(message, Progress):
            self._host.progress(_INDEXING, message.percent)
        else:
            if isinstance(message, Snapshot):
                self._index = Index(message)
            else:
                self._index = None
                self._host.warn("Indexing stopped unexpectedly. Restart Foreword to resume it.")
            self._on_new_index()
            self._host.finish(_INDEXING)


def _run_indexer(scope: LearningScope, connection: Connection) -> None:
    # Only the worker imports this, which spares the server the cache's libraries.
    from foreword.indexer.worker import follow_files

    follow_files(scope, connection)
