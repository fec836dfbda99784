"""Turning prose into the tokens that may be learned. Open documents and files both pass here.

A word that no model knows could be a password. It is "confirmed" as an ordinary word once its
document uses it in a full sentence. An unconfirmed word is suggested in its own document only,
unless a second file has it too.

Two tokens stand in for text that is left out. `<unk>` (UNKNOWN_ID) is a word that is withheld, and
`<other>` (OPAQUE_ID, or OPAQUE_MARKER in prose) is anything else, such as code or a secret.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from foreword.files.kinds import OPENING_CHARACTERS, skip_reason_for_name, skip_reason_for_text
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
from foreword.text.wrapping import join_unambiguous_wraps

# A term is a word with digits, such as `k8s`. It looks like a short password, so it is confirmed
# only by this many uses in full sentences.
_USES_FOR_A_TERM = 3


class BlockTokens(NamedTuple):
    """The tokens of a stretch of prose."""

    ids: TableIds
    unknown_in_fragments: TableIds  # each use of an unknown word outside any full sentence
    links: tuple[str, ...] = ()  # its tags and wikilinks

    @classmethod
    def joined(cls, parts: Iterable["BlockTokens"]) -> "BlockTokens":
        parts = list(parts)
        return cls(
            joined(part.ids for part in parts),
            joined(part.unknown_in_fragments for part in parts),
            tuple(link for part in parts for link in part.links),
        )


class DocumentTokens(NamedTuple):
    """The tokens of a whole document, and which of its unknown words it does not confirm."""

    ids: TableIds
    unconfirmed: TableIds


class TokenExtractor:
    """Tokenises a `Document`'s prose, from which labelled passwords are already gone.

    It hides the further secrets that only a knowledge of words reveals.
    """

    def __init__(self, known_words: KnownWords) -> None:
        self.table = TokenTable()
        self._known_words = known_words

    def block_tokens(self, prose: str) -> BlockTokens:
        """Tokenise some paragraphs. Doing so one by one or all together gives the same tokens."""
        if not prose:
            return BlockTokens(NO_IDS, NO_IDS)
        is_known = self._known_words.knows
        prose = hide_unknown_secrets(join_unambiguous_wraps(prose), is_known)
        if QUOTE_MARKER in prose:
            prose = "\n".join(map(self._topic_words_if_quoted, prose.split("\n")))
        tokens = self._known_words.in_usual_spelling(tokenise(prose))
        in_fragments = tokenise(" ".join(fragments_of(prose)))
        unknown = [token for token in in_fragments if is_word(token) and not is_known(token)]
        return BlockTokens(self.table.ids_of(tokens), self.table.ids_of(unknown), links_in(prose))

    def document_tokens(self, all_blocks: BlockTokens) -> DocumentTokens:
        """Hide a whole document's seed phrases, and find the words that it does not confirm."""
        ids = without_seed_phrases(all_blocks.ids, self.table.seed_roles)
        uses = np.bincount(ids, minlength=len(self.table))
        in_fragments = np.bincount(all_blocks.unknown_in_fragments, minlength=len(self.table))
        in_sentences = uses - in_fragments
        tokens = self.table.tokens
        seldom = np.flatnonzero((uses > 0) & (in_sentences < _USES_FOR_A_TERM)).tolist()
        unconfirmed = [word for word in seldom if in_sentences[word] <= 0 or is_term(tokens[word])]
        return DocumentTokens(ids, np.array(unconfirmed, np.int32))

    def shareable_ids(self, document: DocumentTokens, recurring: Container[str]) -> TableIds:
        """Return a document's ids with `<unk>` for each unconfirmed word that does not recur."""
        tokens = self.table.tokens
        withheld = [word for word in document.unconfirmed.tolist() if tokens[word] not in recurring]
        return np.where(np.isin(document.ids, withheld), np.int32(UNKNOWN_ID), document.ids)

    def _topic_words_if_quoted(self, paragraph: str) -> str:
        """Reduce a quoted paragraph to its names and rare words, so that no style is learned."""
        if not paragraph.startswith(QUOTE_MARKER):
            return paragraph
        tokens = self._known_words.in_usual_spelling(tokenise(paragraph[1:]))
        kept = []
        for token in tokens:
            # `I` has a capital, but is no name.
            if is_word(token) and token != "I" and self._known_words.is_topical(token):
                # Only the words of a name stay side by side.
                is_name = token[0].isupper()
                kept.append(token if is_name else f"{OPAQUE_MARKER} {token} {OPAQUE_MARKER}")
            elif kept and not kept[-1].endswith(OPAQUE_MARKER):
                kept.append(OPAQUE_MARKER)
        return " ".join([OPAQUE_MARKER, *kept])


def without_seed_phrases(ids: TableIds, roles: SeedRoles) -> TableIds:
    """Return the ids with `<other>` in place of each word of a wallet's seed phrase.

    `roles` says of each id whether it is on a list of seed words, is another word, or is no word.
    """
    if phrases := list(seed_phrases(ids, roles)):
        ids = ids.copy()
        ids[np.concatenate(phrases)] = OPAQUE_ID
    return ids


def is_learnable(document: Document, file_name: str) -> bool:
    """Tell whether a document is a person's writing, and not a log, a key or a list of passwords.

    One that is not teaches nothing, even to itself.
    """
    if document.is_too_long or skip_reason_for_name(file_name):
        return False
    # `take` gives whole words only, so it gives nothing of a huge first line with no space.
    opening = (
        "".join(document.take(range(len(document.lines)), OPENING_CHARACTERS)) or document.lines[0]
    )
    return not skip_reason_for_text(opening[:OPENING_CHARACTERS], document.syntax)
