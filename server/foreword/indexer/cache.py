"""The tokens of each file that was read, kept on disk so that the next start need not read it.

Nothing depends on the cache: whatever goes wrong with it costs only time. So where an entry must go
and cannot be erased, as on a full disk, the whole cache is deleted.
"""

import os
import shutil
import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

import diskcache
import numpy as np

from foreword.learning.cache_folder import cache_folder, mark_as_current, rules_version
from foreword.model.ids import TableIds

SIZE_LIMIT = 256 * 10**6  # bytes

_RULES = f"{rules_version()}.".encode()  # a key is this, a vocabulary's checksum and a fingerprint
_HEADER = struct.Struct("<II")  # CRC-32 of the rest, and the length of the word list


class Fingerprint(NamedTuple):
    """Identifies one version of one file, by its path, size and times."""

    path: str
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> "Fingerprint":
        return cls(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    @property
    def key(self) -> bytes:
        return os.fsencode(f"{self.size}:{self.modified}:{self.changed}:{self.path}")


class CacheEntry(NamedTuple):
    """A file's tokens, as indexes into `words`."""

    words: list[str]
    ids: TableIds
    links: list[str]  # its tags and wikilinks


class _NoPickleDisk(diskcache.Disk):  # type: ignore[misc]
    """Stores only bytes. By default diskcache would unpickle any row (CVE-2025-69872)."""

    def get(self, key: Any, raw: bool) -> bytes:
        if not raw or not isinstance(key, bytes):
            raise sqlite3.DatabaseError("not our key")
        return key

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, bytes):
            raise sqlite3.DatabaseError("not our value")
        return value

    def remove(self, file_path: str) -> None:
        """Remove nothing: values never lie in files of their own, whatever a row says."""


class _Store(diskcache.Cache):  # type: ignore[misc]
    """Closes a database that it finds corrupt, since Windows deletes no open file."""

    def __init__(self, folder: str, **options: Any) -> None:
        try:
            super().__init__(folder, **options)
        except sqlite3.Error:
            self.close()
            raise


class Cache:
    """Maps a file's fingerprint to its tokens, in a database that all projects share."""

    def __init__(self, vocabulary_checksum: int = 0) -> None:
        """Open the cache. Entries made with another vocabulary are not found, but can be purged."""
        self._key_prefix = _RULES + f"{vocabulary_checksum}:".encode()
        self._store: Any = None
        self._open()
        if self._store is None:  # a corrupt cache has just been deleted
            self._open()

    def get(self, fingerprint: Fingerprint) -> CacheEntry | None:
        with self._surviving_errors():
            if self._store is not None and (
                value := self._store.get(self._key_prefix + fingerprint.key)
            ):
                return _decode(value)
        return None

    def put(self, entries: Mapping[Fingerprint, CacheEntry]) -> None:
        with self._surviving_errors():
            if self._store is not None and entries:
                with self._store.transact():
                    for fingerprint, entry in entries.items():
                        self._store.set(self._key_prefix + fingerprint.key, _encode(entry))

    def paths(self) -> list[str]:
        return sorted({_path_in(key) for key in self._keys()})

    def purge(self, is_unwanted: Callable[[str], bool]) -> None:
        """Erase what came from files that have since changed or vanished, or are unwanted."""
        self._erase(lambda key: not _is_current(key) or is_unwanted(_path_in(key)))

    def purge_older_rules(self) -> None:
        """Erase the entries that other versions made, since they may hold what is now a secret."""
        self._erase(lambda key: not key.startswith(_RULES))
        if all(key.startswith(_RULES) for key in self._keys()):
            mark_as_current()

    def clear(self) -> None:
        """Delete the cache. Its rows are erased first, since an editor may keep its files open."""
        self.purge(lambda _: True)
        self._discard()

    def _erase(self, is_stale: Callable[[bytes], bool]) -> None:
        is_erased = False
        with self._surviving_errors():
            if self._store is not None:
                self._delete_rows(list(filter(is_stale, self._store)))
                is_erased = True
        if not is_erased:
            self._discard()
            self._open()

    def _delete_rows(self, keys: list[bytes]) -> None:
        if keys:
            with self._store.transact():
                for key in keys:
                    self._store.delete(key)
        # Deleted rows linger in the write-ahead log until it is emptied.
        with closing(sqlite3.connect(cache_folder() / "cache.db", timeout=2)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _keys(self) -> list[bytes]:
        with self._surviving_errors():
            return [] if self._store is None else list(self._store)
        return []

    def _open(self) -> None:
        with self._surviving_errors():
            folder = cache_folder()
            folder.mkdir(0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            # SQLite gives its other files the mode of this one.
            if not (database := folder / "cache.db").exists():
                database.touch(0o600)
            self._store = _Store(
                str(folder),
                timeout=2,
                disk=_NoPickleDisk,
                disk_min_file_size=2**30,  # larger values would not be transactional
                size_limit=SIZE_LIMIT,
                sqlite_secure_delete=1,
                sqlite_mmap_size=0,
                sqlite_cache_size=256,
            )

    def _discard(self) -> None:
        if self._store is not None:
            with suppress(sqlite3.Error):
                self._store.close()
        self._store = None
        shutil.rmtree(cache_folder(), ignore_errors=True)

    @contextmanager
    def _surviving_errors(self) -> Iterator[None]:
        """Swallow the database's errors, and start a new cache if it is corrupt."""
        try:
            yield
        except (OSError, sqlite3.OperationalError, diskcache.Timeout):
            pass  # full, read-only or busy
        except (sqlite3.Error, ValueError, TypeError):
            was_open = self._store is not None
            self._discard()
            if was_open:
                self._open()


def _path_in(key: bytes) -> str:
    return os.fsdecode(key).split(":", 4)[-1]


def _is_current(key: bytes) -> bool:
    path = _path_in(key)
    try:
        return Fingerprint.of(path, os.lstat(path)).key == key.partition(b":")[2]
    except (OSError, ValueError):
        return False


def _encode(entry: CacheEntry) -> bytes:
    words = "\n".join([" ".join(entry.words), *entry.links]).encode()
    body = words + entry.ids.astype("<i4").tobytes()
    return _HEADER.pack(zlib.crc32(body), len(words)) + body


def _decode(value: bytes) -> CacheEntry | None:
    checksum, length = _HEADER.unpack_from(value.ljust(_HEADER.size, b"\xff"))
    body = value[_HEADER.size :]
    if zlib.crc32(body) != checksum:
        return None
    words, *links = body[:length].decode().split("\n")
    return CacheEntry(words.split(), np.frombuffer(body[length:], "<i4"), links)
