"""All the text that may be learned from: open buffers, and the index of files on disk."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from foreword.background import Connection, Host, Notice, Progress, Worker
from foreword.personal.buffer import Buffer
from foreword.personal.cache_folder import may_hold_older_entries
from foreword.personal.experts import Elsewhere, TranslatedIndex
from foreword.personal.index import Index, Message, Snapshot, receive
from foreword.personal.reading import Reader
from foreword.personal.scope import Scope
from foreword.personal.words import Translation
from foreword.text.document import BlockChange, Document
from foreword.text.syntax import Syntax
from foreword.vocabulary import NO_IDS, Ids, Vocabulary, joined

# Tokens of open documents in which phrases are looked for. Further off, only words count.
_ABOVE, _BELOW, _OTHER_BUFFERS = 20_000, 5_000, 50_000
_SLICE_S = 0.002  # reading done between two messages
_INDEXING = "Indexing"


@dataclass(frozen=True)
class Surroundings:
    """Everything but the block being written. It holds good while only that block changes."""

    above: Ids
    below: Ids
    elsewhere: Elsewhere
    is_prose: bool


def _follow_files(scope: Scope, connection: Connection) -> None:
    """Imported in the worker alone, which spares the server the cache's libraries."""
    from foreword.personal.indexer import follow_files

    follow_files(scope, connection)


class Library:
    def __init__(self, vocabulary: Vocabulary, scope: Scope, host: Host) -> None:
        self._vocabulary = vocabulary
        self._reader = Reader(vocabulary)
        self._translation = Translation(self._reader.words.tokens, vocabulary)
        self._host = host
        self._buffers: dict[Document, Buffer] = {}
        self._files: TranslatedIndex | None = None
        self._focus: tuple[Document, int] | None = None
        self._surroundings: Surroundings | None = None
        self._is_catching_up = False
        self._nudged_at = 0.0
        self._worker = None
        if scope.roots or may_hold_older_entries():
            host.progress(_INDEXING, 0)
            job = partial(_follow_files, scope)
            self._worker = Worker(host, job, receive, self._hear)
            self._worker.send(vocabulary.lexicon)

    def stop(self) -> None:
        self._buffers.clear()
        if self._worker:
            self._worker.stop()
        self._host.finish(_INDEXING)

    def open(self, document: Document, path: Path | None) -> None:
        self._buffers[document] = Buffer(document, path, self._reader)
        self._changed()

    def edit(self, document: Document, change: BlockChange) -> None:
        self._buffers[document].apply(change)
        if (document, change.first) != self._focus or (change.removed, change.added) != (1, 1):
            self._focus = (document, change.first) if change.added == 1 else None
            self._changed()

    def close(self, document: Document) -> None:
        del self._buffers[document]
        self._changed()
        self.look_for_changes(urgently=True)

    def look_for_changes(self, urgently: bool = False) -> None:
        if self._worker and (urgently or time.monotonic() > self._nudged_at + 5):
            self._nudged_at = time.monotonic()
            self._worker.send(urgently)

    def surroundings(self, document: Document, block: int) -> Surroundings:
        self.look_for_changes()
        if self._surroundings is None or self._focus != (document, block):
            self._focus = (document, block)
            self._surroundings = self._survey(self._buffers[document], block)
            self._start_catching_up()
        return self._surroundings

    def _survey(self, buffer: Buffer, block: int) -> Surroundings:
        document = buffer.document
        self._buffers[document] = self._buffers.pop(document)  # the latest is kept last
        buffer.forget(block)
        above = below = open_text = NO_IDS
        tallies = []
        sharing = [b for b in reversed(self._buffers.values()) if self._stands_for_its_file(b)]
        for source in sharing:
            if self._files and source is not buffer and source.is_writing:
                room = _OTHER_BUFFERS - len(open_text)
                ids, counts = source.shared(self._files.index.recurring, room)
                open_text = joined([open_text, ids[:room]])
                tallies.append(counts)
        if is_prose := buffer.is_writing:
            above = buffer.gather(range(block - 1, -1, -1), _ABOVE)
            below = buffer.gather(range(block + 1, document.block_count), _BELOW)
            tallies.append(buffer.counts)
        table = self._translation.table
        counts = np.zeros(len(self._vocabulary), np.float32)
        for tally in tallies:
            counts[table[: len(tally)]] += tally[: len(table)]
        if self._files:
            self._files.index.withdraw({str(b.path) for b in (*sharing, buffer)})
            counts[self._files.to_vocabulary] += self._files.index.counts
        elsewhere = Elsewhere.of(self._files, table.take(open_text), counts, self._vocabulary)
        return Surroundings(table.take(above), table.take(below), elsewhere, is_prose)

    def _stands_for_its_file(self, buffer: Buffer) -> bool:
        """Only such a buffer informs others: its file would, and is read in the same way."""
        path, syntax = buffer.path, buffer.document.syntax
        is_indexed = path and self._files and str(path) in self._files.index
        return bool(path and is_indexed and syntax is Syntax.of_file(path))

    def _changed(self) -> None:
        self._surroundings = None
        self._start_catching_up()

    def _start_catching_up(self) -> None:
        if not self._is_catching_up:
            self._is_catching_up = True
            self._host.post(self._catch_up)

    def _catch_up(self, is_long: bool = False) -> None:
        until = time.perf_counter() + _SLICE_S
        focused, block = self._focus or (None, None)
        for document, buffer in self._buffers.items():
            if not buffer.catch_up(until, block if document is focused else None):
                self._host.post(partial(self._catch_up, True))
                return
        self._is_catching_up = False
        if is_long:
            self._surroundings = None

    def _hear(self, message: Message) -> None:
        if isinstance(message, Notice):
            self._host.warn(message.message)
        elif isinstance(message, Progress):
            self._host.progress(_INDEXING, message.percent)
        else:
            if isinstance(message, Snapshot):
                self._files = TranslatedIndex(Index(message), self._vocabulary)
            else:
                self._files = None
                self._host.warn("Indexing stopped unexpectedly. Restart Foreword to resume it.")
            self._surroundings = None
            self._host.finish(_INDEXING)
