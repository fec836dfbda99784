"""What git ignores. The only module that knows dulwich, which reads git's patterns and config."""

import io
import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dulwich import ignore
from dulwich.config import ConfigFile, StackedConfig
from dulwich.wildmatch import MalformedPattern

from foreword.errors import UnreadableError
from foreword.text.encoding import decode


class Rule(NamedTuple):
    folder: str  # with its final separator; the pattern applies below it
    pattern: ignore.Pattern

    def matches(self, path: str, is_folder: bool) -> bool:
        name = path[len(self.folder) :].replace(os.sep, "/")
        return self.pattern.matches(_as_bytes(name), is_folder)


@dataclass(frozen=True)
class Ignores:
    """The rules in force in one folder, weakest first."""

    rules: tuple[Rule, ...] = ()
    ignores_case: bool = False

    @classmethod
    def above(cls, root: Path) -> "Ignores":
        """What the repository around a folder says of the files in it."""
        tops = [folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")]
        ignores = cls()
        if not tops:
            return ignores
        way_down = [folder for folder in (root, *root.parents) if folder.is_relative_to(tops[0])]
        for folder in reversed(way_down[1:]):
            ignores = ignores.within(str(folder))
        # The writer chose this folder, so the rules that would hide it whole are set aside.
        rules = [
            rule
            for rule in ignores.rules
            if not rule.pattern.is_exclude
            or not any(
                str(folder).startswith(rule.folder) and rule.matches(str(folder), True)
                for folder in way_down
            )
        ]
        return cls(tuple(rules), ignores.ignores_case)

    def within(self, folder: str) -> "Ignores":
        """These rules and a folder's own. Raises UnreadableError if those cannot be known."""
        sources = [Path(folder, ".gitignore")]
        ignores_case = self.ignores_case
        try:
            if os.path.lexists(marker := Path(folder, ".git")):
                repository_sources, ignores_case = _repository_settings(marker)
                sources[:0] = repository_sources
            lines = [line for source in sources for line in _patterns_in(source)]
        except (OSError, ValueError, UnreadableError):
            raise UnreadableError(
                "has git settings or ignore files that cannot be read. Check them with git status."
            ) from None
        return Ignores((*self.rules, *rules_for(folder, lines, ignores_case)), ignores_case)

    def hide(self, path: str, is_folder: bool) -> bool:
        """The last rule that matches decides. What lies in a hidden folder is never asked about."""
        for rule in reversed(self.rules):
            if rule.matches(path, is_folder):
                return rule.pattern.is_exclude
        return False


def rules_for(folder: str, patterns: Iterable[str], ignores_case: bool = False) -> list[Rule]:
    compiled = (_compile(pattern, ignores_case) for pattern in patterns)
    return [Rule(folder.rstrip(os.sep) + os.sep, pattern) for pattern in compiled if pattern]


@lru_cache(maxsize=10_000)
def _compile(pattern: str, ignores_case: bool) -> ignore.Pattern | None:
    with suppress(MalformedPattern):  # git, too, passes over a malformed pattern
        return ignore.Pattern(_as_bytes(pattern), ignores_case)
    return None


def _as_bytes(name: str) -> bytes:
    """macOS may store an accent apart from its letter, and keyboards type them as one."""
    return unicodedata.normalize("NFC", name).encode(errors="surrogateescape")


def _patterns_in(path: Path) -> list[str]:
    if not path.is_file():
        return []
    as_utf_8 = io.BytesIO(decode(path.read_bytes()).encode())
    return [pattern.decode() for pattern in ignore.read_ignore_patterns(as_utf_8)]


def _repository_settings(marker: Path) -> tuple[list[Path], bool]:
    """The user's global ignore file and the repository's private one; and `core.ignoreCase`."""
    git_folder = marker
    if marker.is_file():  # a submodule or a linked worktree
        git_folder = marker.parent / marker.read_text("utf-8").removeprefix("gitdir:").strip()
    common = git_folder
    if (pointer := git_folder / "commondir").is_file():
        common = git_folder / pointer.read_text("utf-8").strip()

    def is_this_repository(pattern: str) -> bool:
        pattern = os.path.expanduser(pattern)  # noqa: PTH111
        anchored = pattern if Path(pattern).is_absolute() else f"**/{pattern}"
        rules = rules_for(git_folder.anchor, [anchored + "**" * anchored.endswith("/")])
        return any(rule.matches(os.path.realpath(git_folder), True) for rule in rules)

    conditions = dict.fromkeys(("gitdir:", "gitdir/i:"), is_this_repository)
    paths = [common / "config", *(file.path for file in StackedConfig.default_backends())]
    config = StackedConfig(
        [
            ConfigFile.from_path(path, condition_matchers=conditions)
            for path in paths
            if path and Path(path).is_file()
        ]
    )
    global_file = marker.parent / Path(ignore.default_user_ignore_filter_path(config)).expanduser()
    ignores_case = bool(config.get_boolean(b"core", b"ignorecase", False))
    return [global_file, common / "info" / "exclude"], ignores_case
