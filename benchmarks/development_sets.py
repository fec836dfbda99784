"""Set some of the corpus's writers aside, to tune on text that the model has never seen.

    python -m benchmarks.development_sets CORPUS FOLDER [--foreign FILE]

FOLDER gets `corpus`, links to all other sources, to build a model from; and `sets`, with a folder
for each writer that holds documents to type (`typed`) and their other documents (`past`).
"""

import argparse
import random
from pathlib import Path

from foreword_builder.corpus.text_files import read_text

WRITERS = (
    *("blog-brainbaking", "blog-brennan-brown", "blog-matklad", "blog-parker-higgins"),
    *("goemotions", "wiki-talk-requests", "wikinews-2019-20"),
    *("civicactions-guidebook", "rust-book"),
)
TYPED_WORDS, PAST_WORDS, LONGEST_TYPED = 9000, 80_000, 1200


def write_set(source: Path, folder: Path) -> None:
    """Shuffle one writer's documents, and write some to `typed` and others to `past`.

    Short documents are joined, and long ones that are to be typed are cut.
    """
    documents = "".join(read_text(source, print)).split("\n\n")
    random.Random(0).shuffle(documents)
    for part, words in (("typed", TYPED_WORDS), ("past", PAST_WORDS)):
        (folder / part).mkdir(parents=True)
        while documents and words > 0:
            paragraphs = documents.pop().split("\n")
            while documents and len(" ".join(paragraphs).split()) < 60:
                paragraphs += documents.pop().split("\n")
            while part == "typed" and len(" ".join(paragraphs[:-1]).split()) > LONGEST_TYPED:
                paragraphs.pop()
            text = "\n\n".join(paragraphs)
            words -= len(text.split())
            (folder / part / f"{len(documents):06}.txt").write_text(text + "\n", "utf-8")


def main() -> None:
    """Write a set for each of the chosen writers, and link the other sources into `corpus`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--foreign", type=Path, help="text in another language, for one more set")
    arguments = parser.parse_args()
    for source in sorted(arguments.corpus.glob("*/*.xz")):
        link = arguments.folder / "corpus" / source.relative_to(arguments.corpus)
        link.parent.mkdir(parents=True, exist_ok=True)
        if (name := source.name.partition(".")[0]) in WRITERS:
            write_set(source, arguments.folder / "sets" / name)
        else:
            link.symlink_to(source.resolve())
    if arguments.foreign:
        write_set(arguments.foreign, arguments.folder / "foreign")


if __name__ == "__main__":
    main()
