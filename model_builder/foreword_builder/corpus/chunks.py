"""The tokenising step: cut the corpus into chunks, tokenise each, and tally its words' uses."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.errors import ForewordError
from foreword.model.ids import AnyIds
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

# The columns of a chunk's tally, which has a row for each spelling. They count its occurrences:
#   FREE_CASE            where the writer chose its case
#   FORCED_CASE          where its position forced a capital, as at the start of a sentence
#   BEFORE_PERIOD        before a period that does not end the paragraph
#   BEFORE_HYPHEN        before a hyphen
#   IN_CODE              in what may be a password or licence key, such as `Grobnitz-1987`
#   BEFORE_INNER_PERIOD  before a period that a small letter, number, comma or semicolon follows
FREE_CASE, FORCED_CASE, BEFORE_PERIOD, BEFORE_HYPHEN, IN_CODE, BEFORE_INNER_PERIOD = range(6)
# Weights are multiples of this, so their sums are exact in whatever order they are added.
WEIGHT_STEP = 2.0**-16
HELD_OUT = "held-out.txt"  # in the scratch folder
WORD_SAMPLE_STEP = 2000  # one distinct word in so many is sampled, to estimate their number

# Bytes of scratch files for each byte of text and each order past the first.
_SCRATCH_PER_BYTE = 3
_BYTES_PER_CHARACTER = 35  # of memory, while a chunk is tokenised
_LARGEST_CHUNK = 16_000_000  # characters


@dataclass(frozen=True)
class Chunk:
    """A piece of one source's text that one task can process, kept in scratch files."""

    stem: Path  # of its scratch files
    source: int  # an index into the recipe's sources
    weight: float  # relative to the heaviest source
    words: int = 0
    # The sample is chosen by hash, so a word is sampled in all of its chunks or in none.
    sampled_word_hashes: tuple[int, ...] = ()

    def file(self, kind: str) -> Path:
        return self.stem.with_suffix(f".{kind}")

    def tokens(self) -> list[str]:
        """Return the chunk's distinct tokens, which its `numbers` file indexes."""
        return self.file("tokens").read_text("utf-8").split("\n")

    def tally(self, bucket: int, buckets: int) -> tuple[list[str], NDArray[np.int64]]:
        """Return the spellings in one hash bucket, and their rows of the tally.

        All casings of a word fall in the same bucket.
        """
        tokens = self.tokens()
        rows, hashes, tally = load_arrays(self.file("tally"))
        wanted = hashes % buckets == bucket
        return [tokens[row] for row in rows[wanted].tolist()], tally[wanted]


def tokenise_corpus(recipe: Recipe, runner: TaskRunner) -> list[Chunk]:
    """Read the recipe's sources, and return their training text as tokenised chunks."""
    files = [files_of(source, runner.warn) for source in recipe.sources]
    for source, found in zip(recipe.sources, files, strict=True):
        if not found:
            raise ForewordError(
                f"There are no .txt or .md files to use in {source.path}. "
                "Choose another folder, or name the files themselves."
            )
    size = sum(text_bytes(file) for found in files for file in found if file.is_file())
    runner.check_disk_space(round(size * recipe.sample * (recipe.order - 1) * _SCRATCH_PER_BYTE))
    chunks = []
    for chunk in runner.run("Reading", tokenise_chunk, _write_chunks(recipe, files, runner)):
        chunk.file("text").unlink()
        chunks.append(chunk)
    if not any(chunk.words for chunk in chunks):
        remedy = "Raise --sample." if recipe.sample < 1 else "Give it files of text or Markdown."
        raise ForewordError(f"The corpus holds no words. {remedy}")
    return chunks


def words_by_source(recipe: Recipe, chunks: Sequence[Chunk]) -> list[int]:
    return [sum(c.words for c in chunks if c.source == n) for n in range(len(recipe.sources))]


