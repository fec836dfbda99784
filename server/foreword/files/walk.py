"""Walking a folder to find the files to learn from, with a reason for each one skipped."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from foreword.errors import UnreadableError
from foreword.files.exclusions import Exclusions
from foreword.files.ignores import Ignores
from foreword.files.kinds import is_folder_of_secrets, lies_among_secrets, skip_reason_for_name
from foreword.files.mail import is_mail, is_maildir

_DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "venv", "vendor"}
    | {"third_party", "__pycache__", "Pods"}
)
# Windows's attributes OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS; macOS's flag SF_DATALESS.
_WINDOWS_PLACEHOLDER, _MACOS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000, 0x40000000


def is_in_the_cloud(status: os.stat_result) -> bool:
    """Tell whether a file is only a placeholder, so that reading it would download it."""
    on_windows = getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
    return bool(on_windows or getattr(status, "st_flags", 0) & _MACOS_PLACEHOLDER)


class Visit(NamedTuple):
    """A file or folder that a walk came to, and why it was skipped, if it was."""

    path: str
    is_folder: bool
    skip_reason: str | None = None  # such as "hidden" or "ignored by git"
    error: str | None = None  # why a folder could not be read, worded to follow its name

    @property
    def is_wanted_file(self) -> bool:
        return not (self.is_folder or self.skip_reason)


@dataclass(frozen=True)
class Walk:
    """An iterable with a `Visit` for each file and folder under `root`.

    A skipped folder is reported, but not entered. A folder that turns out to be unreadable gets a
    further visit, with the error.
    """

    root: Path  # resolved
    exclusions: Exclusions
    # Gives the name to judge a file by (`a.txt` for `a.txt.gz`), or None if it is unsupported.
    supported_name: Callable[[str], str | None]
    enters_folders: bool = True
    follows_links_to_files: bool = False

    def __iter__(self) -> Iterator[Visit]:
        """Walk the tree depth first, gathering git's rules on the way down."""
        if lies_among_secrets(self.root):
            yield Visit(str(self.root), True, "named as holding secrets")
            return
        # The folders still to enter, each with the git rules of the folder above.
        folders: list[tuple[str, Ignores | None]] = [(str(self.root), None)]
        while folders:
            folder, outer = folders.pop()
            try:
                with os.scandir(folder) as entries:
                    ignores = (outer or Ignores.above(self.root)).within(folder)
                    for entry in entries:
                        visit = self._visit(entry, ignores)
                        if visit.is_folder and not visit.skip_reason:
                            folders.append((entry.path, ignores))
                        yield visit
            except OSError as error:
                yield Visit(folder, True, error=f"cannot be read: {error.strerror}.")
            except UnreadableError as error:
                yield Visit(folder, True, error=str(error))

    def _visit(self, entry: os.DirEntry[str], ignores: Ignores) -> Visit:
        is_folder = entry.is_dir(follow_symlinks=False)
        skip_reason: str | None
        if entry.name.startswith(".") and not is_maildir(entry.path):  # such as `.Sent`
            skip_reason = "hidden"
        elif is_folder:
            skip_reason = self._skip_reason_for_folder(entry)
        else:
            skip_reason = self._skip_reason_for_file(entry)
        if not skip_reason and self.exclusions.hide(entry.path, is_folder):
            skip_reason = "excluded"
        if not skip_reason and ignores.hide(entry.path, is_folder):
            skip_reason = "ignored by git"
        if not skip_reason and not is_folder and ignores.encrypt(entry.path):
            skip_reason = "encrypted by git"
        return Visit(entry.path, is_folder, skip_reason)

    def _skip_reason_for_folder(self, entry: os.DirEntry[str]) -> str | None:
        if not self.enters_folders:
            return "too deep"
        # Unlike `Path.exists`, this does not raise in a folder that may not be entered.
        if entry.name in _DEPENDENCY_FOLDERS or os.path.lexists(Path(entry, "pyvenv.cfg")):
            return "dependencies or a virtual environment"
        return "named as holding secrets" if is_folder_of_secrets(entry.name) else None

    def _skip_reason_for_file(self, entry: os.DirEntry[str]) -> str | None:
        is_linked = self.follows_links_to_files and os.path.isfile(entry)  # noqa: PTH113
        if not (is_linked or entry.is_file(follow_symlinks=False)):
            return "a link or a special file"
        if sys.platform != "linux" and is_in_the_cloud(entry.stat()):
            return "not downloaded from the cloud"
        if is_mail(entry.path):
            return None
        name = self.supported_name(entry.name)
        return skip_reason_for_name(name) if name else "not a kind of text that is read"
