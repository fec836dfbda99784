"""Which files are the writer's prose, and may be learned from."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pathspec import GitIgnoreSpec

from foreword.text.encoding import encoding_of
from foreword.text.syntax import MARKDOWN_SUFFIXES

MOST_ENTRIES = 200_000  # files and folders looked at

_PROSE_SUFFIXES = MARKDOWN_SUFFIXES | {".txt", ".text"}
_DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "venv", "vendor"}
    | {"third_party", "__pycache__", "Pods"}
)
_OTHER_NAMES = re.compile(
    r"(?:.*[-_.])?(?:requirements|constraints)(?:[-_.].*)?\.txt|(?:cmakelists|robots)\.txt"
    r"|(?:.*[-_. ])?(?:passwords?|passwd|secrets|credentials|recovery[-_ ]codes)(?:\.te?xt)?"
    r"|.*\.(?:log(?:\.\w+)?|pem|key|pub|crt|asc|env|lock|csv|tsv|ini|cfg|conf)"
    r"|\.env.*|\.\w*rc|\.pgpass|id_(?:rsa|dsa|ecdsa|ed25519).*",
    re.IGNORECASE,
)
_KEY_BLOCK = re.compile(r"^-----BEGIN [A-Z ]*(?:KEY|CERTIFICATE)|^PuTTY-User-Key", re.MULTILINE)
_MACHINE_LINE = re.compile(
    r".{0,30}\b\d\d:\d\d:\d\d|\W?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|TRACE)\b"
    r"|[\w.\[\] -]{1,50}[=><~]=?\S+$"
)

# A folder, and the patterns that apply below it.
Rules = list[tuple[str, GitIgnoreSpec]]


class TooManyEntriesError(Exception):
    pass


def is_prose(name: str, opening: str) -> bool:
    """Whether a file is writing, to judge by its name and its first few thousand characters."""
    if _OTHER_NAMES.fullmatch(name):
        return False
    if Path(name).suffix.lower() in MARKDOWN_SUFFIXES:
        return True  # whatever else it holds is in code blocks
    lines = [line for line in opening.splitlines() if line.strip()]
    machine_lines = sum(1 for line in lines if _MACHINE_LINE.match(line))
    return not _KEY_BLOCK.search(opening) and machine_lines <= len(lines) / 2


@dataclass(frozen=True)
class Scope:
    roots: tuple[Path, ...]  # resolved
    exclude: tuple[str, ...]

    def files(self) -> Iterator[os.DirEntry[str]]:
        """Links are never followed: what they lead to is either outside or found anyway."""
        allowance = MOST_ENTRIES
        for root in self.roots:
            folders = [(str(root), self._rules_above(root))]
            while folders:
                folder, rules = folders.pop()
                rules = rules + _gitignore_in(folder)
                with suppress(OSError), os.scandir(folder) as entries:
                    for entry in entries:
                        if (allowance := allowance - 1) < 0:
                            raise TooManyEntriesError
                        if entry.is_dir(follow_symlinks=False):
                            if not is_home(root) and self._admits(entry.path, rules, True):
                                folders.append((entry.path, rules))
                        elif entry.is_file(follow_symlinks=False) and self._admits(
                            entry.path, rules, False
                        ):
                            yield entry

    def includes(self, path: Path) -> bool:
        """Whether `files` would find a file at this resolved path."""
        return any(self._reaches(root, path) for root in self.roots if root in path.parents)

    def _reaches(self, root: Path, path: Path) -> bool:
        if is_home(root) and path.parent != root:
            return False
        rules, step = self._rules_above(root), root
        for name in path.relative_to(root).parts:
            rules += _gitignore_in(str(step))
            step /= name
            if not self._admits(str(step), rules, step != path):
                return False
        return True

    def _admits(self, path: str, rules: Rules, is_folder: bool) -> bool:
        name = path.rpartition(os.sep)[2]
        if name.startswith("."):
            return False
        if is_folder:
            if name in _DEPENDENCY_FOLDERS or Path(path, "pyvenv.cfg").exists():
                return False
        elif name[name.rfind(".") :].lower() not in _PROSE_SUFFIXES or _OTHER_NAMES.fullmatch(name):
            return False
        excluded, *gitignores = (
            spec.check_file(path[len(base) :] + "/" * is_folder).include if spec else None
            for base, spec in rules
        )
        # The innermost .gitignore with an opinion decides, but none can overrule `exclude`.
        ignored = next((verdict for verdict in reversed(gitignores) if verdict is not None), False)
        return not (excluded or ignored or self._is_excluded_by_full_path(path))

    def _is_excluded_by_full_path(self, path: str) -> bool:
        patterns = (os.path.expanduser(p).rstrip("/*") for p in self.exclude if p[:1] in "/~")  # noqa: PTH111
        return any(fnmatch(path, p) or fnmatch(path, f"{p}/*") for p in patterns if p)

    def _rules_above(self, root: Path) -> Rules:
        """`exclude`, then what the repository around a root says of the files in it."""
        inherited: Rules = []
        for folder in (root, *root.parents):
            if folder != root:
                inherited[:0] = _gitignore_in(str(folder))
            if os.path.lexists(folder / ".git"):
                break
        else:
            inherited = []
        # The writer chose this folder, even if the repository ignores it whole.
        inherited = [(b, s) for b, s in inherited if not s.match_file(f"{str(root)[len(b) :]}/")]
        return [(_with_separator(str(root)), _spec(self.exclude)), *inherited]


def is_home(folder: Path) -> bool:
    """The home folder or one above it. Only the files that lie directly in it are read."""
    return Path.home().resolve().is_relative_to(folder)


def _gitignore_in(folder: str) -> Rules:
    path = Path(folder, ".gitignore")
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return []
    if not data:
        return []
    text = data.decode(encoding_of(data) or "latin-1").removeprefix("\ufeff")
    return [(_with_separator(folder), _spec(text.splitlines()))]


def _spec(patterns: Sequence[str]) -> GitIgnoreSpec:
    valid = []
    for pattern in patterns:
        with suppress(ValueError, re.error):  # git, too, passes over a malformed pattern
            GitIgnoreSpec.from_lines([pattern])
            valid.append(pattern)
    return GitIgnoreSpec.from_lines(valid)


def _with_separator(folder: str) -> str:
    return folder.rstrip(os.sep) + os.sep
