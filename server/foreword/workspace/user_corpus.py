"""All the text that may be learned from: open buffers, and the index of files on disk."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from foreword.learning.cache_folder import may_hold_older_entries
from foreword.learning.compounds import CompoundCounts, compounds_in
from foreword.learning.extraction import TokenExtractor
from foreword.learning.index import Index, Message, Snapshot, receive
from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.learning.token_table import TokenTable
from foreword.model.ids import NO_IDS, Counts, TableIds, joined
from foreword.runtime.background import Connection, Host, Progress, Worker, WorkerWarning
from foreword.text.document import BlockChange, Document
from foreword.text.syntaxes import MAIL, syntax_of_file
from foreword.workspace.buffer import Buffer

# Tokens of open documents in which phrases are looked for. Further off, only words count.
_ABOVE, _BELOW, _OTHER_BUFFERS = 20_000, 5_000, 50_000
_NUDGE_S = 5  # between telling the indexer that the writer is still active
_INDEXING = "Indexing"


@dataclass(frozen=True)
class Surroundings:
    """All the writer's text but the block being written."""

    words: TokenTable  # which the ids below stand for; the index has its own
    above: TableIds
    below: TableIds
    other_buffers: TableIds
    counts: Counts  # in open documents
    index: Index | None
    is_writing: bool  # if not, the document itself is left out

    @cached_property
    def compounds(self) -> CompoundCounts:
        return compounds_in(joined([self.above, self.below, self.other_buffers]), self.words.tokens)

    def uses(self, word: str) -> float:
        place = self.words.find(word)
        in_buffers = self.counts[place] if place is not None and place < len(self.counts) else 0
        return float(in_buffers) + (self.index.uses(word) if self.index else 0)


def _follow_files(scope: LearningScope, connection: Connection) -> None:
    """Imported in the worker alone, which spares the server the cache's libraries."""
    from foreword.indexer.worker import follow_files

    follow_files(scope, connection)


class UserCorpus:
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
        self._buffers: dict[Document, Buffer] = {}
        self._index: Index | None = None
        self._nudged_at = 0.0
        self._worker = None
        if scope.roots or may_hold_older_entries():
            host.progress(_INDEXING, 0)
            self._worker = Worker(host, partial(_follow_files, scope), receive, self._hear)
            self._worker.send(known_words.lexicons)

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
        self._host.finish(_INDEXING)

    def open(self, document: Document, path: Path | None) -> None:
        self._buffers[document] = Buffer(document, path, self._extractor, self._host.warn)

    def edit(self, document: Document, change: BlockChange) -> None:
        self._buffers[document].apply(change)

    def close(self, document: Document) -> None:
        if self._buffers.pop(document).path:
            self.look_for_changes(urgently=True)

    def look_for_changes(self, urgently: bool = False) -> None:
        if self._worker and (urgently or time.monotonic() > self._nudged_at + _NUDGE_S):
            self._nudged_at = time.monotonic()
            self._worker.send(urgently)

    def catch_up(self, until: float, sparing: tuple[Document, int] | None) -> bool:
        """Read blocks until a `perf_counter` time, except one. True if no other is left."""
        spared_document, block = sparing or (None, None)
        return all(
            buffer.catch_up(until, block if document is spared_document else None)
            for document, buffer in self._buffers.items()
        )

    def surroundings(self, document: Document, block: int) -> Surroundings:
        buffer = self._buffers[document] = self._buffers.pop(document)  # the latest is kept last
        buffer.forget(block)
        above = below = other_buffers = NO_IDS
        tallies = []
        if self._index:
            others = (other for other in reversed(self._buffers.values()) if other is not buffer)
            sharing = list(filter(self._stands_for_its_file, others))
            self._index.withdraw({str(b.path) for b in (*sharing, buffer)})
            for source in sharing:
                if source.is_writing:
                    room = _OTHER_BUFFERS - len(other_buffers)
                    shared = source.shared(self._index.recurring, room)
                    other_buffers = joined([other_buffers, shared.ids[:room]])
                    tallies.append(shared.counts)
        if is_writing := buffer.is_writing:
            above = buffer.gather(range(block - 1, -1, -1), _ABOVE)
            below = buffer.gather(range(block + 1, document.block_count), _BELOW)
            tallies.append(buffer.counts)
        words = self._extractor.words
        counts = np.zeros(len(words), np.float32)
        for tally in tallies:
            counts[: len(tally)] += tally[: len(counts)]
        return Surroundings(words, above, below, other_buffers, counts, self._index, is_writing)

    def names(self, document: Document) -> list[str]:
        """Each use of a tag or wikilink that a document may know of, and each note's title."""
        names = self._index.names() if self._index else []
        for buffer in self._buffers.values():
            is_heard = buffer.document is document or self._stands_for_its_file(buffer)
            if is_heard and buffer.is_writing:
                names += buffer.names()
        return names

    def _stands_for_its_file(self, buffer: Buffer) -> bool:
        """Only such a buffer informs others: its file would, and is read in the same way."""
        if not (buffer.path and self._index and str(buffer.path) in self._index):
            return False
        syntax = buffer.document.syntax
        is_read_alike = syntax is syntax_of_file(buffer.path.name) and syntax is not MAIL
        return is_read_alike and not buffer.has_encrypted_parts

    def _hear(self, message: Message) -> None:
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
