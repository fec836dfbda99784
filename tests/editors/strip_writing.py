"""Writes a text through an editor's strip, picking whenever the right word shows."""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path

from foreword_builder.evaluation.typist import WORD
from tests.editors.support import SETTLE_SECONDS, eventually
from tests.support.building import FIXTURES, run

TEXT = (FIXTURES / "letter.txt").read_text("utf-8").strip()


def labels_in(screen: str) -> list[str]:
    strip = re.search(r" 1 \S.*", screen)
    return re.findall(r"[123] (\S+(?: \S+)*)", strip[0]) if strip else []


def write_through_strip(
    type_key: Callable[[str], None], pick: Callable[[int], None], strip: Callable[[], list[str]]
) -> int:
    """Write the letter with the strip's help, and return the number of keys pressed."""
    keys = at = 0
    words = {offset: word for word in WORD.finditer(TEXT) for offset in range(*word.span())}
    labels = eventually(strip)
    while at < len(TEXT):
        keys += 1
        word = words.get(at)
        if word and word[0] in labels:
            labels = _steady_strip(strip, labels)
        if word and word[0] in labels:
            pick(labels.index(word[0]) + 1)
            at = word.end() + TEXT.startswith(" ", word.end())
        else:
            type_key(TEXT[at])
            at += 1
        labels = _next_strip(strip, labels)
    return keys


def _next_strip(strip: Callable[[], list[str]], old: list[str]) -> list[str]:
    """Return the strip after a key, which usually changes it but need not."""
    deadline = time.monotonic() + SETTLE_SECONDS
    while (new := strip()) in (old, []) and time.monotonic() < deadline:
        time.sleep(0.005)
    return new


def _steady_strip(strip: Callable[[], list[str]], seen: list[str]) -> list[str]:
    """Return the strip once it holds still, since at first it may be an earlier key's."""
    time.sleep(SETTLE_SECONDS / 10)
    return seen if (now := strip()) == seen else _steady_strip(strip, now)


def check_savings(keys: int, folder: Path) -> None:
    """Check that the keys saved are within three points of what `evaluate` predicts."""
    (folder / "letter.txt").write_text(TEXT, "utf-8")
    evaluated = run("foreword-model", "evaluate", folder / "letter.txt", "--learn", "--json")
    (report,) = json.loads(evaluated.stdout)
    predicted, real = report["savings"]["value"], 100 * (1 - keys / len(TEXT))
    print(f"{keys} keys for {len(TEXT)} characters: {real:.1f}% saved, {predicted:.1f}% predicted")
    assert report["words"] >= 200
    assert abs(real - predicted) <= 3
