"""Where the cache lies, and which rules filled it. Asking this opens no database."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

# Raise this when the same file would teach other tokens. Entries from before are then erased.
RULES_VERSION = 5


def cache_folder() -> Path:
    if os.path.isabs(chosen := os.environ.get("XDG_CACHE_HOME", "")):  # noqa: PTH117
        return Path(chosen, "foreword", "learned")  # platformdirs heeds it on Unix alone
    return platformdirs.user_cache_path("foreword", appauthor=False) / "learned"


def may_hold_older_entries() -> bool:
    return os.path.lexists(cache_folder()) and not os.path.lexists(_marker())


def mark_as_current() -> None:
    with suppress(OSError):
        _marker().touch(0o600)


def _marker() -> Path:
    return cache_folder() / f"rules-{RULES_VERSION}"
