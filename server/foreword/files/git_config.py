"""The settings of a git repository that say which of its files are private."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dulwich.config import ConfigFile, StackedConfig, get_xdg_config_home_path

_FALSE = (b"false", b"no", b"off", b"0", b"")


class RepositorySettings(NamedTuple):
    global_ignore_files: list[Path]  # those that could be in force
    global_attribute_files: list[Path]
    info_folder: Path  # which holds the repository's private `exclude` and `attributes`
    ignores_case: bool


def settings_of(marker: Path) -> RepositorySettings:
    """Read the settings of the repository whose `.git` this is.

    The condition of each `includeIf` is taken as met, since to judge one wrongly would let an
    ignored file be read.
    """
    git_folder = marker
    if marker.is_file():  # a submodule or a linked worktree
        git_folder = marker.parent / marker.read_text("utf-8").removeprefix("gitdir:").strip()
    if (pointer := git_folder / "commondir").is_file():
        git_folder /= pointer.read_text("utf-8").strip()
    paths = [git_folder / "config", *(file.path for file in StackedConfig.default_backends())]
    paths = [path for path in paths if path and Path(path).is_file()]

    def values(name: bytes, with_conditions_met: bool) -> Iterator[bytes]:
        """Yield a setting's values in the section `core`, the strongest first."""
        matchers = {"": lambda _: with_conditions_met}
        for path in filter(None, paths):
            config = ConfigFile.from_path(path, condition_matchers=matchers)
            with suppress(KeyError):
                yield from reversed(list(config.get_multivar(b"core", name)))

    def files(name: bytes, default: str) -> list[Path]:
        certain = [value.decode() for value in values(name, with_conditions_met=False)]
        possible = [value.decode() for value in values(name, with_conditions_met=True)]
        names = certain[:1] or [get_xdg_config_home_path("git", default)]
        names += [value for value in possible if value not in certain]
        return [marker.parent / os.path.expanduser(name) for name in names]  # noqa: PTH111

    return RepositorySettings(
        files(b"excludesFile", "ignore"),
        files(b"attributesFile", "attributes"),
        git_folder / "info",
        next(values(b"ignoreCase", with_conditions_met=True), b"").lower() not in _FALSE,
    )