def _write_chunks(recipe: Recipe, files: list[list[Path]], runner: TaskRunner) -> Iterator[Chunk]:
    """Yield each chunk once its `text` file is written. Held-out text goes to HELD_OUT."""
    size = min(runner.working_memory // _BYTES_PER_CHARACTER, _LARGEST_CHUNK)
    is_known = Dictionary(recipe.word_lists, runner.warn).knows
    held_out_files = files_to_hold_out(files, recipe, runner.warn)
    heaviest = max(source.weight for source in recipe.sources)
    stems = (runner.scratch / f"chunk{number}" for number in count())
    with (runner.scratch / HELD_OUT).open("w", encoding="utf-8") as held_out:
        for number, source in enumerate(recipe.sources):
            weight = max(round(source.weight / heaviest / WEIGHT_STEP), 1) * WEIGHT_STEP
            segments = read_source(
                source, files[number], recipe, held_out_files, is_known, runner.warn
            )
            # A full chunk may have left text unread, so another follows it.
            written = size
            while written >= size:
                chunk, written = Chunk(next(stems), number, weight), 0
                with chunk.file("text").open("w", encoding="utf-8") as file:
                    for training, held in segments:
                        held_out.write(held)
                        written += file.write(training)
                        if written >= size:
                            break
                yield chunk


def tokenise_chunk(chunk: Chunk) -> Chunk:
    """Tokenise a chunk's `text` file, and return the chunk with its word count filled in.

    This writes four files: `tokens` (the distinct tokens), `numbers` (the text as indexes into
    them), `tally` (how each word is used) and `lines` (a histogram of line lengths).
    """
    text = chunk.file("text").read_text("utf-8")
    lengths = np.array(
        [len(line) for line in text.split("\n") if line.strip().strip(OPAQUE_MARKER)], np.int64
    )
    save_arrays(chunk.file("lines"), np.unique(lengths, return_counts=True))
    tokens, numbers = tokenise_to_numbers(text)
    del text
    # A wallet's seed phrase is a secret, though it is made of ordinary words.
    for positions in list(seed_phrases(numbers, seed_roles(tokens))):
        if OPAQUE not in tokens:
            tokens.append(OPAQUE)
        numbers[positions] = tokens.index(OPAQUE)
    tally = _tally_uses(tokens, numbers)
    is_listed = [token.isalpha() or (is_word(token) and not is_term(token)) for token in tokens]
    rows = np.flatnonzero(np.array(is_listed) & tally.any(axis=1))
    hashes = np.array([zlib.crc32(lower(tokens[row]).encode()) for row in rows.tolist()], np.uint32)
    chunk.file("tokens").write_text("\n".join(tokens), "utf-8")
    save_arrays(chunk.file("numbers"), [numbers])
    save_arrays(chunk.file("tally"), [rows, hashes, tally[rows]])
    words = int(tally[rows][:, [FREE_CASE, FORCED_CASE]].sum())
    sampled_rows = rows[hashes % WORD_SAMPLE_STEP == 0].tolist()
    sampled = tuple(zlib.crc32(tokens[row].encode()) for row in sampled_rows)
    return Chunk(chunk.stem, chunk.source, chunk.weight, words, sampled)


def _tally_uses(tokens: list[str], numbers: AnyIds) -> NDArray[np.int64]:
    """Return a row for each distinct token, with the columns from FREE_CASE on."""

    def token_at(offset: int, token: str) -> NDArray[np.bool_]:
        """Tell, for each position in the text, whether `token` is `offset` positions later."""
        number = tokens.index(token) if token in tokens else -1
        return np.roll(numbers == number, -offset)

    forced = capital_is_forced(roles_of(tokens, ()).take(numbers))
    after_hyphen, before_hyphen = token_at(-1, "-"), token_at(1, "-")
    # A part of a code is joined by hyphens to a number, or to two more words.
    in_code = after_hyphen & (before_hyphen | token_at(-2, NUMBER) | token_at(-3, "-"))
    in_code |= before_hyphen & (token_at(2, NUMBER) | token_at(3, "-"))
    continues = np.array([token[0].islower() or token in (NUMBER, ",", ";") for token in tokens])
    before_period = token_at(1, ".") & ~token_at(2, START)
    before_inner_period = token_at(1, ".") & np.roll(continues.take(numbers), -2)
    uses = [~forced, forced, before_period, before_hyphen, in_code, before_inner_period]
    return np.stack([np.bincount(numbers[use], minlength=len(tokens)) for use in uses], axis=1)
