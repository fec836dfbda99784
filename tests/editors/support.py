"""What the tests of every editor share: the documented configs, sample text, and waiting."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]

# No corpus holds this, so a phrase from it shows that the document was read.
REFRAIN = "The violet heron carries seventeen lanterns across the frozen orchard."
REFRAINS = f"{REFRAIN}\n\n" * 3
REFRAIN_START = "The violet heron "

# Only the neural model sees back as far as the clue.
BAKING = "Mix the flour with the butter, and bake it for an hour in a hot "

# Long enough for a suggestion that should not appear to have appeared.
SETTLE_SECONDS = 0.6


def documented(page: str, heading: str, language: str) -> list[str]:
    """Return the code blocks between a heading and the next one."""
    text = (ROOT / page).read_text(encoding="utf-8")
    section = re.split(rf"^#+ {re.escape(heading)}\n", text, flags=re.M)[1].split("\n##")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, flags=re.M | re.S)


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; see 'Running the editor tests' in docs/editors.md"
    return path


def predict(text: str, count: int) -> list[str]:
    """Return the server's order with nothing learned, which an editor that sorts would lose."""
    command = [sys.executable, "-m", "foreword", "predict", text, "-n", str(count)]
    words = subprocess.check_output(command, encoding="utf-8").split()
    assert words != sorted(words)
    return words


def eventually(look: Callable[[], T], accept: Callable[[T], object] = bool, seconds=20) -> T:
    deadline = time.monotonic() + seconds
    while not accept(seen := look()):
        assert time.monotonic() < deadline, f"Gave up waiting. Last saw:\n{seen}"
        time.sleep(0.05)
    return seen
