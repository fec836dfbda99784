"""Applying the setting `exclude`, which holds patterns as in .gitignore, and full paths.

A pattern that has several interpretations excludes what any of them would. Case is ignored, as
Windows and macOS ignore it.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from foreword.files.ignores import Ignores, rules_for

_MOST_INTERPRETATIONS = 1000
_BRACE_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")  # `{md,txt}`, with no braces inside
_REDUNDANT_SLASHES = re.compile(r"/(?:\.?/)+")  # `//`, `/./`
_TRAILING_WILDCARDS = re.compile(r"(/\**)+$")  # `/`, `/*` or `/**` at the end


class Exclusions:
    """The user's `exclude` patterns, as they apply to the folder `root`."""

    def __init__(self, root: Path, patterns: Sequence[str] = ()) -> None:
        self._root = root
        globs = [glob for pattern in patterns for glob in _interpretations(pattern.strip())]
        relative = [form for glob in globs for form in _relative_forms(glob)]
        self._ignores = Ignores(tuple(rules_for(str(root), relative)))
        # Dulwich, which matches the patterns, folds the case of ASCII letters only.
        self._caseless = Ignores(tuple(rules_for(str(root).lower(), map(str.lower, relative))))
        self._full = {form for glob in globs for form in _full_forms(glob, root)}

    def hide(self, path: str, is_folder: bool) -> bool:
        """Tell whether a path below the root is excluded, given that its folder is not."""
        return (
            self._ignores.hide(path, is_folder)
            or self._caseless.hide(path.lower(), is_folder)
            or self._hide_by_full_path(path)
        )

    def excludes_file(self, file: str) -> bool:
        """Tell whether a file anywhere is excluded, itself or through a folder above it."""
        if self._root not in (folders := Path(file).parents):
            return self._hide_by_full_path(file)
        inner = (str(folder) for folder in folders if self._root in folder.parents)
        return self.hide(file, False) or any(self.hide(folder, True) for folder in inner)

    def _hide_by_full_path(self, path: str) -> bool:
        path = _comparable(path)
        return any(fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*") for form in self._full)


def _interpretations(pattern: str) -> list[str]:
    """Return a pattern as written, with backslashes as slashes, and with `{a,b}` expanded."""
    globs = list(dict.fromkeys([pattern, pattern.replace("\\", "/")]))
    for glob in globs:  # the list grows, until no braces are left
        choice = _BRACE_CHOICE.search(glob)
        if choice and len(globs) < _MOST_INTERPRETATIONS:
            head, tail = glob[: choice.start()], glob[choice.end() :]
            globs += [head + option + tail for option in choice[1].split(",")]
    return globs


def _relative_forms(pattern: str) -> list[str]:
    """Return the .gitignore patterns, relative to the root, that a pattern may mean."""
    negation = "!" if pattern.startswith("!") else ""
    body = _REDUNDANT_SLASHES.sub("/", pattern.removeprefix("!"))
    if body in (".", "./"):
        body = "/*"
    body = body[1:] if body.startswith("./") else body
    # `[2024] diary` is far more often a name than a class of characters.
    return [negation + body, negation + body.replace("[", r"\[")]


def _full_forms(pattern: str, root: Path) -> list[str]:
    """Return the `fnmatch` patterns for full paths that a pattern may mean.

    A relative pattern has some only if it leads elsewhere, through a symbolic link or `..`.
    """
    if not pattern or pattern.startswith("!"):
        return []
    path = root / os.path.expanduser(_TRAILING_WILDCARDS.sub("", pattern))  # noqa: PTH111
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
