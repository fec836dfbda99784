"""Telling which files git ignores, and which it encrypts before storing them.

Both are taken as private. Ignore rules come from `.gitignore` and the like. Encryption shows in
`.gitattributes`, as a filter such as `diary/** filter=git-crypt`.
"""

import io
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dulwich import ignore
from dulwich.wildmatch import MalformedPattern

from foreword.errors import UnreadableError
from foreword.files.git_config import settings_of
from foreword.text.encoding import decode

# A line of an attributes file: `*.md filter=lfs` or `"my notes/*" filter=crypt`.
_ATTRIBUTES = re.compile(r'\s*(?:"(?P<quoted>[^"]*)"|(?P<pattern>\S+))(?P<attributes>.*)')
# A filter can have any name, so it counts as encrypting unless it is known to do something else.
_HARMLESS_FILTER = re.compile(
    r"""
    (?!.*crypt) .*
    (?: lfs|annex|media|fat                              # stores large files
      | strip|indent|tab|space|eol|crlf|format|prettier  # tidies
      | keyword|date                                     # expands keywords
      | jupy|ipynb                                       # cleans notebooks
    ) .*
    """,
    re.IGNORECASE | re.VERBOSE,
)


class IgnoreRule(NamedTuple):
    """One pattern from an ignore or attributes file, with the folder that it applies to."""

    folder: str  # with its final separator; the pattern applies below it
    pattern: ignore.Pattern

    def matches(self, path: str, is_folder: bool) -> bool:
        name = path[len(self.folder) :].replace(os.sep, "/")
        return self.pattern.matches(_as_bytes(name), is_folder)


@dataclass(frozen=True)
class Ignores:
    """Git's ignore rules and encryption rules in force in one folder, weakest first."""

    rules: tuple[IgnoreRule, ...] = ()
    ignores_case: bool = False
    # From attribute files. Those that set an encrypting filter exclude, and the others negate.
    filter_rules: tuple[IgnoreRule, ...] = ()
    overriding_filter_rules: tuple[IgnoreRule, ...] = ()  # the repository's own, which always win
    encrypting_macros: frozenset[str] = frozenset()  # defined as in `[attr]secret filter=crypt`

    @classmethod
    def above(cls, root: Path) -> "Ignores":
        """Return the rules that `root` inherits from the folders above it in its repository."""
        tops = [folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")]
        ignores = cls()
        if not tops:
            return ignores
        way_up = [folder for folder in (root, *root.parents) if folder.is_relative_to(tops[0])]
        for folder in reversed(way_up[1:]):
            ignores = ignores.within(str(folder))
        # The writer chose this folder, so the rules that would hide it whole are set aside.
        rules = tuple(rule for rule in ignores.rules if not _hides_any(rule, way_up))
        return replace(ignores, rules=rules)

    def within(self, folder: str) -> "Ignores":
        """Return these rules plus a folder's own. Raise UnreadableError if those are unknown."""
        try:
            is_repository = os.path.lexists(Path(folder, ".git"))
            outer = self._with_repository(folder) if is_repository else self
            rules = rules_for(folder, _patterns_in(Path(folder, ".gitignore")), outer.ignores_case)
            inner = outer._with_attributes(folder, Path(folder, ".gitattributes"))
        except (OSError, ValueError, UnreadableError):
            raise UnreadableError(
                "has git settings or ignore files that cannot be read. Check them with git status."
            ) from None
        return replace(inner, rules=(*outer.rules, *rules))

    def hide(self, path: str, is_folder: bool) -> bool:
        """Tell whether git ignores a path, given that it does not ignore the path's folder."""
        return _last_match_excludes(self.rules, path, is_folder)

    def encrypt(self, file: str) -> bool:
        """Tell whether git would pass a file through a filter such as git-crypt's."""
        return _last_match_excludes(self.filter_rules + self.overriding_filter_rules, file, False)

    def _with_repository(self, folder: str) -> "Ignores":
        """Add the rules from the settings of the repository whose top is `folder`."""
        settings = settings_of(Path(folder, ".git"))
        in_force, *possible = map(_patterns_in, settings.global_ignore_files)
        # A file that may not be in force can add to what is ignored, but takes nothing away.
        patterns = in_force + [p for more in possible for p in more if not p.startswith("!")]
        patterns += _patterns_in(settings.info_folder / "exclude")
        rules = (*self.rules, *rules_for(folder, patterns, settings.ignores_case))
        ignores = replace(self, rules=rules, ignores_case=settings.ignores_case)
        for file in settings.global_attribute_files:
            ignores = ignores._with_attributes(folder, file)
        private = replace(ignores, filter_rules=())._with_attributes(
            folder, settings.info_folder / "attributes"
        )
        return replace(
            private, filter_rules=ignores.filter_rules, overriding_filter_rules=private.filter_rules
        )

    def _with_attributes(self, folder: str, file: Path) -> "Ignores":
        """Add the rules in an attributes file that turn an encrypting filter on or off."""
        macros, patterns = set(self.encrypting_macros), []
        for found in filter(None, map(_ATTRIBUTES.match, _patterns_in(file))):
            pattern = found["quoted"] or found["pattern"] or ""
            encrypts = _sets_encryption(found["attributes"].split(), macros)
            if encrypts and pattern.startswith("[attr]"):
                macros.add(pattern.removeprefix("[attr]"))
            elif encrypts is not None:
                patterns.append(pattern if encrypts else f"!{pattern}")
        rules = (*self.filter_rules, *rules_for(folder, patterns, self.ignores_case))
        return replace(self, filter_rules=rules, encrypting_macros=frozenset(macros))


def _hides_any(rule: IgnoreRule, folders: list[Path]) -> bool:
    return rule.pattern.is_exclude and any(
        path.startswith(rule.folder) and rule.matches(path, True) for path in map(str, folders)
    )


def _last_match_excludes(rules: tuple[IgnoreRule, ...], path: str, is_folder: bool) -> bool:
    for rule in reversed(rules):
        if rule.matches(path, is_folder):
            return rule.pattern.is_exclude
    return False


def _sets_encryption(attributes: list[str], macros: set[str]) -> bool | None:
    """Tell whether attributes choose an encrypting filter. None means that they choose nothing."""
    for attribute in reversed(attributes):
        if attribute in macros:
            return True
        name, _, value = attribute.lstrip("-!").partition("=")
        if name == "filter":
            return bool(value) and not _HARMLESS_FILTER.fullmatch(value)
    return None


def rules_for(folder: str, patterns: Iterable[str], ignores_case: bool = False) -> list[IgnoreRule]:
    """Compile .gitignore patterns that apply below `folder`, leaving out malformed ones."""
    compiled = (_compile(pattern, ignores_case) for pattern in patterns)
    return [IgnoreRule(folder.rstrip(os.sep) + os.sep, pattern) for pattern in compiled if pattern]


@lru_cache(maxsize=10_000)
def _compile(pattern: str, ignores_case: bool) -> ignore.Pattern | None:
    with suppress(MalformedPattern):  # git, too, passes over a malformed pattern
        return ignore.Pattern(_as_bytes(pattern), ignores_case)
    return None


def _as_bytes(name: str) -> bytes:
    """Encode a name in NFC, since macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).encode(errors="surrogateescape")


def _patterns_in(path: Path) -> list[str]:
    if not path.is_file():
        return []
    as_utf_8 = io.BytesIO(decode(path.read_bytes()).encode())
    return [pattern.decode() for pattern in ignore.read_ignore_patterns(as_utf_8)]
