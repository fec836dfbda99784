"""Where the writer lets Foreword learn."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Scope:
    roots: tuple[Path, ...]  # resolved
    exclude: tuple[str, ...]
