"""The settings that say which files may be learned from, as the indexer receives them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LearningScope:
    """Where to look for the writer's text, and what to leave out."""

    roots: tuple[Path, ...]  # resolved folders, and mail files
    exclude: tuple[str, ...]
    addresses: tuple[str, ...] = ()  # the writer's, if they were stated
