"""What git ignores, and what it encrypts before storing it."""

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

_ATTRIBUTES = re.compile(r'\s*(?:"(?P<quoted>[^"]*)"|(?P<pattern>\S+))(?P<attributes>.*)')
# A filter can have any name, so it counts as encrypting unless it is known to do something else.
_HARMLESS_FILTER = re.compile(
    r"(?!.*crypt).*(?:lfs|annex|media|fat|strip|indent|tab|space|eol|crlf|format|prettier|keyword"
    r"|date|jupy|ipynb).*",
    re.IGNORECASE,
)


class IgnoreRule(NamedTuple):
    folder: str  # with its final separator; the pattern applies below it
    pattern: ignore.Pattern

    def matches(self, path: str, is_folder: bool) -> bool:
        name = path[len(self.folder) :].replace(os.sep, "/")
        return self.pattern.matches(_as_bytes(name), is_folder)


@dataclass(frozen=True)
class Ignores:
    """The rules in force in one folder, weakest first."""

    rules: tuple[IgnoreRule, ...] = ()
    ignores_case: bool = False
    # From attribute files. Those that set an encrypting filter exclude, and the others negate.
    filter_rules: tuple[IgnoreRule, ...] = ()
    overriding_filter_rules: tuple[IgnoreRule, ...] = ()  # the repository's own, which always win
    encrypting_macros: frozenset[str] = frozenset()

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
        return replace(ignores, rules=tuple(rules))

    def within(self, folder: str) -> "Ignores":
        """These rules and a folder's own. Raises UnreadableError if those cannot be known."""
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
        """The last rule that matches decides. What lies in a hidden folder is never asked about."""
        return _last_match_excludes(self.rules, path, is_folder)

    def encrypt(self, file: str) -> bool:
        """Tell whether git would pass a file through a filter such as git-crypt's."""
        return _last_match_excludes(self.filter_rules + self.overriding_filter_rules, file, False)

    def _with_repository(self, folder: str) -> "Ignores":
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
    compiled = (_compile(pattern, ignores_case) for pattern in patterns)
    return [IgnoreRule(folder.rstrip(os.sep) + os.sep, pattern) for pattern in compiled if pattern]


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
