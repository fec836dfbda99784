"""Which files make up a source. In a folder, they are those that the server would learn from."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from foreword.errors import ForewordError
from foreword.files.exclusions import Exclusions
from foreword.files.walk import Walk
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN, syntax_of_file
from foreword_builder.recipe import Source

Warn = Callable[[str], None]

SCRATCH_PREFIX = ".foreword-"
_COMPRESSED = frozenset({".gz", ".bz2", ".xz"})
_MOST_NAMED = 20  # files, for each reason to skip them


def files_of(source: Source, warn: Warn) -> list[Path]:
    if source.files:
        return list(source.files)
    if not source.path.exists():
        raise ForewordError(f"The corpus {source.path} does not exist. Check the path.")
    if not source.path.is_dir():
        return [source.path]
    root = source.path.resolve()
    files = []
    skipped = defaultdict(list)
    for visit in Walk(root, Exclusions(root), _supported_name, follows_links_to_files=True):
        path = source.path / Path(visit.path).relative_to(root)
        if visit.fault:
            warn(f"Skipped: {path} {visit.fault}")
        elif visit.is_wanted_file:
            files.append(path)
        elif visit.objection and not path.name.startswith(SCRATCH_PREFIX):
            skipped[visit.objection].append(f"{path}/" if visit.is_folder else str(path))
    for objection, names in sorted(skipped.items()):
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        warn(f"Skipped ({objection}): {', '.join(sorted(names)[:_MOST_NAMED])}{more}")
    return sorted(files)


def syntax_of(path: Path) -> Syntax:
    """A file that the user named is text, whatever it is called."""
    return syntax_of_file(_uncompressed(path).name) or PLAIN


def _uncompressed(path: Path) -> Path:
    """The name that a file had before it was compressed."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def _supported_name(name: str) -> str | None:
    plain = _uncompressed(Path(name))
    return plain.name if syntax_of_file(plain.name) or not plain.suffix else None
