"""Downloading a network's weights. No other code in Foreword opens a connection to the internet."""

import errno
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from foreword.errors import ForewordError
from foreword.neural import store
from foreword.neural.sizes import Size

TENSORS = "model.safetensors"
FILES = (store.CONFIG, store.TOKENIZER, TENSORS)
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)
_LONGEST_CAUSE = 120  # characters

# The hub's library reads these when it is imported. Without Xet it downloads over plain HTTPS,
# which every proxy carries and which needs no compiled client in the VS Code package.
os.environ["HF_HUB_DISABLE_XET"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def already_downloaded(size: Size) -> Path | None:
    """Return the folder of the user's own copy in Hugging Face's cache, if they have one."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(size.repository, n, revision=size.revision) for n in FILES]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def download(size: Size, folder: Path, report: Callable[[float], None]) -> None:
    """Fetch whichever of a network's files the folder still lacks.

    Raises OSError if the disk is the cause, and otherwise ForewordError.
    """
    from huggingface_hub import hf_hub_download

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0))

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 10**7:
                report(self.n / self.total)

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # or it prints each retry
    _name_socks_version()
    report(0)
    try:
        for name in FILES:
            hf_hub_download(
                size.repository,
                name,
                revision=size.revision,
                local_dir=folder,
                token=False,  # the files are public, so the hub need not learn who wants them
                tqdm_class=Progress,
            )
    except TypeError as error:
        raise ForewordError(
            f"This huggingface-hub does not fit ({error}). Run: pip install -U huggingface-hub"
        ) from None
    except Exception as error:  # the hub's own errors, and those of whichever HTTP client it uses
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise
        raise ForewordError(
            f"Cannot download {size.repository}: {_cause_of(error)}. Check your connection or "
            f"proxy, or fetch its {', '.join(FILES)} another way and install from their folder."
        ) from None


def _name_socks_version() -> None:
    """Rewrite a proxy given as `socks://`, as GNOME gives it, which the HTTP client rejects."""
    for name, value in list(os.environ.items()):
        if name.lower().endswith("_proxy") and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5", 1)


def _cause_of(error: BaseException) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason_phrase}"
    if earlier := error.__cause__ or error.__context__:
        return _cause_of(earlier)
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text.splitlines()[0][:_LONGEST_CAUSE].rstrip(".")
