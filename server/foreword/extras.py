"""The optional dependencies, and what to say when they are missing."""

from importlib.util import find_spec

from foreword.errors import ForewordError

_MODULES = {
    "demo": ("shiny",),
    "neural": ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"),
    "report": ("jinja2", "matplotlib", "spylls", "wordcloud"),
}


def require(extra: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise ForewordError(
            f'This needs the "{extra}" extra. In Foreword\'s folder, run: pip install ".[{extra}]"'
        )
