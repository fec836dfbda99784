"""A model as ARPA text, which KenLM, SRILM and other toolkits read.

ARPA wants each n-gram's prefix and suffix listed too, which our tables can do without. So orders
are completed from the longest down, through scratch files that each hold a range of first tokens.
"""

import shutil
from collections.abc import Iterator
from math import isnan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import START_ID, ModelIds
from foreword.model.model_file import ModelFile, replacing
from foreword.model.ngrams import Tables
from foreword_builder.execution.task_runner import scratch_folder
from foreword_builder.ngrams.count import Floats

_END = "</s>"
_NEVER = -99  # ARPA's log probability for <s>
_BATCH = 200_000  # rows
_NO_CODE = -1


class _Buckets:
    """Rows of an n-gram's tokens, oldest first, then the codes of its probability and back-off."""

    def __init__(self, folder: Path, tables: Tables) -> None:
        self._folder = folder
        count = sum(len(level.followers) for level in tables.levels) // _BATCH + 1
        # A token begins n-grams about as often as it ends them.
        shares = np.cumsum(tables.unigrams, dtype=float)
        self._bucket_of = (shares / shares[-1] * (count - 1)).astype(int)

    def add(
        self,
        ngrams: ModelIds,
        probabilities: ModelIds | int = _NO_CODE,
        backoffs: ModelIds | int = _NO_CODE,
    ) -> None:
        order = ngrams.shape[1]
        rows = np.empty((len(ngrams), order + 2), np.int32)
        rows[:, :order], rows[:, -2], rows[:, -1] = ngrams, probabilities, backoffs
        buckets = self._bucket_of[ngrams[:, 0]]
        for bucket in np.unique(buckets):
            with (self._folder / f"{order}-{bucket:06}").open("ab") as file:
                file.write(rows[buckets == bucket].data)

    def take(self, order: int) -> Iterator[tuple[ModelIds, ModelIds]]:
        """Each bucket's distinct n-grams, in order, and their two codes."""
        for path in sorted(self._folder.glob(f"{order}-*")):
            rows = np.fromfile(path, np.int32).reshape(-1, order + 2)
            path.unlink()
            rows = rows[np.lexsort(rows[:, :order].T[::-1])]
            firsts = np.flatnonzero(np.diff(rows[:, :order], axis=0, prepend=-1).any(axis=1))
            yield rows[firsts, :order], np.maximum.reduceat(rows[:, order:], firsts)


def export_arpa(model: ModelFile, path: Path) -> None:
    tables = Tables(model)
    tokens = model.lexicon().tokens
    orders = range(1, len(tables.levels) + 2)
    counts = {order: int(order == 1) for order in orders}  # one token of ours gives two lines
    # _NO_CODE reads the last of each, which is NaN.
    probabilities, backoffs = (
        np.append(t, np.nan) for t in (tables.probabilities, tables.backoffs)
    )
    with scratch_folder(path.parent) as scratch, replacing(path) as output:
        buckets = _Buckets(scratch, tables)
        _add_what_is_stored(buckets, tables)
        for order in reversed(orders):
            with (scratch / f"lines{order}").open("wb") as file:
                for ngrams, codes in buckets.take(order):
                    counts[order] += len(ngrams)
                    if order > 1:
                        buckets.add(ngrams[:, :-1])
                        buckets.add(ngrams[:, 1:])
                    values = (
                        probabilities[codes[:, 0]] if order > 1 else tables.unigrams[ngrams[:, 0]]
                    )
                    lines = _lines(
                        ngrams, values.astype(float), backoffs[codes[:, 1]], tokens, tables
                    )
                    file.writelines(line.encode() for line in lines)
        header = "".join(f"ngram {order}={count}\n" for order, count in counts.items())
        output.write(f"\\data\\\n{header}".encode())
        for order in orders:
            output.write(f"\n\\{order}-grams:\n".encode())
            with (scratch / f"lines{order}").open("rb") as file:
                shutil.copyfileobj(file, output)
        output.write(b"\n\\end\\\n")


def _add_what_is_stored(buckets: _Buckets, tables: Tables) -> None:
    buckets.add(np.arange(len(tables.unigrams), dtype=np.int32)[:, None])
    for length, level in enumerate(tables.levels, 1):
        for start in range(0, len(level.contexts), _BATCH):
            indexes = np.arange(start, min(start + _BATCH, len(level.contexts)))
            _, codes = level.contexts.unpack(start, start + _BATCH)
            buckets.add(_contexts(tables, length, indexes), backoffs=codes.astype(np.int32))
        for start in range(0, len(level.followers), _BATCH):
            predicted, codes = level.followers.unpack(start, start + _BATCH)
            owners = level.follower_rows.owners(np.arange(start, start + len(codes)))
            ngrams = np.column_stack([_contexts(tables, length, owners), predicted])
            buckets.add(ngrams, probabilities=codes.astype(np.int32))


def _contexts(tables: Tables, length: int, indexes: NDArray[np.int64]) -> ModelIds:
    """The tokens of some contexts of one length. `indexes` rise."""
    columns = []
    for level in reversed(tables.levels[:length]):
        oldest, _ = level.contexts.unpack(indexes[0], indexes[-1] + 1)
        columns.append(oldest[indexes - indexes[0]])
        indexes = level.context_rows.owners(indexes)
    return np.column_stack(columns)


def _lines(
    ngrams: ModelIds, probabilities: Floats, backoffs: Floats, tokens: list[str], tables: Tables
) -> Iterator[str]:
    for start in range(0, len(ngrams), 100_000):
        batch = (column[start : start + 100_000] for column in (probabilities, backoffs))
        logs = (np.log10(column).tolist() for column in batch)
        for ids, log, backoff in zip(ngrams[start : start + 100_000].tolist(), *logs, strict=True):
            *history, last = ids
            if isnan(log):
                log = min(np.log10(tables.score(history, last)), 0)
            weight = "" if isnan(backoff) else f"\t{backoff:.5f}"
            if ids == [START_ID]:  # one token of ours is both ends of a paragraph
                yield f"{_NEVER}\t{tokens[START_ID]}{weight}\n"
                weight = ""
            words = [*(tokens[i] for i in history), _END if last == START_ID else tokens[last]]
            yield f"{log:.5f}\t{' '.join(words)}{weight}\n"
