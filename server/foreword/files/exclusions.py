"""The setting `exclude`: patterns as in .gitignore, and full paths.

A pattern that could be meant in two ways excludes what either would. Case is ignored, as Windows
and macOS ignore it.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from foreword.files.ignores import Ignores, rules_for

_MOST_READINGS = 1000


class Exclusions:
    def __init__(self, root: Path, patterns: Sequence[str] = ()) -> None:
        self._root = root
        readings = [reading for pattern in patterns for reading in _readings(pattern.strip())]
        relative = [form for reading in readings for form in _relative_forms(reading)]
        self._ignores = Ignores(tuple(rules_for(str(root), relative)))
        # The library folds the case of ASCII letters only.
        self._caseless = Ignores(tuple(rules_for(str(root).lower(), map(str.lower, relative))))
        self._full = {form for reading in readings for form in _full_forms(reading, root)}

    def hide(self, path: str, is_folder: bool) -> bool:
        """For a path below the root, in a folder that is not hidden."""
        is_named = self._ignores.hide(path, is_folder) or self._caseless.hide(
            path.lower(), is_folder
        )
        return is_named or self._hide_by_full_path(path)

    def cover(self, file: str) -> bool:
        """For any file, however deep and wherever it lies."""
        if self._root not in (folders := Path(file).parents):
            return self._hide_by_full_path(file)
        inner = (str(folder) for folder in folders if self._root in folder.parents)
        return self.hide(file, False) or any(self.hide(folder, True) for folder in inner)

    def _hide_by_full_path(self, path: str) -> bool:
        path = _comparable(path)
        return any(fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*") for form in self._full)


def _readings(pattern: str) -> list[str]:
    """As written, with backslashes for slashes, and with `{a,b}` as VS Code's globs have it."""
    readings = list(dict.fromkeys([pattern, pattern.replace("\\", "/")]))
    for reading in readings:  # it grows, until no braces are left
        if (choice := re.search(r"\{([^{}]*,[^{}]*)\}", reading)) and len(
            readings
        ) < _MOST_READINGS:
            head, tail = reading[: choice.start()], reading[choice.end() :]
            readings += [head + option + tail for option in choice[1].split(",")]
    return readings


def _relative_forms(pattern: str) -> list[str]:
    negation = "!" if pattern.startswith("!") else ""
    body = re.sub(r"/(?:\.?/)+", "/", pattern.removeprefix("!"))
    if body in (".", "./"):
        body = "/*"
    body = body[1:] if body.startswith("./") else body
    # `[2024] diary` is far more often a name than a class of characters.
    return [negation + body, negation + body.replace("[", r"\[")]


def _full_forms(pattern: str, root: Path) -> list[str]:
    """Full paths, and relative ones that lead somewhere else through a link or `..`."""
    if not pattern or pattern.startswith("!"):
        return []
    path = root / os.path.expanduser(re.sub(r"(/\**)+$", "", pattern))  # noqa: PTH111
    paths = {os.path.realpath(path)}
    if (pattern.startswith("~") or Path(pattern).anchor) and pattern.strip("/*"):
        paths.add(str(path))
    else:
        paths.discard(str(path))
    forms = set(map(_comparable, paths))
    forms |= {form.replace("/**/", "/") for form in forms}  # `**` may stand for no folder
    return [*forms, *(form.replace("[", "[[]") for form in forms)]


def _comparable(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace(os.sep, "/").rstrip("/").lower()
