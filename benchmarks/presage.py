"""Compare Foreword with Presage, retrained on the same corpus. Both learn from each writer's past.

    python -m benchmarks.presage CORPUS SET...

A set is a folder with documents to type in `typed` and the writer's others in `past`. Presage
comes from Debian's libpresage1v5 and libpresage-data. It is called in this process, with no
protocol to pay for, and its lower-case answers are given their usual capitals.
"""

import ctypes
import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import SERVER, scratch_home
from foreword.model.ids import FIRST_WORD
from foreword.model.model_file import BUNDLED_MODEL, open_model
from foreword_builder.build import count_ngrams
from foreword_builder.corpus.chunks import tokenise_corpus
from foreword_builder.evaluation.evaluate import first_words
from foreword_builder.evaluation.typist import WORD, type_word
from foreword_builder.execution.task_runner import local_runner
from foreword_builder.ngrams.count import read_counts
from foreword_builder.recipe import Recipe, source_at
from foreword_builder.vocabulary.lexicon import make_lexicon
from foreword_builder.vocabulary.word_counts import merge_tallies
from tests.support.client import Client

WORDS = 1000  # typed from each set
COLUMNS = {1: "word", 2: "word_1, word", 3: "word_2, word_1, word"}
# The end of a text after which a sentence starts: nothing, a line break, or the likes of `?" `.
SENTENCE_START = re.compile(r"(^|\n|[.!?]\W* )$")

# Given a document's number and its text so far, it returns what three suggestions would append.
Suggest = Callable[[int, str], list[str]]


def ngrams_in(corpus: Path, scratch: Path, min_count: int) -> Iterator[list[tuple[str | int, ...]]]:
    """Yield batches of a corpus's n-grams up to order 3, as rows of words and then a count."""
    recipe = Recipe((source_at(corpus),), order=3, smoothing="katz")
    with local_runner(scratch, quiet=True) as runner:
        chunks = tokenise_corpus(recipe, runner)
        # Presage has no words with apostrophes, and would paste one into its SQL.
        every = merge_tallies(chunks, runner, keep_case=False)
        words = list(islice((word for word in every if "'" not in word.spelling), 100_000))
        yield [(word.spelling, word.occurrences) for word in words]
        lexicon = make_lexicon(words, 1, ())
        tokens = np.array(lexicon.tokens, object)
        for shard in count_ngrams(recipe, chunks, lexicon, runner)[0]:
            pairs, slices = read_counts(shard)
            tables = [(pairs.adjusted_counts, pairs.oldest[pairs.contexts], pairs.tokens)]
            for (triples,) in slices:
                middle = pairs.oldest[triples.parents[triples.contexts]]
                tables.append(
                    (
                        triples.adjusted_counts,
                        triples.oldest[triples.contexts],
                        middle,
                        triples.tokens,
                    )
                )
            for adjusted_counts, *ids in tables:
                kept = (adjusted_counts >= min_count) & (np.min(ids, axis=0) >= FIRST_WORD)
                counts = adjusted_counts[kept].astype(int).tolist()
                yield list(zip(*(tokens[column[kept]] for column in ids), counts, strict=True))


def train(corpus: Path, database: Path, min_count: int) -> None:
    """Fill Presage's tables directly, since its own `text2ngram` would take hours."""
    with closing(sqlite3.connect(database)) as tables, tables:
        for order, columns in COLUMNS.items():
            typed = ", ".join(f"{column} TEXT" for column in columns.split(", "))
            tables.execute(f"CREATE TABLE _{order}_gram ({typed}, count INTEGER)")
        for rows in filter(None, ngrams_in(corpus, database.parent, min_count)):
            order = len(rows[0]) - 1
            tables.executemany(f"INSERT INTO _{order}_gram VALUES (?{', ?' * order})", rows)
        for order, columns in COLUMNS.items():
            tables.execute(f"CREATE UNIQUE INDEX by{order} ON _{order}_gram ({columns})")


