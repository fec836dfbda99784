"""A model as ARPA text, which KenLM, SRILM and other toolkits read."""

from collections.abc import Iterator
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.tables.model_file import ModelFile, replacing
from foreword.tables.ngrams import Tables
from foreword.vocabulary import START_ID, Ids
from foreword_builder.count import Floats

_END = "</s>"
_NEVER = -99  # ARPA's log probability for <s>


class _Rows(NamedTuple):
    ngrams: Ids  # a row for each, oldest token first
    values: Floats


def export_arpa(model: ModelFile, path: Path) -> None:
    tables = Tables(model)
    tokens = model.lexicon().tokens
    orders = _complete_orders(tables)
    with replacing(path) as file:
        counts = (len(ngrams) + (ngrams.shape[1] == 1) for ngrams, _, _ in orders)
        header = "".join(f"ngram {order}={count}\n" for order, count in enumerate(counts, 1))
        file.write(f"\\data\\\n{header}".encode())
        for order, table in enumerate(orders, 1):
            file.write(f"\n\\{order}-grams:\n".encode())
            file.writelines(line.encode() for line in _lines(*table, tokens, tables))
        file.write(b"\n\\end\\\n")


def _complete_orders(tables: Tables) -> list[tuple[Ids, Floats, Floats]]:
    """N-grams, probabilities and back-off weights, with NaN for what is not stored.

    ARPA wants each n-gram's prefix and suffix listed too, which our tables can do without.
    """
    followers = [_Rows(np.arange(len(tables.unigrams), dtype=np.int32)[:, None], tables.unigrams)]
    contexts = []
    rows = np.zeros((1, 0), np.int32)
    for level in tables.levels:
        oldest, codes = level.contexts.unpack(0, len(level.contexts))
        rows = np.column_stack([oldest, rows.repeat(level.context_rows.row_lengths(), 0)])
        rows = rows.astype(np.int32)
        contexts.append(_Rows(rows, tables.backoffs[codes]))
        predicted, codes = level.followers.unpack(0, len(level.followers))
        ngrams = np.column_stack([rows.repeat(level.follower_rows.row_lengths(), 0), predicted])
        followers.append(_Rows(ngrams.astype(np.int32), tables.probabilities[codes]))
    contexts.append(_Rows(followers[-1].ngrams[:0], np.zeros(0)))

    orders: list[tuple[Ids, Floats, Floats]] = []
    for stored, weighted in zip(reversed(followers), reversed(contexts), strict=True):
        needed = [orders[0][0][:, :-1], orders[0][0][:, 1:]] if orders else []
        every = np.concatenate([stored.ngrams, weighted.ngrams, *needed])
        as_bytes = every.astype(">u4", order="C").view(f"V{4 * every.shape[1]}").ravel()
        _, firsts, places = np.unique(as_bytes, return_index=True, return_inverse=True)
        probabilities, backoffs = np.full((2, len(firsts)), np.nan)
        probabilities[places[: len(stored.ngrams)]] = stored.values
        backoffs[places[len(stored.ngrams) :][: len(weighted.ngrams)]] = weighted.values
        orders.insert(0, (every[firsts], probabilities, backoffs))
    return orders


def _lines(
    ngrams: Ids, probabilities: Floats, backoffs: Floats, tokens: list[str], tables: Tables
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
