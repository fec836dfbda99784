"""The text around the word to predict, in one model's ids. It is the input to every stage."""

from dataclasses import dataclass, replace

import numpy as np

from foreword.model.ids import FIRST_WORD, NO_IDS, UNKNOWN_ID, ModelIds, appended, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.foreign_text import is_foreign
from foreword.text.cursor import Cursor, prose_above
from foreword.text.secrets.unknown_words import hide_unknown_secrets
from foreword.text.sentences import roles_of, sentence_follows
from foreword.text.tokens import START, is_word, tokenise
from foreword.workspace.active_block import ActiveBlock

_LATEST = 60  # tokens by which the language is judged
_LATEST_CHARACTERS = 400
_ALL_CAPS_REACH = 8  # tokens
_ANY_WORD = "a"


@dataclass(frozen=True)
class Context:
    """The active block around the word to predict, and what it implies for that word."""

    prose: str  # the block up to the word to predict
    ids: ModelIds  # the same, as tokens
    following: ModelIds  # the rest of the block, if it is learned from
    opens_sentence: bool
    # This is also true after `“Who?”` or `etc.`, where the sentence may as well go on.
    may_open_sentence: bool
    is_all_caps: bool  # the last words are in capitals
    unknown_share: float  # of the latest words, those that the model lacks
    is_foreign: bool  # the latest words are in a language that the model does not cover

    def followed_by(self, spelling: str, word: int) -> "Context":
        """Return the context that there would be after one more word and a space."""
        prose, ids = f"{self.prose}{spelling} ", appended(self.ids, [word])
        return replace(self, prose=prose, ids=ids, opens_sentence=False, may_open_sentence=False)


def tokens_above(block: ActiveBlock, vocabulary: Vocabulary) -> ModelIds:
    """Return the last few dozen tokens before the block."""
    if (surroundings := block.surroundings) and surroundings.includes_document:
        tokens = surroundings.table.tokens
        return vocabulary.ids_of([tokens[i] for i in surroundings.above[-_LATEST:].tolist()])
    prose = prose_above(block.document, block.number, _LATEST_CHARACTERS)
    return vocabulary.encode(tokenise(prose))


def context_at(
    block: ActiveBlock, cursor: Cursor, above: ModelIds, vocabulary: Vocabulary
) -> Context:
    """Encode the prose around the cursor. `above` is what `tokens_above` returned.

    If the block is learned from, its new words are added to the vocabulary.
    """
    # With a word in place, a quote or hyphen at the end is read as it will be once one is typed.
    tokens = tokenise(hide_unknown_secrets(cursor.before, vocabulary.in_model) + _ANY_WORD)[:-1]
    if is_all_caps := _ends_in_capitals(tokens, vocabulary):
        tokens[-_ALL_CAPS_REACH:] = map(vocabulary.usual_spelling, tokens[-_ALL_CAPS_REACH:])
    ids = vocabulary.encode(tokens, grow=block.is_learned_from)

    following = NO_IDS
    if block.is_learned_from and cursor.after:
        # Here the word in place keeps the next one from seeming to open a sentence.
        rest = tokenise(hide_unknown_secrets(cursor.after, vocabulary.in_model))[1:]
        following = vocabulary.encode([_ANY_WORD, *rest], grow=True)[1:]

    has_ended = bool(sentence_follows(roles_of(tokens[-8:], vocabulary.lexicon.abbreviations))[-1])
    latest = joined([above, ids])[-_LATEST:]
    return Context(
        prose=cursor.before,
        ids=ids,
        following=following,
        opens_sentence=has_ended and tokens[-2:] not in (["?", "”"], ["!", "”"]),
        may_open_sentence=has_ended or (tokens[-1] == "." and tokens[-2].islower()),
        is_all_caps=is_all_caps,
        unknown_share=_unknown_share(latest, vocabulary),
        is_foreign=is_foreign(latest, vocabulary),
    )


def _unknown_share(ids: ModelIds, vocabulary: Vocabulary) -> float:
    in_model = vocabulary.fallback_ids[ids]
    unknown = np.count_nonzero(in_model == UNKNOWN_ID)
    # The extra words in the divisor keep a name or two from counting for much.
    return float(unknown / (unknown + np.count_nonzero(in_model >= FIRST_WORD) + 5))


def _ends_in_capitals(tokens: list[str], vocabulary: Vocabulary) -> bool:
    """Tell whether the last words are in capitals, and two or more of them are not acronyms."""
    in_capitals = 0
    for token in reversed(tokens[-_ALL_CAPS_REACH:]):
        if token == START or (is_word(token) and not token.isupper()):
            break
        in_capitals += len(token) > 1 and vocabulary.usual_spelling(token) != token
    return in_capitals >= 2
