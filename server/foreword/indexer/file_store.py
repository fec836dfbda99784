"""The tokens of each of the writer's files, from the cache or else from the file itself.

An unknown word that its file never uses in a full sentence is "unconfirmed", and may be a password.
The cache gets only a short digest of such a word. When two files have the same digest, they are
read again to see whether they have the same word. If so the word is "recurring", and is learned.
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
from foreword.indexer.cache import Cache, CacheEntry, Fingerprint
from foreword.indexer.mailboxes import Mailboxes
from foreword.learning.extraction import BlockTokens, TokenExtractor, is_learnable
from foreword.learning.index import LONGEST_TEXT
from foreword.learning.known_words import KnownWords
from foreword.model.ids import FIRST_WORD, NO_IDS, AnyIds, IndexIds, TableIds
from foreword.runtime.logs import log_failure
from foreword.text.document import Document
from foreword.text.encoding import decode
from foreword.text.syntaxes import PLAIN, syntax_of_file
from foreword.text.tokens import SPECIAL_TOKENS, UNKNOWN, is_word

_BATCH = 100  # files to a cache transaction
_DIGEST_PREFIX = "#"  # no token begins with it


class JoinedFiles(NamedTuple):
    """The tokens of all the files, end to end."""

    words: list[str]  # the token of each id
    ids: IndexIds
    spans: dict[str, tuple[int, int]]  # where each file that is learned from lies in `ids`
    recurring: frozenset[str]
    links: dict[str, list[str]]  # each file's tags and wikilinks


class _StoredFile(NamedTuple):
    ids: TableIds | None  # None if it is not learned from. An unconfirmed word has its digest's id
    digests: list[str]
    links: list[str]


class FileStore:
    """Holds the tokens of a changing set of files, and reads only those that are new to it."""

    def __init__(self, known_words: KnownWords, cache: Cache, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes
        self._extractor = TokenExtractor(known_words)
        self._cache = cache
        self._files: dict[Fingerprint, _StoredFile] = {}
        # These are known only for the files that were read, and not for those found in the cache.
        self._unconfirmed: dict[Fingerprint, list[str]] = {}
        self.errors: dict[str, str] = {}  # by path, why a file could not be read

    def update(self, fingerprints: list[Fingerprint], report: Callable[[int], None]) -> bool:
        """Hold exactly these files, and tell whether that is a change. `report` gets a percent."""
        before = set(self._files)
        for fingerprint in before.difference(fingerprints):
            del self._files[fingerprint]
            self._unconfirmed.pop(fingerprint, None)
        new = [fingerprint for fingerprint in fingerprints if fingerprint not in before]
        for start in range(0, len(new), _BATCH):
            if len(new) > _BATCH:
                report(100 * start // len(new))
            self._load(new[start : start + _BATCH])
        return before != self._files.keys()

    def joined(self) -> JoinedFiles:
        """Join the files in order of path, with their tokens numbered afresh for the index."""
        recurring = self._recurring_words()
        # Pages that are never filled cost nothing, and one block is given back whole when freed.
        ids = np.empty(LONGEST_TEXT, np.int32)
        spans = {}
        end = 0
        words, renumbering = self._index_words(recurring)
        for fingerprint, file in sorted(self._files.items()):
            if file.ids is not None:
                start = end
                end = min(start + len(file.ids), LONGEST_TEXT)
                ids[start:end] = renumbering.take(file.ids[: end - start])
                spans[fingerprint.path] = (start, end)
        links = {key.path: file.links for key, file in self._files.items() if file.links}
        return JoinedFiles(words, ids[:end], spans, recurring, links)

    def _load(self, fingerprints: list[Fingerprint]) -> None:
        fresh = {}
        for fingerprint in fingerprints:
            entry = self._cache.get(fingerprint)
            if entry is None:
                entry = self._read(fingerprint)
                # Which messages are the writer's depends on other files, so mail is not cached.
                if entry and not is_mail(fingerprint.path):
                    fresh[fingerprint] = entry
            if entry:
                digests = [word for word in entry.words if word[0] == _DIGEST_PREFIX]
                ids = self._extractor.table.ids_of(entry.words).take(entry.ids)
                self._files[fingerprint] = _StoredFile(ids, digests, entry.links)
        self._cache.put(fresh)

    def _read(self, fingerprint: Fingerprint) -> CacheEntry | None:
        """Read a file from disk. Return None if it cannot be read or is not to be learned from."""
        path = fingerprint.path
        try:
            if entry := self._entry_if_learnable(fingerprint):
                return entry
        except OSError as error:  # it is tried again at the next update
            if not isinstance(error, FileNotFoundError):
                self.errors[path] = f"cannot be read: {error.strerror}."
            return None
        except UnreadableError as error:
            self.errors[path] = str(error)
        except Exception as error:  # whatever one file does to a parser, the others are still read
            log_failure(error)
            self.errors[path] = describe_failure(error)
        self._files[fingerprint] = _StoredFile(None, [], [])  # so that it is not read again
        return None

    def _entry_if_learnable(self, fingerprint: Fingerprint) -> CacheEntry | None:
        if is_mail(fingerprint.path):
            return self._entry_for(fingerprint, self._mailboxes.own_prose(fingerprint))
        path = Path(fingerprint.path)
        text = decode(path.read_bytes())
        document = Document(text, syntax_of_file(path.name) or PLAIN)
        if not is_learnable(document, path.name) or has_encrypted_parts(text):
            return None
        entry = self._entry_for(fingerprint, _long_stretches(document))
        # A file without one word may be encrypted, while its open buffer holds the plain text.
        return None if text.strip() and set(entry.words).issubset(SPECIAL_TOKENS) else entry

    def _entry_for(self, fingerprint: Fingerprint, prose: Iterator[str]) -> CacheEntry:
        extractor = self._extractor
        blocks = BlockTokens.joined(map(extractor.block_tokens, prose))
        document = extractor.document_tokens(blocks)
        tokens = extractor.table.tokens
        unconfirmed = {word: tokens[word] for word in document.unconfirmed.tolist()}
        self._unconfirmed[fingerprint] = list(unconfirmed.values())
        used, ids = np.unique(document.ids, return_inverse=True)
        words = [_digest(tokens[i]) if i in unconfirmed else tokens[i] for i in used.tolist()]
        return CacheEntry(words, ids.astype(np.int32), list(blocks.links))

    def _recurring_words(self) -> frozenset[str]:
        """Find the unconfirmed words that two files have, reading again as few as possible."""
        files_with = Counter(digest for file in self._files.values() for digest in file.digests)
        seen = Counter(word for words in self._unconfirmed.values() for word in words)
        resolved = {_digest(word) for word, files in seen.items() if files > 1}
        for fingerprint, file in sorted(self._files.items()):
            is_needed = any(files_with[d] > 1 and d not in resolved for d in file.digests)
            if is_needed and fingerprint not in self._unconfirmed and self._read(fingerprint):
                words = self._unconfirmed[fingerprint]
                seen.update(words)
                resolved.update(_digest(word) for word in words if seen[word] > 1)
        return frozenset(word for word, files in seen.items() if files > 1)

    def _index_words(self, recurring: frozenset[str]) -> tuple[list[str], AnyIds]:
        """Return the tokens now in use, sorted, and for each id in the table its id among them.

        A digest becomes its word if that is recurring, and otherwise `<unk>`.
        """
        tokens = self._extractor.table.tokens
        is_used = np.zeros(len(tokens), bool)
        for file in self._files.values():
            is_used[NO_IDS if file.ids is None else file.ids] = True
        revealed = {_digest(word): word for word in recurring}
        spellings = {
            index: revealed.get(token, UNKNOWN) if token[0] == _DIGEST_PREFIX else token
            for index, token in enumerate(tokens)
            if index < FIRST_WORD or is_used[index]
        }
        words = [*tokens[:FIRST_WORD], *sorted(filter(is_word, set(spellings.values())))]
        new_ids = {word: index for index, word in enumerate(words)}
        renumbering = np.zeros(len(tokens), np.int32)
        renumbering[list(spellings)] = [new_ids[word] for word in spellings.values()]
        return words, renumbering


def _long_stretches(document: Document) -> Iterator[str]:
    """Yield a document's prose, many blocks at a time, since each tokenising has a fixed cost."""
    parts = document.all_prose()
    while stretch := "\n".join(islice(parts, 50)):
        yield stretch


def _digest(word: str) -> str:
    """Return a hash so short that countless strings share it, and it gives no password away."""
    return _DIGEST_PREFIX + hashlib.blake2s(word.encode(), digest_size=3).hexdigest()
