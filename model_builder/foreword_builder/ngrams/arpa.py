"""Exporting a model as ARPA text, which KenLM, SRILM and other toolkits read.

ARPA requires each n-gram's prefix and suffix to be listed too, which our tables do not. So the
orders are completed from the highest down, through scratch files that each hold a range of first
tokens.
"""

import shutil
from collections.abc import Iterator
from math import isnan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import START_ID, AnyIds
from foreword.model.model_file import ModelFile, replacing
from foreword.model.ngrams import Tables
from foreword_builder.execution.task_runner import scratch_folder
from foreword_builder.ngrams.count import FloatArray

_END = "</s>"
_START_LOG_PROBABILITY = -99  # ARPA's convention for <s>, which is never predicted
_BATCH = 200_000  # rows
_LINES_AT_A_TIME = 100_000
_NO_CODE = -1


class _NgramBuckets:
    """Scratch files that sort and deduplicate more n-grams than fit in memory.

    A row holds an n-gram's tokens, oldest first, and then the codes of its probability and its
    back-off weight.
    """

    def __init__(self, folder: Path, tables: Tables) -> None:
        self._folder = folder
        count = sum(len(level.followers) for level in tables.levels) // _BATCH + 1
        # A token begins n-grams about as often as it ends them.
        shares = np.cumsum(tables.unigrams, dtype=float)
        self._bucket_of = (shares / shares[-1] * (count - 1)).astype(int)

    def add(
        self,
        ngrams: AnyIds,
        probabilities: AnyIds | int = _NO_CODE,
        backoffs: AnyIds | int = _NO_CODE,
    ) -> None:
        order = ngrams.shape[1]
        rows = np.empty((len(ngrams), order + 2), np.int32)
        rows[:, :order], rows[:, -2], rows[:, -1] = ngrams, probabilities, backoffs
        buckets = self._bucket_of[ngrams[:, 0]]
        for bucket in np.unique(buckets):
            with (self._folder / f"{order}-{bucket:06}").open("ab") as file:
                file.write(rows[buckets == bucket].data)

    def take(self, order: int) -> Iterator[tuple[AnyIds, AnyIds]]:
        """Yield each bucket's distinct n-grams, sorted, with their two codes, and delete it."""
        for path in sorted(self._folder.glob(f"{order}-*")):
            rows = np.fromfile(path, np.int32).reshape(-1, order + 2)
            path.unlink()
            rows = rows[np.lexsort(rows[:, :order].T[::-1])]
            firsts = np.flatnonzero(np.diff(rows[:, :order], axis=0, prepend=-1).any(axis=1))
            # An n-gram may have been added several times. A real code is greater than _NO_CODE.
            yield rows[firsts, :order], np.maximum.reduceat(rows[:, order:], firsts)


def export_arpa(model: ModelFile, path: Path) -> None:
    """Write `model` to `path` in ARPA format, replacing the file only once it is complete."""
    tables = Tables(model)
    tokens = model.lexicon().tokens
    orders = range(1, len(tables.levels) + 2)
    counts = dict.fromkeys(orders, 0)
    counts[1] = 1  # START gives an extra line, since ARPA has both <s> and </s>
    # _NO_CODE indexes the last value of each, which is NaN.
    probabilities = np.append(tables.probabilities, np.nan)
    backoffs = np.append(tables.backoffs, np.nan)
    with scratch_folder(path.parent) as scratch, replacing(path) as output:
        buckets = _NgramBuckets(scratch, tables)
        _add_stored_ngrams(buckets, tables)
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


def _add_stored_ngrams(buckets: _NgramBuckets, tables: Tables) -> None:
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


def _contexts(tables: Tables, length: int, indexes: NDArray[np.int64]) -> AnyIds:
    """Return the tokens of some contexts of one length. `indexes` must not decrease."""
    columns = []
    for level in reversed(tables.levels[:length]):
        oldest, _ = level.contexts.unpack(indexes[0], indexes[-1] + 1)
        columns.append(oldest[indexes - indexes[0]])
        indexes = level.context_rows.owners(indexes)
    return np.column_stack(columns)


def _lines(
    ngrams: AnyIds,
    probabilities: FloatArray,
    backoffs: FloatArray,
    tokens: list[str],
    tables: Tables,
) -> Iterator[str]:
    """Yield an ARPA line for each n-gram. NaN stands for a value that the model does not store."""
    for start in range(0, len(ngrams), _LINES_AT_A_TIME):
        batch = slice(start, start + _LINES_AT_A_TIME)
        logs = np.log10(probabilities[batch]).tolist()
        log_backoffs = np.log10(backoffs[batch]).tolist()
        for ids, log, backoff in zip(ngrams[batch].tolist(), logs, log_backoffs, strict=True):
            *history, last = ids
            if isnan(log):  # not stored, but needed as a prefix or suffix
                log = min(np.log10(tables.score(history, last)), 0)
            weight = "" if isnan(backoff) else f"\t{backoff:.5f}"
            if ids == [START_ID]:  # START stands for both ends of a paragraph
                yield f"{_START_LOG_PROBABILITY}\t{tokens[START_ID]}{weight}\n"
                weight = ""
            words = [*(tokens[i] for i in history), _END if last == START_ID else tokens[last]]
            yield f"{log:.5f}\t{' '.join(words)}{weight}\n"
