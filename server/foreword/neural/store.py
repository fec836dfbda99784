"""Where the prepared network lives, and whether it is whole."""

import json
import os
import zlib
from pathlib import Path

from foreword.errors import ForewordError
from foreword.extras import require

GRAPH, EMBEDDINGS, TOKENIZER, CONFIG = (
    "graph.onnx",
    "embeddings.npy",
    "tokenizer.json",
    "config.json",
)
_MANIFEST = "manifest.json"
_REMEDY = 'Run `foreword neural install`, or "Foreword: Install the Neural Model" in VS Code.'


def network_folder() -> Path:
    """As huggingface_hub finds its home. The server does not import that, as it is a web client."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = Path(os.environ.get("HF_HOME") or Path(caches, "huggingface")).expanduser()
    return home / "foreword" / "smollm2-135m-v1"


def seal(folder: Path) -> None:
    (folder / _MANIFEST).write_text(_manifest(folder))


def check_installation() -> None:
    """Raises ForewordError unless the network is whole, and its libraries are there."""
    folder = network_folder()
    if not folder.exists():
        raise ForewordError(f"The neural model is not installed. {_REMEDY}")
    try:
        is_whole = (folder / _MANIFEST).read_bytes() == _manifest(folder).encode()
    except OSError:
        is_whole = False
    if not is_whole:
        raise ForewordError(f"The neural model in {folder} is damaged. {_REMEDY}")
    require("neural")


def _manifest(folder: Path) -> str:
    checksums = dict.fromkeys((GRAPH, EMBEDDINGS, TOKENIZER, CONFIG), 0)
    for name in checksums:
        with (folder / name).open("rb") as file:
            while data := file.read(1 << 20):
                checksums[name] = zlib.crc32(data, checksums[name])
    return json.dumps(checksums)