def presage(general: Path, personal: Path) -> Suggest:
    """Load Presage with a general and a personal database, and return its predictor."""
    library = ctypes.CDLL("libpresage.so.1")
    past, future = ctypes.create_string_buffer(10**6), ctypes.create_string_buffer(1)
    stream = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(lambda address: address)
    handle = ctypes.c_void_p()
    library.presage_new(stream, past, stream, future, ctypes.byref(handle))
    for name, value in {
        "Predictors.DefaultSmoothedNgramPredictor.DBFILENAME": general,
        "Predictors.UserSmoothedNgramPredictor.DBFILENAME": personal,
        "Selector.SUGGESTIONS": 3,
        "Selector.REPEAT_SUGGESTIONS": "yes",
    }.items():
        assert not library.presage_config_set(
            handle, f"Presage.{name}".encode(), str(value).encode()
        )
    lexicon = open_model(BUNDLED_MODEL).lexicon()
    usual = {t.lower(): t for _, t in sorted(zip(lexicon.frequencies, lexicon.tokens, strict=True))}

    # The default argument keeps the callback alive for as long as Presage may call it.
    def predict(_: int, text: str, stream: object = stream) -> list[str]:
        past.value = text.encode()
        answers = ctypes.POINTER(ctypes.c_char_p)()
        library.presage_predict(handle, ctypes.byref(answers))
        words = [usual.get(w := a.decode(errors="replace"), w) for a in _until_null(answers)]
        library.presage_free_string_array(answers)
        if SENTENCE_START.search(text[-5:]):
            return [word[:1].upper() + word[1:] for word in words]
        prefix = re.search(r"[\w']*$", text[-40:].replace("’", "'"))[0].lower()
        return [word[len(prefix) :] for word in words if word.lower().startswith(prefix)]

    return predict


def _until_null(strings: Any) -> Iterator[bytes]:
    index = 0
    while strings and strings[index] is not None:
        yield strings[index]
        index += 1


def foreword(client: Client) -> Suggest:
    """Return a predictor that types into a running Foreword server."""
    current, sent = None, ""

    def end_of(text: str) -> tuple[int, int]:
        return text.count("\n"), len(text.rpartition("\n")[2])

    def predict(document: int, text: str) -> list[str]:
        nonlocal current, sent
        if document != current:
            client.open("", language="plaintext")
            current, sent = document, ""
        client.insert(text[len(sent) :], *end_of(sent))
        line, column = end_of(sent := text)
        edits = (item["textEdit"] for item in client.items(line, column)[:3])
        begun = ((edit["newText"], column - edit["range"]["start"]["character"]) for edit in edits)
        return [new[typed:] if text.endswith(new[:typed]) else "" for new, typed in begun]

    return predict


def score(title: str, predict: Suggest, texts: list[str]) -> list[float]:
    """Print a predictor's accuracy on the texts, and return each prediction's milliseconds."""
    typed = []
    for number, text in enumerate(texts):
        suggestions_at = partial(_suggestions_at, predict, number, text)
        typed += [type_word(text, word, suggestions_at) for word in WORD.finditer(text)]
    top1 = 100 * np.mean([word.first_rank == 0 for word in typed])
    top3 = 100 * np.mean([word.first_rank is not None for word in typed])
    savings = 100 * sum(word.keys_saved for word in typed) / sum(word.keys for word in typed)
    print(f"{title:18} top1 {top1:.1f}  top3 {top3:.1f}  savings {savings:.1f}")
    return [1000 * seconds for word in typed for seconds in word.seconds]


def _suggestions_at(predict: Suggest, document: int, text: str, at: int) -> list[str]:
    return predict(document, text[:at])


def main(corpus: str, *sets: str) -> None:
    """Score both predictors on each set, and print their accuracy and latency."""
    theirs, ours = [], []
    with tempfile.TemporaryDirectory() as scratch:
        train(Path(corpus), general := Path(scratch, "general.db"), min_count=2)
        for folder in (Path(name).resolve() for name in sets):
            files = sorted((folder / "typed").iterdir())
            texts = first_words(([file.read_text("utf-8")] for file in files), WORDS)
            train(folder / "past", personal := Path(scratch, f"{folder.name}.db"), min_count=1)
            with scratch_home() as env, Client(SERVER, env) as client:
                client.start(folders=[folder / "past"], general={"positionEncodings": ["utf-32"]})
                client.wait_until_idle()
                ours += score(f"{folder.name}, Foreword", foreword(client), texts)
            os.environ["HOME"] = scratch  # where Presage keeps its profile
            theirs += score(f"{folder.name}, Presage", presage(general, personal), texts)
    for rank in (50, 99):
        slow, fast = np.percentile(theirs, rank), np.percentile(ours, rank)
        print(f"p{rank}: Presage {slow:.1f} ms, Foreword {fast:.2f} ms: {slow / fast:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
