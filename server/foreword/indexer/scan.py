"""Scanning for the files that are to be learned from, within the limits on how much is learned."""

import os
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from foreword.files.exclusions import Exclusions
from foreword.files.mail import is_mail
from foreword.files.walk import Visit, Walk
from foreword.indexer.cache import Fingerprint
from foreword.learning.scope import LearningScope
from foreword.text.syntaxes import syntax_of_file

LARGEST_FILE = 10 * 10**6  # bytes
MOST_TEXT = 64 * 10**6
MOST_MAIL = 2 * 10**9  # with its attachments
MOST_ENTRIES = 200_000  # files and folders looked at
_REMEDY = "Narrow it with `exclude`, or name the folders of your writing in `learnFrom`."


class Scan:
    """The files that were in scope at one moment. Making it walks the folders, but reads no text.

    `files` and `mail` hold the fingerprints of the documents and of the mail files.
    """

    def __init__(self, scope: LearningScope, warn: Callable[[str], None]) -> None:
        self.errors: dict[str, str] = {}  # by path, why a file or folder could not be read
        self._warn = warn
        self._walks = [
            Walk(root, Exclusions(root, scope.exclude), _supported_name, not _is_home(root))
            for root in scope.roots
            if not is_mail(str(root)) or root.is_dir()
        ]
        self._named_mail = [
            str(root)
            for root in scope.roots
            if root.is_file()
            and not Exclusions(root.parent, scope.exclude).excludes_file(str(root))
        ]
        for walk in self._walks:
            if not walk.enters_folders:
                warn(
                    f"{walk.root} holds your home folder, so its subfolders are not read. "
                    "Name the folders of your writing in `learnFrom`."
                )
        files = list(self._found())
        self.mail = sorted(self._mail_within_limit(file for file in files if is_mail(file.path)))
        self.files = sorted(
            self._text_within_limits(file for file in files if not is_mail(file.path))
        )
        self._paths = {fingerprint.path for fingerprint in self.files}

    def excludes(self, path: str) -> bool:
        """Tell whether this scope forbids a file, which another project may have cached."""
        if path in self._paths:
            return False
        file = Path(path)
        for walk in self._walks:
            folders = file.parents if walk.enters_folders else [file.parent]
            if walk.root in folders or walk.exclusions.excludes_file(path):
                return True
        return False

    def _found(self) -> Iterator[Fingerprint]:
        for path in dict.fromkeys([*self._named_mail, *self._paths_walked()]):  # roots may overlap
            try:
                yield Fingerprint.of(path, os.lstat(path))
            except FileNotFoundError:
                continue
            except OSError as error:
                self.errors[path] = f"cannot be read: {error.strerror}."

    def _mail_within_limit(self, files: Iterator[Fingerprint]) -> Iterator[Fingerprint]:
        total = 0
        for fingerprint in files:
            if total + fingerprint.size > MOST_MAIL:
                self._warn(f"Mail beyond {MOST_MAIL // 10**9} GB is not read. Name only Sent.")
            else:
                total += fingerprint.size
                yield fingerprint

    def _text_within_limits(self, files: Iterator[Fingerprint]) -> Iterator[Fingerprint]:
        total = 0
        for fingerprint in files:
            if fingerprint.size > LARGEST_FILE:
                self._warn(f"Files over {LARGEST_FILE // 10**6} MB are not learned from.")
            elif (total := total + fingerprint.size) > MOST_TEXT:
                self._warn(f"Learning stopped at {MOST_TEXT // 10**6} MB of text. {_REMEDY}")
                return
            else:
                yield fingerprint

    def _paths_walked(self) -> Iterator[str]:
        visits: Iterator[Visit] = chain.from_iterable(self._walks)
        for visit in islice(visits, MOST_ENTRIES):
            if visit.error:
                self.errors[visit.path] = visit.error
            elif visit.is_wanted_file:
                yield visit.path
        if next(visits, None):
            self._warn(f"Learning stopped after looking at {MOST_ENTRIES:,} files. {_REMEDY}")


def _supported_name(name: str) -> str | None:
    return name if syntax_of_file(name) else None


def _is_home(folder: Path) -> bool:
    """Tell whether a folder is the home folder or lies above it."""
    return Path.home().resolve().is_relative_to(folder)
