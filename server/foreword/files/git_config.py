"""Reading the settings of a git repository that say which of its files are private."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dulwich.config import ConfigFile, StackedConfig, get_xdg_config_home_path

_FALSE = (b"false", b"no", b"off", b"0", b"")


class RepositorySettings(NamedTuple):
    """Where a repository's ignore rules and attributes lie, apart from those in its work tree."""

    global_ignore_files: list[Path]  # those that could be in force
    global_attribute_files: list[Path]
    info_folder: Path  # which holds the repository's private `exclude` and `attributes`
    ignores_case: bool


def settings_of(dot_git: Path) -> RepositorySettings:
    """Read the settings of the repository whose `.git` file or folder is `dot_git`.

    The condition of each `includeIf` is taken as met, since to judge one wrongly would let an
    ignored file be read.
    """
    git_folder = dot_git
    if dot_git.is_file():  # a submodule or a linked worktree
        git_folder = dot_git.parent / dot_git.read_text("utf-8").removeprefix("gitdir:").strip()
    if (pointer := git_folder / "commondir").is_file():
        git_folder /= pointer.read_text("utf-8").strip()
    paths = [git_folder / "config", *(file.path for file in StackedConfig.default_backends())]
    existing = [Path(path) for path in paths if path and Path(path).is_file()]
    none_met, all_met = _configs(existing, is_met=False), _configs(existing, is_met=True)

    def files(name: bytes, default: str) -> list[Path]:
        """Return the file that a setting names, then any that a conditional include names."""
        certain = [value.decode() for value in _values(none_met, name)]
        possible = [value.decode() for value in _values(all_met, name)]
        names = certain[:1] or [get_xdg_config_home_path("git", default)]
        names += [value for value in possible if value not in certain]
        return [dot_git.parent / os.path.expanduser(name) for name in names]  # noqa: PTH111

    return RepositorySettings(
        files(b"excludesFile", "ignore"),
        files(b"attributesFile", "attributes"),
        git_folder / "info",
        next(_values(all_met, b"ignoreCase"), b"").lower() not in _FALSE,
    )


def _configs(paths: list[Path], is_met: bool) -> list[ConfigFile]:
    """Read config files as if every `includeIf` condition were met, or as if none were."""
    return [ConfigFile.from_path(path, condition_matchers={"": lambda _: is_met}) for path in paths]


def _values(configs: list[ConfigFile], name: bytes) -> Iterator[bytes]:
    """Yield a setting's values in the section `core`, the strongest first."""
    for config in configs:
        with suppress(KeyError):
            yield from reversed(list(config.get_multivar(b"core", name)))
