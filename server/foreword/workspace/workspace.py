"""The one list of open documents, and which of their blocks is being written.

A block is a run of lines that is parsed as a unit, and is usually a paragraph. Predictions in one
draw on its "surroundings": the rest of its document, the other open ones, and the indexed files.
"""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from foreword.learning.known_words import KnownWords
from foreword.learning.scope import LearningScope
from foreword.model.vocabulary import Vocabulary
from foreword.runtime.background import Host
from foreword.text.document import LONGEST_DOCUMENT, Document, Position
from foreword.text.syntax import Syntax
from foreword.workspace.active_block import ActiveBlock
from foreword.workspace.buffer import Buffer
from foreword.workspace.user_corpus import UserCorpus

_SLICE_S = 0.002  # the time spent on tokenising between two of the editor's messages


@dataclass
class _OpenDocument:
    name: str
    path: Path | None
    buffer: Buffer | None = None  # its tokens, while learning is on


class Workspace:
    """Follows the open documents and, while learning is on, keeps the user corpus up with them."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._documents: dict[Document, _OpenDocument] = {}  # the last one activated comes last
        self._corpus: UserCorpus | None = None  # None while learning is off
        self._focus: tuple[Document, int] | None = None  # the block last edited or asked about
        self._active: ActiveBlock | None = None  # made for the focus by `activate`
        self._is_catching_up = False

    def learn(self, scope: LearningScope, vocabularies: Sequence[Vocabulary]) -> None:
        """Learn from the open documents and from the files in scope.

        The vocabularies only say which words are known, and how they are capitalised.
        """
        old = self._corpus
        if old and (old.scope, old.known_words.vocabularies) == (scope, tuple(vocabularies)):
            return
        self.stop_learning()
        corpus = UserCorpus(scope, KnownWords(vocabularies), self._host, self._invalidate)
        for document, opened in self._documents.items():
            opened.buffer = corpus.buffer_for(document, opened.path)
        self._corpus = corpus
        self._invalidate()

    def stop_learning(self) -> None:
        if self._corpus:
            self._corpus.stop()
            self._corpus = None
            for opened in self._documents.values():
                opened.buffer = None
            self._invalidate()

    def open(self, text: str, syntax: Syntax, path: Path | None = None, name: str = "") -> Document:
        document = Document(text, syntax)
        self._check_length(document)
        path = Path(os.path.realpath(path)) if path else None
        buffer = self._corpus.buffer_for(document, path) if self._corpus else None
        self._documents[document] = _OpenDocument(name, path, buffer)
        self._invalidate()
        return document

    def find(self, name: str) -> Document | None:
        """Return the document that was opened under a name, if it is still open."""
        for document, opened in reversed(self._documents.items()):
            if opened.name == name:
                return document
        return None

    def edit(self, document: Document, start: Position, end: Position, text: str) -> None:
        change = document.edit(start, end, text)
        self._check_length(document)
        if buffer := self._documents[document].buffer:
            buffer.apply(change)
        if change.removed == change.added == 1:  # the edit has changed one block, and no other
            self._move_focus(document, change.first)
        else:
            self._focus = None
            self._invalidate()

    def close(self, document: Document) -> None:
        if self._documents.pop(document).path:
            self.files_changed()  # the file on disk now replaces the buffer, and may have changed
        if self._focus and self._focus[0] is document:
            self._focus = None
        self._invalidate()

    def files_changed(self) -> None:
        if self._corpus:
            self._corpus.request_scan(is_urgent=True)

    def activate(self, document: Document, block: int) -> ActiveBlock:
        """Make a block the one being written, and return it with its surroundings."""
        self._move_focus(document, block)
        if not self._active:
            opened = self._documents.pop(document)
            self._documents[document] = opened  # which moves it to the end
            surroundings = None
            if self._corpus and (buffer := opened.buffer):
                others = [other for other in reversed(self._buffers()) if other is not buffer]
                # Neither the old text of this block nor the saved copy of an open file may count.
                self._corpus.leave_out_stale_text(buffer, block, others)
                surroundings = self._corpus.surroundings(buffer, block, others)
            self._active = ActiveBlock(document, block, surroundings)
        return self._active

    def _buffers(self) -> list[Buffer]:
        return [opened.buffer for opened in self._documents.values() if opened.buffer]

    def _move_focus(self, document: Document, block: int) -> None:
        if self._corpus:
            self._corpus.request_scan()  # this acts only once in a few seconds
        if self._focus != (document, block):
            self._focus = (document, block)
            self._invalidate()

    def _invalidate(self) -> None:
        """Drop the active block, since text outside it has changed, and schedule reading that."""
        self._active = None
        if self._corpus and not self._is_catching_up:
            self._is_catching_up = True
            self._host.post(self._catch_up)

    def _catch_up(self, is_continued: bool = False) -> None:
        """Tokenise unread blocks for one slice of time, and post another slice if more remain."""
        until = time.perf_counter() + _SLICE_S
        document, block = self._focus or (None, None)
        for buffer in self._buffers():
            if not buffer.catch_up(until, skipped=block if buffer.document is document else None):
                self._host.post(partial(self._catch_up, is_continued=True))
                return
        if is_continued:  # a block that was activated between two slices lacks the later text
            self._active = None
        self._is_catching_up = False

    def _check_length(self, document: Document) -> None:
        if document.is_too_long:
            self._host.warn(
                f"A document of over {LONGEST_DOCUMENT // 10**6} million characters gets no "
                "suggestions. Split it to get them."
            )
