"""What is offered at each key of a longer text. It shows any change, meant or not.

After one that is meant, run `python -m tests.engine.test_snapshot` and read the diff.
"""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from foreword.settings import Settings
from foreword.text.syntaxes import MARKDOWN
from tests.support.building import FIXTURES
from tests.support.writing import Writer

SNAPSHOTS = {True: FIXTURES / "snapshot-learning.txt", False: FIXTURES / "snapshot-tables.txt"}
# Processors round differently, which can swap two words that are all but tied.
MOST_DIFFERENT_KEYS = 3


def record(learn, folder):
    shutil.copy(FIXTURES / "garden.txt", folder)
    text = (FIXTURES / "allotment.md").read_text("utf-8")
    lines = []
    with Writer.start([folder], Settings(learn=learn, max_suggestions=3)).engine as engine:
        document = engine.open("", MARKDOWN)
        for at, key in enumerate(text, 1):
            engine.edit(document, document.end, document.end, key)
            listed = [found.text for found in engine.complete(document, document.end).suggestions]
            ghost = engine.ghost(document, document.end).text
            typed = text[max(at - 12, 0) : at].replace("\n", "⏎")
            lines.append(f"{typed}[{ghost}] {' '.join(listed)}".rstrip())
    return lines


@pytest.mark.parametrize("learn", SNAPSHOTS)
def test_suggestions_are_as_recorded(tmp_path, learn):
    recorded = SNAPSHOTS[learn].read_text("utf-8").splitlines()
    pairs = zip(recorded, record(learn, tmp_path), strict=True)
    changed = [f"{before}  ->  {now}" for before, now in pairs if before != now]
    assert len(changed) <= MOST_DIFFERENT_KEYS, "\n".join(changed)


if __name__ == "__main__":
    for learn, snapshot in SNAPSHOTS.items():
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = cache
            snapshot.write_text("\n".join(record(learn, Path(folder))) + "\n", "utf-8")
