"""The indexer's main loop: scan the writer's files, read the changed ones, and send a new index."""

import os
import time

from foreword.indexer.cache import Cache
from foreword.indexer.file_store import FileStore
from foreword.indexer.mailboxes import Mailboxes
from foreword.indexer.scan import Scan
from foreword.learning.compounds import compounds_in
from foreword.learning.index import Snapshot, send, sorted_positions
from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.model.vocabulary import Lexicon, Vocabulary
from foreword.runtime.background import Connection, Progress, WorkerWarning

# Files are polled, which works with every client and file system, but only while someone writes.
_SHORTEST_PAUSE_S, _URGENT_PAUSE_S, _WATCH_S = 1.0, 0.05, 60.0
_PAUSE_PER_SCAN = 30  # times the processor time that the scan took
_MOST_NAMED = 5  # files in one message


def follow_files(scope: LearningScope, connection: Connection) -> None:
    """Index the files, and scan again for as long as the server says that the writer is active."""
    if hasattr(os, "nice"):
        os.nice(10)
    lexicons: list[Lexicon] = connection.recv()
    indexer = _Indexer(KnownWords(list(map(Vocabulary, lexicons))), scope, connection)
    active_at = time.monotonic()
    while True:
        began = time.process_time()
        scan = Scan(scope, indexer.warn)
        pause = max(_SHORTEST_PAUSE_S, _PAUSE_PER_SCAN * (time.process_time() - began))
        indexer.update(scan)
        active_at = _wait_for_next_scan(connection, pause, active_at)


def _wait_for_next_scan(connection: Connection, pause: float, active_at: float) -> float:
    """Sleep until a scan is due, and return the time at which the writer was last active.

    Each message from the server is a sign of activity, and is True if the scan is urgent.
    """
    due = time.monotonic() + pause
    while True:
        is_watching = due < active_at + _WATCH_S
        timeout = max(due - time.monotonic(), 0) if is_watching else None
        if not connection.poll(timeout):
            return active_at
        is_urgent = connection.recv()
        active_at = time.monotonic()
        due = min(due, active_at + (_URGENT_PAUSE_S if is_urgent else _WATCH_S / 2))


class _Indexer:
    """Keeps the files' tokens between scans, and tells the server what has changed."""

    def __init__(
        self, known_words: KnownWords, scope: LearningScope, connection: Connection
    ) -> None:
        self._connection = connection
        self._cache = Cache(known_words.checksum())
        self._cache.purge_older_rules()
        self._mailboxes = Mailboxes(scope.addresses)
        self._file_store = FileStore(known_words, self._cache, self._mailboxes)
        self._has_sent = False
        self._warned: set[str] = set()
        self._named: set[str] = set()

    def update(self, scan: Scan) -> None:
        """Read what a scan has found to be new, and send a snapshot if anything has changed."""
        addresses = self._mailboxes.addresses
        own_mail = self._mailboxes.with_own_messages(scan.mail)
        if addresses != self._mailboxes.addresses:  # what was read of the mail no longer holds
            self._file_store.update(scan.files, self._report)
            self._has_sent = False
        has_changed = self._file_store.update(scan.files + own_mail, self._report)
        self._report_errors(scan.errors | self._mailboxes.errors | self._file_store.errors)
        if self._mailboxes.is_writer_unknown:
            self.warn("Your mail does not show which address is yours. Name it in `mailAddresses`.")
        if self._has_sent and not has_changed:
            return
        self._cache.purge(scan.excludes)
        words, ids, spans, recurring, links = self._file_store.joined()
        compounds, order = compounds_in(ids, words), sorted_positions(ids)
        send(self._connection, Snapshot(words, spans, recurring, links, compounds, ids, order))
        self._has_sent = True

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._connection.send(WorkerWarning(message))

    def _report(self, percent: int) -> None:
        self._connection.send(Progress(percent))

    def _report_errors(self, errors: dict[str, str]) -> None:
        if not (new := sorted(errors.keys() - self._named)):
            return
        self._named.update(new)
        named = [f"{path} {errors[path]}" for path in new[:_MOST_NAMED]]
        if len(new) > _MOST_NAMED:
            named.append(f"{len(new) - _MOST_NAMED:,} more cannot be read either.")
        self.warn(f"Not learned from: {' '.join(named)}")
