"""The folder in which prepared networks are kept, and the checksums that show them to be whole."""

import json
import os
import zlib
from pathlib import Path

from foreword.errors import ForewordError
from foreword.neural.sizes import SIZES, Size
from foreword.runtime.extras import require

GRAPH, EMBEDDINGS, TOKENIZER, CONFIG = (
    "graph.onnx",
    "embeddings.npy",
    "tokenizer.json",
    "config.json",
)
WEIGHTS = "weights.bin"  # in the first format, the graph holds them
_MANIFEST = "manifest.json"


def home() -> Path:
    """Return our folder in Hugging Face's cache, without importing that library's web client."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("HF_HOME") or Path(caches, "huggingface")).expanduser() / "foreword"


def folders_of(size: Size) -> list[Path]:
    """Return the folders in which a size is installed, the newest format first."""
    return [home() / name for name in size.folders if (home() / name).exists()]


def unfinished_download(size: Size) -> Path:
    """Return the folder in which a download's files wait until all have arrived."""
    return home() / f"download-{size.name}"


def write_manifest(folder: Path) -> None:
    (folder / _MANIFEST).write_text(_manifest(folder))


def checked_folder(size_name: str) -> Path:
    """Return the folder of a size, or for `auto` of the largest one installed.

    Raises ForewordError if the network is missing or damaged, or its libraries are missing.
    """
    installed = [size for size in SIZES.values() if folders_of(size)]
    size = installed[-1] if installed and size_name == "auto" else SIZES.get(size_name)
    model = f"The {size.name} neural model" if size else "The neural model"
    command = f"foreword neural install --size {size.name}" if size else "foreword neural install"
    remedy = f'Run `{command}`, or "Foreword: Install the Neural Model" in VS Code.'
    if not size or size not in installed:
        raise ForewordError(f"{model} is not installed. {remedy}")
    folder = folders_of(size)[0]
    try:
        is_whole = (folder / _MANIFEST).read_bytes() == _manifest(folder).encode()
    except OSError:
        is_whole = False
    if not is_whole:
        raise ForewordError(f"{model} is damaged: {folder}. {remedy}")
    require("neural")
    return folder


def _manifest(folder: Path) -> str:
    checksums = dict.fromkeys((GRAPH, EMBEDDINGS, TOKENIZER, CONFIG), 0)
    if (folder / WEIGHTS).exists():
        checksums[WEIGHTS] = 0
    for name in checksums:
        with (folder / name).open("rb") as file:
            while data := file.read(1 << 20):
                checksums[name] = zlib.crc32(data, checksums[name])
    return json.dumps(checksums)
