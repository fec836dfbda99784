"""Behaviour is tested on text with a cursor mark, and judged by the text after accepting."""

import os
import time
from contextlib import contextmanager

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from foreword.engine.engine import Engine
from foreword.learning.cache_folder import cache_folder
from foreword.runtime.background import Host
from foreword.text.document import Position, split_lines
from foreword.text.syntaxes import MARKDOWN

CURSOR = "‸"
NOTE = "We moved the Zorblax cluster on Monday.\n"
SEED_PHRASE = "walnut orbit canyon lizard velvet hammer oyster pigeon tunnel saddle ketchup gravity"
posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX")
SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)


class RecordingHost(Host):
    def __init__(self):
        self.warnings = []
        super().__init__(self.warnings.append)


def texts(*fragments, most):
    return st.lists(st.sampled_from(fragments), max_size=most).map("".join)


def write(path, text=NOTE, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def knows(writer, word="Zorblax", **where):
    return word in writer.words(f"About the {word[:4]}", **where)


def cached_bytes():
    return b"".join(path.read_bytes() for path in cache_folder().rglob("*") if path.is_file())


def position_after(text):
    lines = split_lines(text)
    return Position(len(lines) - 1, len(lines[-1]))


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Writer:
    def __init__(self, engine):
        self.engine = engine

    @classmethod
    def start(cls, folders, settings):
        engine = Engine(settings, folders, RecordingHost())
        engine.host.drain()
        return cls(engine)

    @property
    def warnings(self):
        return self.engine.host.warnings

    @contextmanager
    def at(self, marked, syntax=MARKDOWN, path=None):
        """Open a text, and yield it with the position of its cursor mark, or else of its end."""
        before, _, after = marked.partition(CURSOR)
        document = self.engine.open(before + after, syntax, path)
        try:
            yield document, position_after(before)
        finally:
            self.engine.close(document)

    def completion(self, marked, invoked=True, **where):
        with self.at(marked, **where) as (document, at):
            return self.engine.wait_until_final(lambda: self.engine.complete(document, at, invoked))

    def words(self, marked, **options):
        return [suggestion.text for suggestion in self.completion(marked, **options).suggestions]

    def accept(self, marked, **options):
        prefix, suggestions, _ = self.completion(marked, **options)
        before, _, after = marked.partition(CURSOR)
        return before.removesuffix(prefix) + suggestions[0].text + after

    def ghost(self, marked, **where):
        with self.at(marked, **where) as (document, at):
            return self.engine.wait_until_final(lambda: self.engine.ghost(document, at)).text
