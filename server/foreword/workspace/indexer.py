"""The worker process that reads the writer's files and follows their changes."""

import os
import time

import numpy as np

from foreword.background import Connection, Notice, Progress
from foreword.vocabulary import NO_IDS, Lexicon, Vocabulary
from foreword.workspace.cache import Cache
from foreword.workspace.compounds import compounds_in
from foreword.workspace.dictionary import Dictionary
from foreword.workspace.index import Snapshot, sorted_places
from foreword.workspace.mailboxes import Mailboxes
from foreword.workspace.scope import Scope
from foreword.workspace.shelf import Shelf
from foreword.workspace.survey import Survey

# Files are polled, which works with every client and file system, but only while someone writes.
_SHORTEST_PAUSE_S, _URGENT_PAUSE_S, _WATCH_S = 1.0, 0.05, 60.0
_PAUSE_PER_SCAN = 30
_MOST_NAMED = 5  # files in one message


def follow_files(scope: Scope, connection: Connection) -> None:
    """Index, then scan again for as long as the parent keeps saying that the writer is active."""
    if hasattr(os, "nice"):
        os.nice(10)
    lexicons: list[Lexicon] = connection.recv()
    indexer = _Indexer(Dictionary(list(map(Vocabulary, lexicons))), scope, connection)
    active_at = time.monotonic()
    while True:
        began = time.process_time()
        survey = Survey(scope, indexer.warn)
        pause = max(_SHORTEST_PAUSE_S, _PAUSE_PER_SCAN * (time.process_time() - began))
        indexer.update(survey)
        active_at = _wait_for_next_scan(connection, pause, active_at)


def _wait_for_next_scan(connection: Connection, pause: float, active_at: float) -> float:
    """Returns when the writer was last active. Each message says so, and whether to hurry."""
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
    def __init__(self, dictionary: Dictionary, scope: Scope, connection: Connection) -> None:
        self._connection = connection
        self._cache = Cache(dictionary.checksum())
        self._cache.purge_older_rules()
        self._mailboxes = Mailboxes(scope.addresses)
        self._shelf = Shelf(dictionary, self._cache, self._mailboxes)
        self._has_sent = False
        self._warned: set[str] = set()
        self._named: set[str] = set()

    def update(self, survey: Survey) -> None:
        addresses = self._mailboxes.addresses
        own_mail = self._mailboxes.with_own_messages(survey.mail)
        if addresses != self._mailboxes.addresses:  # what was read of the mail no longer holds
            self._shelf.update(survey.stamps, self._report)
            self._has_sent = False
        has_changed = self._shelf.update(survey.stamps + own_mail, self._report)
        self._name_faults(survey.faults | self._mailboxes.faults | self._shelf.faults)
        if self._mailboxes.is_writer_unknown:
            self.warn("Your mail does not show which address is yours. Name it in `mailAddresses`.")
        if self._has_sent and not has_changed:
            return
        self._cache.purge(survey.rules_out)
        words, ids, spans, recurring, names = self._shelf.text()
        self._connection.send(
            Snapshot(words, spans, recurring, names, compounds_in(ids, words), NO_IDS, NO_IDS)
        )
        self._connection.send_bytes(sorted_places(ids).view(np.uint8))
        self._connection.send_bytes(ids.view(np.uint8))
        self._has_sent = True

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._connection.send(Notice(message))

    def _report(self, percent: int) -> None:
        self._connection.send(Progress(percent))

    def _name_faults(self, faults: dict[str, str]) -> None:
        if not (new := sorted(faults.keys() - self._named)):
            return
        self._named.update(new)
        named = [f"{path} {faults[path]}" for path in new[:_MOST_NAMED]]
        if len(new) > _MOST_NAMED:
            named.append(f"{len(new) - _MOST_NAMED:,} more cannot be read either.")
        self.warn(f"Not learned from: {' '.join(named)}")
