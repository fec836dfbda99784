"""The model file: a checked header and named sections. See docs/model-format.md."""

import json
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from foreword.errors import ForewordError
from foreword.model.packing import Bytes
from foreword.model.vocabulary import Lexicon, Variant

BUNDLED_MODEL = Path(__file__).parent.parent / "data" / "english.fwm"
FORMAT_VERSION = 1

MAGIC = b"FOREWORD"
# Magic, format version, CRC-32 of all that follows, file length, offset of the JSON directory.
_HEADER = struct.Struct("<8sIIQQ")
_CHECKED_FROM = 16
_ALIGNMENT = 8
_READ_SIZE = 1 << 20
_REMEDY = "Build it again with `foreword-model build`, or choose another model."


@dataclass(frozen=True)
class ModelFile:
    """An opened model: its facts from the JSON directory, and its sections as bytes."""

    path: Path
    facts: dict[str, Any]
    sections: dict[str, Bytes]

    def lexicon(self) -> Lexicon:
        return Lexicon(
            tokens=self.sections["tokens"].tobytes().decode().split("\n"),
            frequencies=self.sections["frequencies"].view("<f4"),
            is_affix=self.sections["fragments"].view(np.bool_),
            abbreviations=frozenset(self.facts["abbreviations"]),
            blocklist=tuple(self.facts["blocklist"]),
            variants=tuple(Variant(*pair) for pair in self.facts.get("variants", ())),
        )


def file_version(path: Path) -> tuple[int, int] | None:
    """Return a value that changes when a file is written, replaced or removed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def open_model(path: Path) -> ModelFile:
    """Read and check a model, or raise ForewordError.

    It is read whole, because a mapped file would kill the process when another is copied over it.
    """
    try:
        with path.open("rb") as file:
            length, checksum, directory_offset = _read_header(file, path)
            file.seek(0)
            data = np.fromfile(file, np.uint8, length)
    except OSError as error:
        raise ForewordError(
            f"Cannot open the model ({error.strerror}): {path}. "
            "Check the path, or build a model with `foreword-model build`."
        ) from None
    if zlib.crc32(data[_CHECKED_FROM:].data) != checksum:
        raise ForewordError(f"The model is corrupt: {path}. {_REMEDY}")
    data.flags.writeable = False
    directory = json.loads(data[directory_offset:].tobytes())
    sections = {name: data[start:stop] for name, (start, stop) in directory["sections"].items()}
    return ModelFile(path, directory["facts"], sections)


def _read_header(file: BinaryIO, path: Path) -> tuple[int, int, int]:
    """Check the header, and return the length, the checksum and the directory's offset."""
    header = file.read(_HEADER.size)
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise ForewordError(f"This is not a Foreword model: {path}. {_REMEDY}")
    _, version, checksum, length, directory = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
    if version > FORMAT_VERSION:
        raise ForewordError(
            f"The model has format {version}, newer than this Foreword reads ({FORMAT_VERSION}): "
            f"{path}. Upgrade Foreword, or build the model again."
        )
    if os.fstat(file.fileno()).st_size < max(length, _HEADER.size):
        raise ForewordError(f"The model is truncated: {path}. {_REMEDY}")
    return length, checksum, directory


def _checksum(file: BinaryIO, length: int, directory_offset: int) -> int:
    file.seek(_HEADER.size)
    checksum = zlib.crc32(struct.pack("<QQ", length, directory_offset))
    while data := file.read(_READ_SIZE):
        checksum = zlib.crc32(data, checksum)
    return checksum


def write_model(path: Path, facts: Mapping[str, Any], sections: Mapping[str, Path]) -> None:
    """Write a model from its facts and from files that each hold one section."""
    with replacing(path) as file:
        file.write(bytes(_HEADER.size))
        spans = {}
        for name, source in sections.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            start = file.tell()
            with source.open("rb") as section:
                while data := section.read(_READ_SIZE):
                    file.write(data)
            spans[name] = (start, file.tell())
        directory_offset = file.tell()
        file.write(json.dumps({"facts": facts, "sections": spans}, sort_keys=True).encode())
        length = file.tell()
        checksum = _checksum(file, length, directory_offset)
        file.seek(0)
        file.write(_HEADER.pack(MAGIC, FORMAT_VERSION, checksum, length, directory_offset))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that replaces `path` only once it has been written whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ForewordError(
            f"Cannot write {path}: {error.strerror}. Make room there, or choose another folder."
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()
