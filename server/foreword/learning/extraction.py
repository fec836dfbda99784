"""From prose to what it may teach. Open documents and files on disk both come through here."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from foreword.files.kinds import OPENING, skip_reason_for_name, skip_reason_for_text
from foreword.learning.known_words import KnownWords
from foreword.learning.token_table import TokenTable
from foreword.model.ids import NO_IDS, OPAQUE_ID, UNKNOWN_ID, TableIds, joined
from foreword.text.document import Document
from foreword.text.fragments import fragments_of
from foreword.text.links import links_in
from foreword.text.markers import OPAQUE_MARKER, QUOTE_MARKER
from foreword.text.secrets.seed_phrases import SeedRoles, seed_phrases
from foreword.text.secrets.unknown_words import hide_unknown_secrets
from foreword.text.tokens import is_term, is_word, tokenise
from foreword.text.wrapping import join_certain_wraps

_SENTENCES_FOR_A_TERM = 3


class BlockTokens(NamedTuple):
    ids: TableIds
    # Each use of a word that the dictionary lacks, outside any running sentence.
    loose: TableIds
    names: tuple[str, ...] = ()  # its tags and wikilinks

    @classmethod
    def of_parts(cls, parts: Iterable["BlockTokens"]) -> "BlockTokens":
        parts = list(parts)
        names = tuple(name for part in parts for name in part.names)
        return cls(joined(part.ids for part in parts), joined(part.loose for part in parts), names)


class DocumentTokens(NamedTuple):
    """A whole document, as other documents may know it."""

    ids: TableIds
    # Its words that could be passwords: unknown to the dictionary, and not vouched for.
    lone: TableIds


class TokenExtractor:
    def __init__(self, known_words: KnownWords) -> None:
        self.words = TokenTable()
        self._known_words = known_words

    def read(self, prose: str) -> BlockTokens:
        """Reading paragraphs one by one gives the same as reading them together."""
        if not prose:
            return BlockTokens(NO_IDS, NO_IDS)
        is_known = self._known_words.knows
        prose = hide_unknown_secrets(join_certain_wraps(prose), is_known)
        if QUOTE_MARKER in prose:
            prose = "\n".join(map(self._without_others_style, prose.split("\n")))
        tokens = self._known_words.in_usual_spelling(tokenise(prose))
        in_fragments = tokenise(" ".join(fragments_of(prose)))
        loose = [token for token in in_fragments if is_word(token) and not is_known(token)]
        return BlockTokens(self.words.ids_of(tokens), self.words.ids_of(loose), links_in(prose))

    def _without_others_style(self, paragraph: str) -> str:
        """Of a quoted one, only the names and the words that show its subject are kept."""
        if not paragraph.startswith(QUOTE_MARKER):
            return paragraph
        tokens = self._known_words.in_usual_spelling(tokenise(paragraph[1:]))
        kept = []
        for token in tokens:
            if is_word(token) and token != "I" and self._known_words.is_topical(token):
                # Only the words of a name stay side by side.
                kept.append(
                    token if token[0].isupper() else f"{OPAQUE_MARKER} {token} {OPAQUE_MARKER}"
                )
            elif kept and not kept[-1].endswith(OPAQUE_MARKER):
                kept.append(OPAQUE_MARKER)
        return " ".join([OPAQUE_MARKER, *kept])

    def lesson(self, reading: BlockTokens) -> DocumentTokens:
        """`reading` is of a whole document, since any part of it can vouch for a word."""
        ids = without_seed_phrases(reading.ids, self.words.seed_roles)
        in_sentences = np.bincount(ids, minlength=len(self.words))
        is_used = in_sentences > 0
        in_sentences -= np.bincount(reading.loose, minlength=len(self.words))
        # A term with digits looks like a short password, so it takes more to vouch for one.
        tokens = self.words.tokens
        doubtful = np.flatnonzero(is_used & (in_sentences < _SENTENCES_FOR_A_TERM)).tolist()
        lone = [word for word in doubtful if in_sentences[word] <= 0 or is_term(tokens[word])]
        return DocumentTokens(ids, np.array(lone, np.int32))

    def shared(self, lesson: DocumentTokens, recurring: Container[str]) -> TableIds:
        """Its tokens without the lone words, except those that stand in two files."""
        tokens = self.words.tokens
        withheld = [word for word in lesson.lone.tolist() if tokens[word] not in recurring]
        return np.where(np.isin(lesson.ids, withheld), np.int32(UNKNOWN_ID), lesson.ids)


def without_seed_phrases(ids: TableIds, roles: SeedRoles) -> TableIds:
    if phrases := list(seed_phrases(ids, roles)):
        ids = ids.copy()
        ids[np.concatenate(phrases)] = OPAQUE_ID
    return ids


def is_writing(document: Document, name: str) -> bool:
    """Logs, keys and files of passwords are not, and teach nothing even to themselves."""
    if document.is_too_long or skip_reason_for_name(name):
        return False
    opening = "".join(document.take(range(len(document.lines)), OPENING)) or document.lines[0]
    return not skip_reason_for_text(opening[:OPENING], document.syntax)
