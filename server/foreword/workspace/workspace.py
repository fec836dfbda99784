"""The open documents, the library that learns from them, and the one Place in them."""

import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.model.vocabulary import Vocabulary
from foreword.runtime.background import Host
from foreword.text.document import LONGEST_DOCUMENT, Document, Position
from foreword.text.syntax import Syntax
from foreword.workspace.active_block import ActiveBlock
from foreword.workspace.user_corpus import UserCorpus

_SLICE_S = 0.002  # reading done between two messages


class Workspace:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._paths: dict[Document, Path | None] = {}
        self._corpus: UserCorpus | None = None
        self._place: ActiveBlock | None = None
        self._is_catching_up = False

    def learn(self, scope: LearningScope, vocabularies: Sequence[Vocabulary]) -> None:
        """The vocabularies only say which words are known, and how they are capitalised."""
        old = self._corpus
        if old and (old.scope, old.known_words.vocabularies) == (scope, tuple(vocabularies)):
            return
        self.stop_learning()
        self._corpus = UserCorpus(scope, KnownWords(vocabularies), self._host, self._changed)
        for document, path in self._paths.items():
            self._corpus.open(document, path)
        self._changed()

    def stop_learning(self) -> None:
        if self._corpus:
            self._corpus.stop()
            self._corpus = None
            self._changed()

    def open(self, text: str, syntax: Syntax, path: Path | None = None) -> Document:
        document = Document(text, syntax)
        self._check_length(document)
        self._paths[document] = path and Path(os.path.realpath(path))
        if self._corpus:
            self._corpus.open(document, self._paths[document])
        self._changed()
        return document

    def edit(self, document: Document, start: Position, end: Position, text: str) -> None:
        change = document.edit(start, end, text)
        self._check_length(document)
        if self._corpus:
            self._corpus.edit(document, change)
        if change.removed == change.added == 1:
            self.place_at(document, change.first)
        else:
            self._place = None
            self._changed()

    def close(self, document: Document) -> None:
        del self._paths[document]
        if self._corpus:
            self._corpus.close(document)
        if self._place and self._place.document is document:
            self._place = None
        self._changed()

    def files_changed(self) -> None:
        if self._corpus:
            self._corpus.look_for_changes(urgently=True)

    def place_at(self, document: Document, block: int) -> ActiveBlock:
        if self._corpus:
            self._corpus.look_for_changes()
        if not self._place or (self._place.document, self._place.block) != (document, block):
            self._place = ActiveBlock(document, block, self._corpus)
            self._start_catching_up()  # on the block that was left
        return self._place

    def _changed(self) -> None:
        """Something other than the block being written has."""
        if self._place:
            self._place = ActiveBlock(self._place.document, self._place.block, self._corpus)
        self._start_catching_up()

    def _start_catching_up(self) -> None:
        if self._corpus and not self._is_catching_up:
            self._is_catching_up = True
            self._host.post(self._catch_up)

    def _catch_up(self, took_long: bool = False) -> None:
        """Read open documents, a slice at a time, but not the words being typed."""
        sparing = (self._place.document, self._place.block) if self._place else None
        if self._corpus and not self._corpus.catch_up(time.perf_counter() + _SLICE_S, sparing):
            self._host.post(partial(self._catch_up, took_long=True))
            return
        if took_long:  # answers may have been given meanwhile, without what has now been read
            self._changed()
        self._is_catching_up = False

    def _check_length(self, document: Document) -> None:
        if document.is_too_long:
            self._host.warn(
                f"A document of over {LONGEST_DOCUMENT // 10**6} million characters gets no "
                "suggestions. Split it to get them."
            )
