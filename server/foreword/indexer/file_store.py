"""The tokens of the writer's files, from the cache or else from the files themselves.

A lone word (see `DocumentTokens`) may be a password, so the cache gets only a short digest of it. When
two files have the same digest, they are read again to see whether they have the same word.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from foreword.errors import UnreadableError, describe_failure
from foreword.files.kinds import has_encrypted_parts
from foreword.files.mail import is_mail
from foreword.indexer.cache import Cache, Entry, Fingerprint
from foreword.indexer.mailboxes import Mailboxes
from foreword.learning.extraction import BlockTokens, TokenExtractor, is_writing
from foreword.learning.index import LONGEST_TEXT
from foreword.learning.known_words import KnownWords
from foreword.model.ids import FIRST_WORD, NO_IDS, TableIds
from foreword.runtime.logs import log_failure
from foreword.text.document import Document
from foreword.text.encoding import decode
from foreword.text.syntaxes import PLAIN, syntax_of_file
from foreword.text.tokens import SPECIAL_TOKENS, UNKNOWN, is_word

_BATCH = 100  # files to a cache transaction
_DIGEST_SIGN = "#"  # no token begins with it


class Text(NamedTuple):
    """All the files, end to end."""

    words: list[str]
    ids: TableIds  # into `words`
    spans: dict[str, tuple[int, int]]  # where each file lies, if it is writing
    recurring: frozenset[str]  # lone words that stand in two files
    names: dict[str, list[str]]


class _File(NamedTuple):
    ids: TableIds | None  # None if it is not writing. Lone words have the id of their digest
    digests: list[str]
    names: list[str]


class FileStore:
    def __init__(self, known_words: KnownWords, cache: Cache, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes
        self._extractor = TokenExtractor(known_words)
        self._cache = cache
        self._files: dict[Fingerprint, _File] = {}
        self._lone_words: dict[
            Fingerprint, list[str]
        ] = {}  # of the files that were read, not cached
        self.errors: dict[str, str] = {}  # by path, why a file could not be read

    def update(self, fingerprints: list[Fingerprint], report: Callable[[int], None]) -> bool:
        """Hold just these files. True if that changes anything. `report` gets a percentage."""
        before = set(self._files)
        for fingerprint in before.difference(fingerprints):
            del self._files[fingerprint]
            self._lone_words.pop(fingerprint, None)
        new = [fingerprint for fingerprint in fingerprints if fingerprint not in before]
        for start in range(0, len(new), _BATCH):
            if len(new) > _BATCH:
                report(100 * start // len(new))
            self._load(new[start : start + _BATCH])
        return before != self._files.keys()

    def text(self) -> Text:
        recurring = self._recurring_words()
        # Pages that are never filled cost nothing, and one block is given back whole when freed.
        ids = np.empty(LONGEST_TEXT, np.int32)
        spans = {}
        end = 0
        words, renumbering = self._final_words(recurring)
        for fingerprint, file in sorted(self._files.items()):
            if file.ids is not None:
                start = end
                end = min(start + len(file.ids), LONGEST_TEXT)
                ids[start:end] = renumbering.take(file.ids[: end - start])
                spans[fingerprint.path] = (start, end)
        names = {
            fingerprint.path: file.names for fingerprint, file in self._files.items() if file.names
        }
        return Text(words, ids[:end], spans, recurring, names)

    def _load(self, fingerprints: list[Fingerprint]) -> None:
        fresh = {}
        for fingerprint in fingerprints:
            entry = self._cache.get(fingerprint)
            # Which of its messages are the writer's depends on other files, so mail is not cached.
            if (
                entry is None
                and (entry := self._read(fingerprint))
                and not is_mail(fingerprint.path)
            ):
                fresh[fingerprint] = entry
            if entry:
                digests = [word for word in entry.words if word[0] == _DIGEST_SIGN]
                ids = self._extractor.words.ids_of(entry.words).take(entry.ids)
                self._files[fingerprint] = _File(ids, digests, entry.names)
        self._cache.put(fresh)

    def _read(self, fingerprint: Fingerprint) -> Entry | None:
        """None for what is not writing or cannot be read, neither of which is cached."""
        try:
            if entry := self._entry_if_writing(fingerprint):
                return entry
        except OSError as error:  # it is tried again at the next update
            if not isinstance(error, FileNotFoundError):
                self.errors[fingerprint.path] = f"cannot be read: {error.strerror}."
            return None
        except UnreadableError as error:
            self.errors[fingerprint.path] = str(error)
        except Exception as error:  # whatever one file does to a parser, the others are still read
            log_failure(error)
            self.errors[fingerprint.path] = describe_failure(error)
        self._files[fingerprint] = _File(None, [], [])
        return None

    def _entry_if_writing(self, fingerprint: Fingerprint) -> Entry | None:
        if is_mail(fingerprint.path):
            return self._entry_for(fingerprint, self._mailboxes.own_prose(fingerprint))
        path = Path(fingerprint.path)
        text = decode(path.read_bytes())
        document = Document(text, syntax_of_file(path.name) or PLAIN)
        if not is_writing(document, path.name) or has_encrypted_parts(text):
            return None
        entry = self._entry_for(fingerprint, _long_stretches(document))
        # Text without one word may be encrypted, and its buffer the plain text.
        return None if text.strip() and set(entry.words).issubset(SPECIAL_TOKENS) else entry

    def _entry_for(self, fingerprint: Fingerprint, prose: Iterator[str]) -> Entry:
        extractor = self._extractor
        reading = BlockTokens.of_parts(map(extractor.read, prose))
        lesson = extractor.lesson(reading)
        lone = {word: extractor.words.tokens[word] for word in lesson.lone.tolist()}
        self._lone_words[fingerprint] = list(lone.values())
        used, ids = np.unique(lesson.ids, return_inverse=True)
        words = [
            _digest(lone[i]) if i in lone else extractor.words.tokens[i] for i in used.tolist()
        ]
        return Entry(words, ids.astype(np.int32), list(reading.names))

    def _recurring_words(self) -> frozenset[str]:
        holders = Counter(digest for file in self._files.values() for digest in file.digests)
        seen = Counter(word for words in self._lone_words.values() for word in words)
        settled = {_digest(word) for word, files in seen.items() if files > 1}
        for fingerprint, file in sorted(self._files.items()):
            is_needed = any(holders[d] > 1 and d not in settled for d in file.digests)
            if is_needed and fingerprint not in self._lone_words and self._read(fingerprint):
                words = self._lone_words[fingerprint]
                seen.update(words)
                settled.update(_digest(word) for word in words if seen[word] > 1)
        return frozenset(word for word, files in seen.items() if files > 1)

    def _final_words(self, recurring: frozenset[str]) -> tuple[list[str], TableIds]:
        """The words now in use, in order and with no digests; and the way to their ids."""
        tokens = self._extractor.words.tokens
        is_used = np.zeros(len(tokens), bool)
        for file in self._files.values():
            is_used[NO_IDS if file.ids is None else file.ids] = True
        revealed = {_digest(word): word for word in recurring}
        spellings = {
            index: revealed.get(token, UNKNOWN) if token[0] == _DIGEST_SIGN else token
            for index, token in enumerate(tokens)
            if index < FIRST_WORD or is_used[index]
        }
        words = [*tokens[:FIRST_WORD], *sorted(filter(is_word, set(spellings.values())))]
        places = {word: place for place, word in enumerate(words)}
        renumbering = np.zeros(len(tokens), np.int32)
        renumbering[list(spellings)] = [places[word] for word in spellings.values()]
        return words, renumbering


def _long_stretches(document: Document) -> Iterator[str]:
    """Its prose. Each reading has a fixed cost, which short blocks can share."""
    parts = document.all_prose()
    while stretch := "\n".join(islice(parts, 50)):
        yield stretch


def _digest(word: str) -> str:
    """Short enough that countless strings share each one."""
    return _DIGEST_SIGN + hashlib.blake2s(word.encode(), digest_size=3).hexdigest()
