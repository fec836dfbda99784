"""A build's recipe: everything that decides what a model holds, from TOML or the command line."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from foreword.errors import ForewordError, UnreadableError
from foreword.text.encoding import decode

SMOOTHINGS = ("kneser-ney", "katz", "stupid-backoff")
LARGEST_VOCABULARY = 500_000

# A number and an optional unit, as in `40MB`, `1.5 g` or `500`.
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?([KMG]?)B?", re.IGNORECASE)
_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9}
_TEXT_KEYS = (
    "path",
    "blocklist",
    "dictionary",
    "american",
    "british",
    "credit",
    "licence",
    "smoothing",
)
# The type, minimum and maximum of each numeric option.
_RANGES: dict[str, tuple[type, float, float]] = {
    "order": (int, 2, 5),
    "vocabulary": (int, 1, LARGEST_VOCABULARY),
    "coverage": (float, 0.01, 1),
    "extra_discount": (float, 0, 0.9),
    "repeats": (float, 0, 1),
    "min_count": (int, 1, 255),
    "max_size": (int, 0, 10**12),
    "sample": (float, 0.000001, 1),
    "holdout": (float, 0, 0.9),
    "seed": (int, 0, 2**63),
}


@dataclass(frozen=True)
class Source:
    """A file or folder of the corpus, with its weight in the counts and its attribution."""

    path: Path
    name: str
    weight: float = 1.0
    credit: str = ""
    licence: str = ""
    files: tuple[Path, ...] = ()  # if given, these are read, and `path` is not searched

    def __post_init__(self) -> None:
        _check_number(f"The weight of {self.name}", self.weight, float, 0.001, 1000)


@dataclass(frozen=True)
class Recipe:
    """The sources and options of a build, validated on creation. See docs/building.md."""

    sources: tuple[Source, ...]
    order: int = 4
    smoothing: str = "kneser-ney"
    extra_discount: float = 0.0
    repeats: float = 0.0
    vocabulary: int | None = None
    coverage: float | None = None
    min_count: int = 1
    max_size: int = 40_000_000  # bytes; 0 for no limit
    sample: float = 1.0
    holdout: float = 0.0
    seed: int = 0
    wrapped: bool = False
    blocklist: Path | None = None
    dictionary: tuple[Path, ...] = ()
    american: Path | None = None
    british: Path | None = None
    licence: str = ""

    def __post_init__(self) -> None:
        for name, limits in _RANGES.items():
            if (value := getattr(self, name)) is not None:
                _check_number(name.replace("_", "-"), value, *limits)
        if self.smoothing not in SMOOTHINGS:
            raise ForewordError(f"smoothing must be one of {', '.join(SMOOTHINGS)}.")
        if not isinstance(self.wrapped, bool):
            raise ForewordError("wrapped must be true or false.")
        if bool(self.american) != bool(self.british):
            raise ForewordError("american and british go together. Give both word lists.")

    @property
    def word_lists(self) -> tuple[Path, ...]:
        """Return every file of correctly spelled words that the recipe names."""
        return (*self.dictionary, *filter(None, [self.american, self.british]))


def _check_number(name: str, value: object, kind: type, low: float, high: float) -> None:
    if not isinstance(value, int | float) or type(value) not in (int, kind):
        expected = "whole number" if kind is int else "number"
        raise ForewordError(f"{name} must be a {expected}, not {value!r}.")
    if not low <= value <= high:
        raise ForewordError(f"{name} must be from {low:g} to {high:g}, not {value!r}.")


def parse_size(size: object) -> int:
    """Return the bytes in a size such as `40MB`. Units are powers of 1,000."""
    if not (match := _SIZE.fullmatch(str(size))):
        raise ForewordError(f"{size!r} is not a size. Write it like 500KB, 40MB or 2GB.")
    return round(float(match[1]) * _UNITS[match[2].upper()])


def read_recipe(path: Path, corpus_folder: Path) -> Recipe:
    """Read a recipe from a TOML file, whose paths are relative to `corpus_folder`."""
    try:
        return _recipe(tomllib.loads(decode(path.read_bytes())), corpus_folder)
    except OSError as error:
        problem = f"{error.strerror}. Check the path."
    except UnreadableError as error:
        problem = f"it {error}"
    except tomllib.TOMLDecodeError as error:
        problem = f"it is not valid TOML. {error}."
    except ForewordError as error:
        problem = str(error)
    raise ForewordError(f"Cannot use the recipe {path}: {problem}")


def _recipe(table: dict[str, Any], corpus_folder: Path) -> Recipe:
    entries = table.pop("source", [])
    if not isinstance(entries, list):
        raise ForewordError("write each source as a [[source]] table, with a path in it.")
    sources = tuple(_source(entry, corpus_folder) for entry in entries)
    options = {key.replace("-", "_"): value for key, value in table.items()}
    _check_keys(options, Recipe, without=("sources",))
    if "max_size" in options:
        options["max_size"] = parse_size(options["max_size"])
    for key in options.keys() & {"blocklist", "american", "british"}:
        options[key] = corpus_folder / options[key]
    if "dictionary" in options:
        options["dictionary"] = (corpus_folder / options["dictionary"],)
    return Recipe(sources or (source_at(corpus_folder),), **options)


def source_at(path: Path, weight: float = 1.0) -> Source:
    # Only the last part goes into the model, which may be shared with others.
    return Source(path, path.resolve().name, weight)


def _source(entry: Any, corpus_folder: Path) -> Source:
    if not isinstance(entry, dict) or "path" not in entry:
        raise ForewordError("each [[source]] needs a path.")
    _check_keys(entry, Source, without=("name", "files"))
    return Source(**{**entry, "name": entry["path"], "path": corpus_folder / entry["path"]})


def _check_keys(table: Mapping[str, Any], shape: type, without: tuple[str, ...]) -> None:
    """Reject a key that the dataclass `shape` lacks, or whose value should be text but is not."""
    known = [field.name for field in fields(shape) if field.name not in without]
    for key in table:
        if key not in known:
            choices = ", ".join(known).replace("_", "-")
            raise ForewordError(f"{key!r} is not a key. The keys are {choices}.")
        if key in _TEXT_KEYS and not (isinstance(table[key], str) and "\0" not in table[key]):
            raise ForewordError(f"{key} must be text in quotes.")
