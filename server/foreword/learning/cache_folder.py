"""Where the learning cache lies, and which version of the code filled it.

The server asks this too, so nothing here opens the cache's database.
"""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# All the code that decides what a file teaches. The frozen server ships these sources too.
RULE_SOURCES = (
    *("files/**/*.py", "indexer/**/*.py", "learning/**/*.py", "text/**/*.py"),
    *("model/ids.py", "model/vocabulary.py"),
)


@cache
def rules_version(package: Path = _PACKAGE) -> str:
    """Return a digest of the rules' source, so that no change can leave old entries in use."""
    sources = [path for pattern in RULE_SOURCES for path in package.glob(pattern)]
    digest = hashlib.blake2s(digest_size=6)
    for path in sorted(sources, key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def cache_folder() -> Path:
    if os.path.isabs(chosen := os.environ.get("XDG_CACHE_HOME", "")):  # noqa: PTH117
        return Path(chosen, "foreword", "learned")  # platformdirs heeds it on Unix alone
    return platformdirs.user_cache_path("foreword", appauthor=False) / "learned"


def may_hold_older_entries() -> bool:
    """Tell whether there is a cache that this version of the rules has not yet purged."""
    return os.path.lexists(cache_folder()) and not os.path.lexists(_marker())


def mark_as_current() -> None:
    with suppress(OSError):
        for older in cache_folder().glob("rules-*"):
            older.unlink()
        _marker().touch(0o600)


def _marker() -> Path:
    return cache_folder() / f"rules-{rules_version()}"
