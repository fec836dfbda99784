"""Compare the builder with KenLM: time and memory, then perplexity on the same tokens.

    python -m benchmarks.kenlm CORPUS KENLM_BIN

KENLM_BIN holds `lmplz`, `build_binary` and `query`.
"""

import re
import subprocess
import sys
import tempfile
from math import exp, log
from pathlib import Path

import numpy as np

from benchmarks.measure import BUILDER, timed
from foreword.model.ids import START_ID
from foreword.model.model_file import open_model
from foreword.model.ngrams import Tables
from foreword.model.vocabulary import Vocabulary
from foreword.text.tokens import tokenise
from foreword_builder.corpus.read import prose_of
from foreword_builder.corpus.sources import files_of
from foreword_builder.corpus.text_files import read_text
from foreword_builder.recipe import source_at


def compare_speed(corpus: Path, kenlm: Path, folder: Path) -> None:
    """Build from the whole corpus with both toolkits, and print their time and memory."""
    with (folder / "all.txt").open("w", encoding="utf-8") as text:
        for file in files_of(source_at(corpus), print):
            text.writelines(read_text(file, print))
    theirs = timed(
        "lmplz",
        *(kenlm / "lmplz", "-o", 4, "-S", "4G", "-T", folder, "--prune", 0, 1, 2, 3),
        *("--skip_symbols", "--text", folder / "all.txt", "--arpa", folder / "all.arpa"),
    )
    packing = ("-q", 8, "-b", 8, "-a", 22, "trie", folder / "all.arpa", folder / "all.bin")
    theirs += timed("build_binary", kenlm / "build_binary", *packing)
    ours = timed("foreword-model build", *BUILDER, "build", corpus, "-o", folder / "m")
    tenth = timed(
        "the same, a tenth", *BUILDER, "build", corpus, "-o", folder / "m", "--sample", 0.1
    )
    timed("foreword-model report", *BUILDER, "report", corpus, "-o", folder / "report.html")
    print(f"{theirs / ours:.2f}x KenLM's speed; a tenth takes {tenth / ours:.2f} of the time")


def compare_perplexity(corpus: Path, kenlm: Path, folder: Path) -> None:
    """Print both toolkits' perplexity, unpruned, trained on one line in twenty.

    The test text is one line in a thousand, none of which is trained on.
    """
    files = files_of(source_at(corpus), print)
    segments = (s for file in files for s in prose_of(file, read_text(file, print), False))
    lines = [line for segment in segments for line in segment.split("\n")]
    training, test = lines[::20], lines[1::1000]
    (folder / "training.txt").write_text("\n".join(training), "utf-8")
    timed(
        "unpruned build",
        *BUILDER,
        "build",
        folder / "training.txt",
        "-o",
        folder / "m",
        "--max-size",
        0,
    )
    timed("export", *BUILDER, "export", folder / "m", "-o", folder / "ours.arpa")
    model = open_model(folder / "m")
    vocabulary, tables = Vocabulary(model.lexicon()), Tables(model)

    def encode(part: list[str], name: str) -> list[list[int]]:
        encoded = [ids for line in part if (ids := vocabulary.encode(tokenise(line))[1:].tolist())]
        # To lmplz, <unk> is not a word that can be counted.
        text = "\n".join(" ".join(vocabulary.tokens[i] for i in ids) for ids in encoded) + "\n"
        (folder / f"{name}.ours").write_text(text, "utf-8")
        (folder / f"{name}.theirs").write_text(text.replace("<unk>", "<rare>"), "utf-8")
        return encoded

    def query(arpa: str, text: str) -> float:
        with (folder / text).open("rb") as source:
            command = [kenlm / "query", "-v", "summary", folder / arpa]
            output = subprocess.run(command, stdin=source, capture_output=True, check=True).stdout
        return float(re.findall(rb"including OOVs:\s+(\S+)", output)[0])

    encode(training, "training")
    sentences = [[START_ID, *ids, START_ID] for ids in encode(test, "test")]
    timed(
        "unpruned lmplz",
        *(kenlm / "lmplz", "-o", 4, "-S", "1G", "-T", folder),
        *("--text", folder / "training.theirs", "--arpa", folder / "theirs.arpa"),
    )
    logs = [
        log(tables.distribution(np.array(ids[:at]))[ids[at]])
        for ids in sentences
        for at in range(1, len(ids))
    ]
    ours, theirs = exp(-sum(logs) / len(logs)), query("theirs.arpa", "test.theirs")
    print(f"perplexity: ours {ours:.2f}, lmplz {theirs:.2f} ({ours / theirs - 1:+.2%})")
    print(f"KenLM reading our ARPA export: {query('ours.arpa', 'test.ours'):.2f}")


def main(corpus: str, kenlm: str) -> None:
    for measure in (compare_speed, compare_perplexity):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(corpus), Path(kenlm), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
