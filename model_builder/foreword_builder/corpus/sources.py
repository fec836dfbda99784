"""Finding a source's files. In a folder, they are those that the server would learn from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from foreword.errors import ForewordError
from foreword.files.exclusions import Exclusions
from foreword.files.walk import Walk
from foreword.text.syntax import Syntax
from foreword.text.syntaxes import PLAIN, syntax_of_file
from foreword_builder.execution.task_runner import SCRATCH_PREFIX
from foreword_builder.recipe import Source

Warn = Callable[[str], None]

_COMPRESSION = {".gz": 3, ".bz2": 4, ".xz": 5}  # about how many times smaller prose gets
_MOST_NAMED = 20  # files that a warning lists, for each skip reason


def files_of(source: Source, warn: Warn) -> list[Path]:
    """Return a source's files in sorted order, and warn of those that are skipped."""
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
        if visit.error:
            warn(f"Skipped: {path} {visit.error}")
        elif visit.is_wanted_file:
            files.append(path)
        elif visit.skip_reason and not path.name.startswith(SCRATCH_PREFIX):
            skipped[visit.skip_reason].append(f"{path}/" if visit.is_folder else str(path))
    for skip_reason, names in sorted(skipped.items()):
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        warn(f"Skipped ({skip_reason}): {', '.join(sorted(names)[:_MOST_NAMED])}{more}")
    return sorted(files)


def apply_weights(sources: Sequence[Source], weights: Sequence[str]) -> tuple[Source, ...]:
    """Return the sources with each `--weight CORPUS=NUMBER` applied.

    If CORPUS lies inside a source's folder, it is split off as a source of its own.
    """
    for assignment in weights:
        name, _, number = assignment.rpartition("=")
        if name and not any(_has_name(source, name) for source in sources):
            sources = [part for source in sources for part in _split_off(source, name)]
        named = [source for source in sources if name and _has_name(source, name)]
        if not (named and number.replace(".", "", 1).isdecimal()):
            raise ForewordError(
                f"Cannot use --weight {assignment}. Write CORPUS=NUMBER, "
                "where CORPUS is a file or folder that you named, or lies in one."
            )
        sources = [replace(s, weight=float(number)) if s in named else s for s in sources]
    return tuple(sources)


def number_duplicate_names(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Number the sources that share a name, as in `notes (1)` and `notes (2)`.

    Their paths would also tell them apart, but must not go into a model that may be shared.
    """
    uses = Counter(source.name for source in sources)
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        seen[source.name] += 1
        number = f" ({seen[source.name]})" if uses[source.name] > 1 else ""
        named.append(replace(source, name=source.name + number))
    return tuple(named)


def text_bytes(path: Path) -> int:
    """Estimate the bytes of text in a file, once it is decompressed."""
    return path.stat().st_size * _COMPRESSION.get(path.suffix.lower(), 1)


def syntax_of(path: Path) -> Syntax:
    """Return a file's syntax, judged by its name. An unknown kind is plain text."""
    return syntax_of_file(_uncompressed(path).name) or PLAIN


def _has_name(source: Source, name: str) -> bool:
    return name == source.name or Path(name).resolve() == source.path.resolve()


def _split_off(source: Source, name: str) -> list[Source]:
    """Split a source into the rest and the file or folder `name`, if that lies inside it."""
    root = source.path.resolve()
    candidates = (Path(name).resolve(), root / name)
    if inner := next((path for path in candidates if root in path.parents and path.exists()), None):
        path = source.path / inner.relative_to(root)
        label = name if inner == root / name and not Path(name).is_absolute() else inner.name
        files = files_of(source, lambda _: None)
        part = tuple(file for file in files if file.is_relative_to(path))
        rest = tuple(file for file in files if not file.is_relative_to(path))
        parts = [replace(source, files=rest), replace(source, path=path, name=label, files=part)]
        return [each for each in parts if each.files] or [source]
    return [source]


def _uncompressed(path: Path) -> Path:
    """Return the path without any suffix for compression, such as `.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSION else path


def _supported_name(name: str) -> str | None:
    """Return the name without its compression suffix, or None if it is not a kind of text."""
    plain = _uncompressed(Path(name))
    return plain.name if syntax_of_file(plain.name) or not plain.suffix else None
