"""Time the builder on a corpus and on ten times as much.

    python -m benchmarks.scale CORPUS FOLDER

In each copy, the common words are swapped among themselves, so that its n-grams differ. FOLDER
needs room for about eighty times the corpus's text, and nothing else may write to its disk.
"""

import random
import shutil
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measure import BUILDER, timed
from foreword_builder.corpus.sources import files_of
from foreword_builder.corpus.text_files import read_text
from foreword_builder.recipe import source_at

COPIES = 10
SWAPPED, NEIGHBOURS = 5000, 20  # words; each trades places with one about as common


def swaps(common: list[str], seed: int) -> dict[str, str]:
    """Map each common word to a random one of about the same frequency."""
    rng = random.Random(seed)
    groups = [common[at : at + NEIGHBOURS] for at in range(0, len(common), NEIGHBOURS)]
    shuffled = [word for group in groups for word in rng.sample(group, len(group))]
    return dict(zip(common, shuffled, strict=True))


def write_copies(corpus: Path, paths: list[Path]) -> None:
    """Write the corpus to each path, with different words swapped in all copies but the first."""
    files = files_of(source_at(corpus), print)
    uses = Counter(word for file in files for word in next(read_text(file, print), "").split())
    common = [word for word, _ in uses.most_common() if word.isalpha() and word.islower()]
    tables = [{}, *(swaps(common[:SWAPPED], seed) for seed in range(1, len(paths)))]
    with ExitStack() as stack:
        copies = [stack.enter_context(path.open("w", encoding="utf-8")) for path in paths]
        for segment in (segment for file in files for segment in read_text(file, print)):
            words = segment.split(" ")
            for copy, table in zip(copies, tables, strict=True):
                copy.write(" ".join(map(table.get, words, words)))


@contextmanager
def watching_disk(folder: Path) -> Iterator[None]:
    """Print, on exit, the most that the disk's use grew by in the meantime."""
    readings = [shutil.disk_usage(folder).used]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            readings.append(shutil.disk_usage(folder).used)

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    print(f"  scratch files: at most {(max(readings) - readings[0]) / 1e9:.1f} GB", flush=True)


def main(corpus: Path, folder: Path) -> None:
    copies = [folder / f"copy{number}.txt" for number in range(COPIES)]
    write_copies(corpus, copies)
    build = (*BUILDER, "build", "-o", folder / "model.fwm")
    with watching_disk(folder):
        single = timed("one copy", *build, copies[0])
    tenth = timed("a tenth of it", *build, copies[0], "--sample", 0.1)
    print(f"a tenth of plain text takes {tenth / single:.2f} of the time", flush=True)
    with watching_disk(folder):
        whole = timed("all the copies", *build, *copies)
    print(f"{COPIES} times the text takes {whole / single:.1f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[2]) as scratch:
        main(Path(sys.argv[1]), Path(scratch))
