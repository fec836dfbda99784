"""All the text that may be learned from: open buffers, and the index of files on disk."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from foreword.background import Connection, Host, Worker
from foreword.personal.buffer import NO_IDS, Buffer, joined
from foreword.personal.experts import Elsewhere
from foreword.personal.index import Index, Message, Snapshot, receive
from foreword.personal.scope import Scope
from foreword.text.document import BlockChange, Document
from foreword.vocabulary import Ids, Vocabulary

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
        self._scope = scope
        self._host = host
        self._buffers: dict[Document, Buffer] = {}
        self._shared: set[Document] = set()  # those that inform other documents too
        self._index: Index | None = None
        self._focus: tuple[Document, int] | None = None
        self._surroundings: Surroundings | None = None
        self._is_catching_up = False
        self._nudged_at = 0.0
        self._worker = None
        if scope.roots:
            host.progress(_INDEXING, 0)
            job = partial(_follow_files, scope)
            self._worker = Worker(host, job, receive, self._hear, vocabulary.lexicon)

    def stop(self) -> None:
        self._buffers.clear()
        if self._worker:
            self._worker.stop()
        self._host.finish(_INDEXING)

    def open(self, document: Document, path: Path | None) -> None:
        self._buffers[document] = Buffer(document, path, self._vocabulary)
        if path and self._scope.includes(path):
            self._shared.add(document)
        self._changed()

    def edit(self, document: Document, change: BlockChange) -> None:
        self._buffers[document].apply(change)
        if (document, change.first) != self._focus or (change.removed, change.added) != (1, 1):
            self._focus = (document, change.first) if change.added == 1 else None
            self._changed()

    def close(self, document: Document) -> None:
        del self._buffers[document]
        self._shared.discard(document)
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
        sources = [b for d, b in self._buffers.items() if d in self._shared and b is not buffer]
        sources = [source for source in reversed(sources) if source.is_prose]
        open_text = NO_IDS
        for source in sources:
            blocks = range(source.document.block_count)
            open_text = joined([open_text, source.gather(blocks, _OTHER_BUFFERS - len(open_text))])
        above = below = NO_IDS
        if is_prose := buffer.is_prose:
            above = buffer.gather(range(block - 1, -1, -1), _ABOVE)
            below = buffer.gather(range(block + 1, document.block_count), _BELOW)
            sources.append(buffer)
        tallies = [source.counts for source in sources]
        if self._index:
            self._index.withdraw({str(b.path) for b in self._buffers.values()})
            tallies.append(self._index.counts)
        counts = np.zeros(len(self._vocabulary), np.float32)
        for tally in tallies:
            counts[: len(tally)] += tally[: len(counts)]
        elsewhere = Elsewhere.of(self._index, open_text, counts, self._vocabulary)
        return Surroundings(above, below, elsewhere, is_prose)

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

    def _hear(self, message: Message | None) -> None:
        if isinstance(message, str):
            self._host.warn(message)
        elif isinstance(message, int):
            self._host.progress(_INDEXING, message)
        else:
            if isinstance(message, Snapshot):
                self._index = Index(message, self._vocabulary)
                self._shared = {
                    d for d, b in self._buffers.items() if b.path and self._scope.includes(b.path)
                }
            else:
                self._index = None
                self._host.warn("Indexing stopped unexpectedly. Restart Foreword to resume it.")
            self._surroundings = None
            self._host.finish(_INDEXING)
