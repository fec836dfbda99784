"""Where the writer lets Foreword learn."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LearningScope:
    roots: tuple[Path, ...]  # resolved folders, and mail files
    exclude: tuple[str, ...]
    addresses: tuple[str, ...] = ()  # the writer's, if they were stated
