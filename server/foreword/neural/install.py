"""`foreword neural install`: the only code in Foreword that uses the network."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from tqdm import tqdm

from foreword.errors import ForewordError
from foreword.neural import store
from foreword.neural.graph import Weights, build_graph

REPOSITORY = "HuggingFaceTB/SmolLM2-135M"

Report = Callable[[str, int], None]

_WEIGHTS = "model.safetensors"
_FILES = (store.CONFIG, store.TOKENIZER, _WEIGHTS)
_DOWNLOAD_PERCENT = 80
_ABANDONED_AFTER_S = 600


def install(source: Path | None, report: Report) -> Path:
    destination = store.network_folder()
    source = source or _download(report)
    if missing := [name for name in _FILES if not (source / name).is_file()]:
        raise ForewordError(f"{source} lacks {missing[0]}. Name a folder that holds {REPOSITORY}.")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        for leftover in destination.parent.glob("partial-*"):
            if leftover.stat().st_mtime < time.time() - _ABANDONED_AFTER_S:
                shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=destination.parent) as scratch:
            prepared = Path(scratch, "new")
            prepared.mkdir()
            _prepare(source, prepared, report)
            if destination.exists():
                destination.rename(Path(scratch, "old"))
            prepared.rename(destination)
    except OSError as error:
        raise ForewordError(
            f"Cannot write to {destination.parent}: {error.strerror or error}. "
            "Make room there, or set HF_HOME to another folder."
        ) from None
    except (safetensors.SafetensorError, ValueError, KeyError) as error:
        raise ForewordError(
            f"{source} does not hold a whole copy of {REPOSITORY} ({error}). "
            "Delete it and download it again."
        ) from None
    report("Done", 100)
    return destination


def _download(report: Report) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0))

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 10**7:
                report("Downloading", int(_DOWNLOAD_PERCENT * self.n / self.total))

    report("Downloading", 0)
    try:
        files = [hf_hub_download(REPOSITORY, name, tqdm_class=Progress) for name in _FILES]
    except Exception as error:  # the hub's own errors, and those of whichever HTTP client it uses
        raise ForewordError(
            f"Cannot download {REPOSITORY} ({type(error).__name__}). Check your connection and "
            "free space, or name a folder that holds the model."
        ) from None
    return Path(files[0]).parent


def _prepare(source: Path, folder: Path, report: Report) -> None:
    config = json.loads((source / store.CONFIG).read_bytes())
    if config["model_type"] != "llama" or not config["tie_word_embeddings"]:
        raise ValueError("another kind of model")
    json.loads((source / store.TOKENIZER).read_bytes())
    tensors = dict(safetensors.deserialize((source / _WEIGHTS).read_bytes()))

    def tensor(name: str) -> Weights:
        stored = tensors[name]
        if stored["dtype"] == "BF16":  # the upper half of a float32; NumPy has no such type
            values = (np.frombuffer(stored["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        else:
            values = np.frombuffer(stored["data"], {"F32": "<f4", "F16": "<f2"}[stored["dtype"]])
        return values.astype(np.float32, copy=False).reshape(stored["shape"])

    def report_share(share: float) -> None:
        report("Preparing", int(_DOWNLOAD_PERCENT + share * (99 - _DOWNLOAD_PERCENT)))

    graph = build_graph(config, tensor, report_share)
    (folder / store.GRAPH).write_bytes(graph.SerializeToString())
    np.save(folder / store.EMBEDDINGS, tensor("model.embed_tokens.weight").astype(np.float16))
    for name in (store.CONFIG, store.TOKENIZER):
        shutil.copyfile(source / name, folder / name)
    store.seal(folder)
