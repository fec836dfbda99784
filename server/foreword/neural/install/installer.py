"""Installing and removing a network. An installation takes effect only once it is whole."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import ml_dtypes  # noqa: F401  (it teaches NumPy bfloat16, in which the weights come)
import numpy as np
import safetensors
from filelock import FileLock, Timeout

from foreword.errors import ForewordError
from foreword.neural import store
from foreword.neural.install.download import FILES, TENSORS, already_downloaded, download
from foreword.neural.install.graph import build_graph
from foreword.neural.install.quantise import Weights
from foreword.neural.sizes import SIZES, Size

Report = Callable[[str, int], None]

_DOWNLOAD_PERCENT = 80


def size_in(source: Path) -> Size:
    """Tell which size of network a folder of weights holds, or raise ForewordError."""
    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise ForewordError(f"{source} lacks {missing[0]}. Name a folder that holds SmolLM2.")
    with _reporting_bad_files(source):
        config = json.loads((source / store.CONFIG).read_bytes())
        for size in SIZES.values():
            if (config["model_type"], config["hidden_size"]) == ("llama", size.width):
                return size
        raise ValueError("another kind of model")


def install(size: Size, source: Path | None, report: Report) -> Path:
    """Prepare a network from a folder, or else from a download, and return where it now lies."""
    source = source or already_downloaded(size)
    with _changing_the_store() as scratch:
        _check_room(size.disk_mb + (0 if source else _mb_left_to_download(size)))
        source = source or _downloaded(size, scratch, report)
        (prepared := scratch / "new").mkdir()
        with _reporting_bad_files(source):
            prepare(source, prepared, size.expansion_bits, report)
        destination = _put_in_place(prepared, size, scratch)
        shutil.rmtree(store.unfinished_download(size), ignore_errors=True)
    report("Done", 100)
    return destination


def remove(size: Size) -> None:
    with _changing_the_store() as scratch:
        shutil.rmtree(store.unfinished_download(size), ignore_errors=True)
        for folder in store.folders_of(size):
            folder.rename(scratch / folder.name)


def _downloaded(size: Size, scratch: Path, report: Report) -> Path:
    """Download into the scratch folder. After a failure, what has arrived is kept for next time."""
    folder = store.unfinished_download(size)
    try:
        download(size, folder, lambda done: report("Downloading", int(_DOWNLOAD_PERCENT * done)))
    except (KeyboardInterrupt, OSError):  # the user has cancelled it, or needs the room
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder.rename(scratch / "download")


def _mb_left_to_download(size: Size) -> int:
    arrived = sum(file.stat().st_size for file in store.unfinished_download(size).rglob("*"))
    return max(size.download_mb - arrived // 10**6, 0)


def _put_in_place(prepared: Path, size: Size, scratch: Path) -> Path:
    """Move a prepared network into the store. If that fails, the old one is put back."""
    destination, olds = store.home() / size.folders[0], store.folders_of(size)
    try:
        for old in olds:
            old.rename(scratch / old.name)
        return prepared.rename(destination)
    except BaseException:
        for old in olds:
            if not old.exists():
                (scratch / old.name).rename(old)
        raise


@contextmanager
def _changing_the_store() -> Iterator[Path]:
    """Lock the store against other installs, and yield a scratch folder on the same disk."""
    home = store.home()
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "install.lock", timeout=0):
            for leftover in home.glob("partial-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix="partial-", dir=home) as scratch:
                yield Path(scratch)
    except Timeout:
        raise ForewordError("Another install is running. Wait until it has ended.") from None
    except OSError as error:
        raise ForewordError(
            f"Cannot write to {home}: {error.strerror or error}. Make room there, turn off "
            "Foreword wherever it uses this network, or set HF_HOME to another folder."
        ) from None


def _check_room(needed_mb: int) -> None:
    if (free_mb := shutil.disk_usage(store.home()).free // 10**6) < needed_mb:
        raise ForewordError(
            f"This needs {needed_mb:,} MB in {store.home()}, and {free_mb:,} MB are free. "
            "Make room there, or choose a smaller size."
        )


@contextmanager
def _reporting_bad_files(source: Path) -> Iterator[None]:
    try:
        yield
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ForewordError(
            f"{source} does not hold a whole copy of SmolLM2 ({error}). Download it again."
        ) from None


def _tensor(source: Path, name: str) -> Weights:
    """Read one tensor. The file is opened for each, since closing it frees what has been read."""
    with safetensors.safe_open(source / TENSORS, "numpy") as file:
        return file.get_tensor(name)


def prepare(source: Path, folder: Path, expansion_bits: int, report: Report) -> None:
    """Convert SmolLM2's files in `source` into a quantised ONNX graph in `folder`."""
    config = json.loads((source / store.CONFIG).read_bytes())
    if not config["tie_word_embeddings"]:
        raise ValueError("another kind of model")
    json.loads((source / store.TOKENIZER).read_bytes())
    tensor = partial(_tensor, source)

    def report_share(share: float) -> None:
        report("Preparing", int(_DOWNLOAD_PERCENT + share * (99 - _DOWNLOAD_PERCENT)))

    with (folder / store.WEIGHTS).open("wb") as weights_file:
        graph = build_graph(config, tensor, weights_file, expansion_bits, report_share)
    (folder / store.GRAPH).write_bytes(graph.SerializeToString())
    np.save(folder / store.EMBEDDINGS, tensor("model.embed_tokens.weight").astype(np.float16))
    for name in (store.CONFIG, store.TOKENIZER):
        shutil.copyfile(source / name, folder / name)
    store.write_manifest(folder)
