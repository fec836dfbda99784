"""The worker process that reads the writer's files and follows their changes."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foreword.background import Connection
from foreword.personal.cache import Cache, Entry, Stamp
from foreword.personal.index import LONGEST_TEXT, Snapshot, sorted_places
from foreword.personal.scope import MOST_ENTRIES, Scope, TooManyEntriesError, is_home, is_prose
from foreword.text.document import split_lines
from foreword.text.encoding import encoding_of, is_binary
from foreword.text.syntax import MARKDOWN_SUFFIXES, Syntax
from foreword.text.tokens import tokenise_to_numbers
from foreword.vocabulary import Ids, Lexicon, Vocabulary

LARGEST_FILE = 10 * 10**6  # bytes
MOST_TEXT = 64 * 10**6
# Files are polled, which works with every client and file system, but only while someone writes.
_SHORTEST_PAUSE_S, _WATCH_S = 1.0, 60.0
_PAUSE_PER_SCAN = 30
_BATCH = 100  # files to a cache transaction
_REMEDY = "Narrow it with `exclude`, or name the folders of your writing in `learnFrom`."


def follow_files(scope: Scope, connection: Connection) -> None:
    """Index, then scan again for as long as the parent keeps saying that the writer is active."""
    if hasattr(os, "nice"):
        os.nice(10)
    lexicon: Lexicon = connection.recv()
    indexer = _Indexer(Vocabulary(lexicon), scope, connection)
    active_at = time.monotonic()
    while True:
        began = time.process_time()
        stamps = indexer.scan()
        pause = max(_SHORTEST_PAUSE_S, _PAUSE_PER_SCAN * (time.process_time() - began))
        indexer.update(stamps)
        due = time.monotonic() + pause
        while connection.poll(
            max(due - time.monotonic(), 0) if due < active_at + _WATCH_S else None
        ):
            is_urgent = connection.recv()
            active_at = time.monotonic()
            if is_urgent:
                due = min(due, active_at + 0.05)
            due = min(due, active_at + _WATCH_S / 2)


class _Indexer:
    def __init__(self, vocabulary: Vocabulary, scope: Scope, connection: Connection) -> None:
        self._vocabulary = vocabulary
        self._scope = scope
        self._connection = connection
        self._cache = Cache(vocabulary.lexicon.checksum())
        self._texts: dict[Stamp, Ids] | None = None
        self._warned: set[str] = set()

    def scan(self) -> list[Stamp]:
        stamps = {}
        total = 0
        for root in filter(is_home, self._scope.roots):
            self._warn(
                f"{root} holds your home folder, so its subfolders are not read. "
                "Name the folders of your writing in `learnFrom`."
            )
        try:
            for entry in self._scope.files():
                try:
                    stamp = Stamp.of(entry.path, os.lstat(entry.path))
                except OSError:
                    continue
                if stamp.size > LARGEST_FILE:
                    self._warn(f"Files over {LARGEST_FILE // 10**6} MB are not learned from.")
                elif stamp.path not in stamps:
                    if (total := total + stamp.size) > MOST_TEXT:
                        self._warn(
                            f"Learning stopped at {MOST_TEXT // 10**6} MB of text. {_REMEDY}"
                        )
                        break
                    stamps[stamp.path] = stamp
        except TooManyEntriesError:
            self._warn(f"Learning stopped after looking at {MOST_ENTRIES:,} files. {_REMEDY}")
        return sorted(stamps.values())

    def update(self, stamps: list[Stamp]) -> None:
        if self._texts is not None and list(self._texts) == stamps:
            return
        known = self._texts or {}
        fresh = self._read([stamp for stamp in stamps if stamp not in known])
        # Pages that are never filled cost nothing, and one block is given back whole when freed.
        text = np.empty(LONGEST_TEXT, np.int32)
        spans, end = [], 0
        for stamp in stamps:
            ids = (known[stamp] if stamp in known else next(fresh))[: LONGEST_TEXT - end]
            text[end : end + len(ids)] = ids
            spans.append((end, end := end + len(ids)))
        text = text[:end]
        self._texts = {stamp: text[a:b] for stamp, (a, b) in zip(stamps, spans, strict=True)}
        known.clear()

        wanted = {stamp.path for stamp in stamps}
        folders = tuple(f"{root}{os.sep}" for root in self._scope.roots if not is_home(root))
        self._cache.purge(lambda path: path not in wanted and path.startswith(folders))
        own_words = self._vocabulary.tokens[self._vocabulary.model_size :]
        places = {stamp.path: span for stamp, span in zip(stamps, spans, strict=True)}
        self._connection.send(Snapshot(own_words, places, text[:0], text[:0]))
        self._connection.send_bytes(sorted_places(text).view(np.uint8))
        self._connection.send_bytes(text.view(np.uint8))

    def _read(self, stamps: list[Stamp]) -> Iterator[Ids]:
        for start in range(0, len(stamps), _BATCH):
            if len(stamps) > _BATCH:
                self._connection.send(100 * start // len(stamps))
            batch = stamps[start : start + _BATCH]
            entries = {stamp: self._cache.get(stamp) for stamp in batch}
            fresh = {stamp: self._entry_for(stamp) for stamp in batch if entries[stamp] is None}
            self._cache.put(fresh)
            found = [entries[stamp] or fresh[stamp] for stamp in batch]
            # Growing the vocabulary has a fixed cost, which the batch shares.
            self._vocabulary.ids_of(
                [word for entry in found for word in entry.own_words], grow=True
            )
            for own_words, ids in found:
                ids = ids.astype(np.int32)
                own = np.flatnonzero(ids < 0)
                ids[own] = self._vocabulary.ids_of(own_words)[~ids[own]]
                yield ids

    def _entry_for(self, stamp: Stamp) -> Entry:
        vocabulary = self._vocabulary
        ids = vocabulary.encode_numbered(
            *tokenise_to_numbers(_prose_in(Path(stamp.path))), grow=True
        )
        is_own = ids >= vocabulary.model_size
        own, places = np.unique(ids[is_own], return_inverse=True)
        ids[is_own] = ~places
        return Entry([vocabulary.tokens[word] for word in own.tolist()], ids)

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._connection.send(message)


def _prose_in(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError:
        return ""
    encoding = encoding_of(data)
    text = data.decode(encoding) if encoding else ""
    if is_binary(text) or not is_prose(path.name, text[:4000]):
        return ""
    syntax = Syntax.MARKDOWN if path.suffix.lower() in MARKDOWN_SUFFIXES else Syntax.PLAIN
    return syntax.prose(split_lines(text), at_top=True)
