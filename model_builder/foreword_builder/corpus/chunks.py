"""Stage 2: cut the corpus into chunks, tokenise each, and tally how its words are used."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.errors import ForewordError
from foreword.text.case import lower
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.seed_phrases import seed_phrases, seed_roles
from foreword.text.sentences import capital_is_forced, roles_of
from foreword.text.tokens import NUMBER, OPAQUE, START, is_term, is_word
from foreword_builder.corpus.dictionary import Dictionary
from foreword_builder.corpus.holdout import files_to_hold_out
from foreword_builder.corpus.numbering import tokenise_to_numbers
from foreword_builder.corpus.read import read_source
from foreword_builder.corpus.sources import files_of, text_bytes
from foreword_builder.execution.task_runner import TaskRunner, load_arrays, save_arrays
from foreword_builder.recipe import Recipe

# The columns of a tally. FREE and FORCED divide all uses by whether position forced a capital.
FREE, FORCED, BEFORE_PERIOD, BEFORE_HYPHEN, IN_KEY, IN_MID_SENTENCE = range(6)
# Weights are multiples of this, so their sums are exact in whatever order they are added.
WEIGHT_STEP = 2.0**-16
HELD_OUT = "held-out.txt"
ONE_WORD_IN = 2000  # is picked, to estimate how many distinct ones there are

_SCRATCH_PER_BYTE = 3  # of text, for each order past the first: about 50 a word by default
_BYTES_PER_CHARACTER = 35
_LARGEST_CHUNK = 16_000_000  # characters


@dataclass(frozen=True)
class Chunk:
    stem: Path
    source: int
    weight: float
    words: int = 0
    # A few of its words, by their hashes. The same ones are picked in every chunk.
    picked_words: tuple[int, ...] = ()

    def file(self, kind: str) -> Path:
        return self.stem.with_suffix(f".{kind}")

    def tokens(self) -> list[str]:
        return self.file("tokens").read_text("utf-8").split("\n")

    def tally(self, bucket: int, buckets: int) -> tuple[list[str], NDArray[np.int64]]:
        """The words in one bucket, which holds all spellings of a word or none."""
        tokens = self.tokens()
        rows, hashes, tally = load_arrays(self.file("tally"))
        wanted = hashes % buckets == bucket
        return [tokens[row] for row in rows[wanted].tolist()], tally[wanted]


def tokenise_corpus(recipe: Recipe, runner: TaskRunner) -> list[Chunk]:
    files = [files_of(source, runner.warn) for source in recipe.sources]
    for source, found in zip(recipe.sources, files, strict=True):
        if not found:
            raise ForewordError(
                f"There are no .txt or .md files to use in {source.path}. "
                "Choose another folder, or name the files themselves."
            )
    size = sum(text_bytes(file) for found in files for file in found if file.is_file())
    runner.check_room(round(size * recipe.sample * (recipe.order - 1) * _SCRATCH_PER_BYTE))
    chunks = []
    for chunk in runner.run("Reading", tokenise_chunk, _cut(recipe, files, runner)):
        chunk.file("text").unlink()
        chunks.append(chunk)
    if not any(chunk.words for chunk in chunks):
        remedy = "Raise --sample." if recipe.sample < 1 else "Give it files of text or Markdown."
        raise ForewordError(f"The corpus holds no words. {remedy}")
    return chunks


def words_by_source(recipe: Recipe, chunks: Sequence[Chunk]) -> list[int]:
    return [sum(c.words for c in chunks if c.source == n) for n in range(len(recipe.sources))]


def _cut(recipe: Recipe, files: list[list[Path]], runner: TaskRunner) -> Iterator[Chunk]:
    size = min(runner.working_memory // _BYTES_PER_CHARACTER, _LARGEST_CHUNK)
    is_known = Dictionary(recipe.word_lists, runner.warn).knows
    held_files = files_to_hold_out(files, recipe, runner.warn)
    heaviest = max(source.weight for source in recipe.sources)
    stems = (runner.scratch / f"chunk{number}" for number in count())
    with (runner.scratch / HELD_OUT).open("w", encoding="utf-8") as held_out:
        for number, source in enumerate(recipe.sources):
            weight = max(round(source.weight / heaviest / WEIGHT_STEP), 1) * WEIGHT_STEP
            stretches = read_source(
                source, files[number], recipe, held_files, is_known, runner.warn
            )
            written = size
            while written >= size:
                chunk, written = Chunk(next(stems), number, weight), 0
                with chunk.file("text").open("w", encoding="utf-8") as file:
                    for training, held in stretches:
                        held_out.write(held)
                        if (written := written + file.write(training)) >= size:
                            break
                yield chunk


def tokenise_chunk(chunk: Chunk) -> Chunk:
    """From the chunk's `text` file to its `lines`, `tokens`, `numbers` and `tally` files."""
    text = chunk.file("text").read_text("utf-8")
    lengths = np.array(
        [len(line) for line in text.split("\n") if line.strip().strip(OPAQUE_MARKER)], np.int64
    )
    save_arrays(chunk.file("lines"), np.unique(lengths, return_counts=True))
    tokens, numbers = tokenise_to_numbers(text)
    del text
    for places in list(seed_phrases(numbers, seed_roles(tokens))):
        if OPAQUE not in tokens:
            tokens.append(OPAQUE)
        numbers[places] = tokens.index(OPAQUE)
    forced = capital_is_forced(roles_of(tokens, ()).take(numbers))

    def next_is(token: str, distance: int = 1) -> NDArray[np.bool_]:
        return np.roll(numbers == (tokens.index(token) if token in tokens else -1), -distance)

    # Joined by hyphens to a number, or to two more words, as the parts of a key are.
    hyphen_before, hyphen_after = next_is("-", -1), next_is("-")
    in_key = hyphen_before & (hyphen_after | next_is(NUMBER, -2) | next_is("-", -3))
    in_key |= hyphen_after & (next_is(NUMBER, 2) | next_is("-", 3))
    goes_on = np.array([token[0].islower() or token in (NUMBER, ",", ";") for token in tokens])
    mid_sentence = next_is(".") & np.roll(goes_on.take(numbers), -2)
    uses = [~forced, forced, next_is(".") & ~next_is(START, 2), hyphen_after, in_key, mid_sentence]
    tally = np.stack([np.bincount(numbers[use], minlength=len(tokens)) for use in uses], axis=1)
    is_listed = [token.isalpha() or (is_word(token) and not is_term(token)) for token in tokens]
    rows = np.flatnonzero(np.array(is_listed) & tally.any(axis=1))
    hashes = np.array([zlib.crc32(lower(tokens[row]).encode()) for row in rows.tolist()], np.uint32)
    chunk.file("tokens").write_text("\n".join(tokens), "utf-8")
    save_arrays(chunk.file("numbers"), [numbers])
    save_arrays(chunk.file("tally"), [rows, hashes, tally[rows]])
    words = int(tally[rows][:, [FREE, FORCED]].sum())
    picked = [zlib.crc32(tokens[row].encode()) for row in rows[hashes % ONE_WORD_IN == 0].tolist()]
    return Chunk(chunk.stem, chunk.source, chunk.weight, words, tuple(picked))
