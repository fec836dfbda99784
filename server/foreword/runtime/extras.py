"""The optional dependencies, and what to say when they are missing."""

import sys
from importlib.util import find_spec

from foreword.errors import ForewordError

_MODULES = {
    "cluster": ("distributed",),
    "demo": ("shiny",),
    "neural": ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"),
    "report": ("jinja2", "matplotlib", "spylls"),
}


def require(extra: str) -> None:
    """Raise ForewordError, with the command that installs it, if an extra is missing."""
    if all(map(find_spec, _MODULES[extra])):
        return
    if getattr(sys, "frozen", False) and extra == "neural":
        raise ForewordError(
            "This package has no neural model, because ONNX Runtime has no build for this platform."
        )
    raise ForewordError(
        f'This needs the "{extra}" extra. In Foreword\'s folder, run: pip install ".[{extra}]"'
    )
