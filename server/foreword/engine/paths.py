"""Resolving the paths in the settings. A relative one starts at the first workspace folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from foreword.files.mail import is_mail
from foreword.learning.scope import LearningScope
from foreword.model.model_file import BUNDLED_MODEL
from foreword.settings import Settings

# Unlike the methods of `Path`, the functions of `os.path` used here never raise for a bad path.
# ruff: noqa: PTH111, PTH112, PTH113


def model_paths(settings: Settings, folders: Sequence[Path]) -> list[Path]:
    paths = (_resolve(name, folders) if name else BUNDLED_MODEL for name in settings.models)
    return list(dict.fromkeys(paths))


def learning_scope(
    settings: Settings, folders: Sequence[Path], warn: Callable[[str], None]
) -> LearningScope:
    """Return where to learn from: the workspace's folders, and what `learnFrom` names."""
    roots = [folder for folder in folders if os.path.isdir(folder)]
    for name in filter(None, settings.learn_from):
        if can_be_learned_from(path := _resolve(name, folders)):
            roots.append(path)
        else:
            warn(f"{name} in learnFrom is not a folder or a mail file. Correct it or remove it.")
    resolved = tuple(dict.fromkeys(root.resolve() for root in roots))
    return LearningScope(resolved, settings.exclude, settings.mail_addresses)


def can_be_learned_from(path: Path) -> bool:
    return os.path.isdir(path) or (os.path.isfile(path) and is_mail(str(path)))


def _resolve(name: str, folders: Sequence[Path]) -> Path:
    return Path(*folders[:1], os.path.expanduser(name))
