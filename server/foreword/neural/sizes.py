"""The three networks, and which of them suits this machine."""

import platform
from typing import NamedTuple

import numpy as np
import psutil

from foreword.runtime.background import usable_cores


class Size(NamedTuple):
    """One network: where it comes from, what it costs and what it gains."""

    name: str
    repository: str
    revision: str
    width: int  # of its hidden state, by which a folder of weights is recognised
    folders: tuple[str, ...]  # where it may lie once prepared; the first is written today
    download_mb: int
    disk_mb: int
    # These two are from docs/measurements.md. Memory is what the network's process adds.
    memory_mb: int
    top1: int
    # What a machine should have, to run it beside an editor and a browser.
    least_memory_gb: int
    least_cores: int
    agreement: float = 0.1  # see `mix`; derived by benchmarks/fit_mixing.py
    expansion_bits: int = 8  # benchmarks/precision.py measures what 4 costs


TOP1_WITHOUT_NETWORK = 20  # percent of next words guessed first, with no network

SMALL = Size(
    "small",
    "HuggingFaceTB/SmolLM2-135M",
    "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    width=576,
    folders=("smollm2-135m-v2", "smollm2-135m-v1"),
    download_mb=272,
    disk_mb=210,
    memory_mb=320,
    top1=30,
    least_memory_gb=0,
    least_cores=0,
    agreement=0,
)
MEDIUM = Size(
    "medium",
    "HuggingFaceTB/SmolLM2-360M",
    "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
    width=960,
    folders=("smollm2-360m-v2",),
    download_mb=726,
    disk_mb=490,
    memory_mb=610,
    top1=33,
    least_memory_gb=7,
    least_cores=2,
)
LARGE = Size(
    "large",
    "HuggingFaceTB/SmolLM2-1.7B",
    "effd688a12921b4cc83e3312b6feb579f70f9c71",
    width=2048,
    folders=("smollm2-1.7b-v2",),
    download_mb=3425,
    disk_mb=1670,
    memory_mb=2300,
    top1=36,
    least_memory_gb=15,
    least_cores=8,
    expansion_bits=4,
)
SIZES = {size.name: size for size in (SMALL, MEDIUM, LARGE)}


def lacks_avx2() -> bool:
    """Tell whether this is an x86 processor on which ONNX Runtime has no quick 8-bit arithmetic."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    present = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return present.isdisjoint({"AVX2", "X86_V3"})  # NumPy has had both names for it


def recommended() -> Size | None:
    """Return the largest size that suits this machine, or None if each would be too slow."""
    if lacks_avx2():
        return None
    memory_gb, cores = psutil.virtual_memory().total / 1e9, usable_cores()
    fitting = [
        s for s in SIZES.values() if s.least_memory_gb <= memory_gb and s.least_cores <= cores
    ]
    return fitting[-1]
