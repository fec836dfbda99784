"""The text around the word to predict, in one model's ids."""

from dataclasses import dataclass, replace

import numpy as np

from foreword.model.ids import FIRST_WORD, NO_IDS, UNKNOWN_ID, ModelIds, joined
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.foreign_text import is_foreign
from foreword.text.cursor import Cursor, prose_above
from foreword.text.secrets.unknown_words import hide_unknown_secrets
from foreword.text.sentences import roles_of, sentence_follows
from foreword.text.tokens import START, is_word, tokenise
from foreword.workspace.active_block import ActiveBlock

_LATEST = 60  # tokens
_LATEST_CHARACTERS = 400
_SHOUT_REACH = 8  # tokens
_ANY_WORD = "a"


@dataclass(frozen=True)
class Context:
    prose: str  # the current block, up to the word to predict
    ids: ModelIds  # the same, as tokens
    following: ModelIds  # the rest of the block, if it is learned from
    opens_sentence: bool
    may_open_sentence: (
        bool  # also true after `“Who?”` or `etc.`, where the sentence may as well go on
    )
    is_shouting: bool  # the last words are in capitals
    unknown_share: float
    foreign: bool  # the latest words are in a language that the model lacks

    def followed_by(self, spelling: str, word: int) -> "Context":
        prose = f"{self.prose}{spelling} "
        ids = np.append(self.ids, np.int32(word))
        return replace(self, prose=prose, ids=ids, opens_sentence=False, may_open_sentence=False)


def context_at(place: ActiveBlock, cursor: Cursor, vocabulary: Vocabulary) -> Context:
    """New words join the vocabulary's overlay, if the place is learned from."""
    # With a word in place, a quote or hyphen at the end is read as it will be once one is typed.
    tokens = tokenise(hide_unknown_secrets(cursor.before, vocabulary.in_model) + _ANY_WORD)[:-1]
    if is_shouting := _is_shouting(tokens, vocabulary):
        tokens[-_SHOUT_REACH:] = map(vocabulary.usual_spelling, tokens[-_SHOUT_REACH:])
    ids = vocabulary.encode(tokens, grow=place.is_learned_from)
    following = NO_IDS
    if place.is_learned_from and cursor.after:
        # Here the word in place keeps the next one from seeming to open a sentence.
        rest = tokenise(hide_unknown_secrets(cursor.after, vocabulary.in_model))[1:]
        following = vocabulary.encode([_ANY_WORD, *rest], grow=True)[1:]
    abbreviations = vocabulary.lexicon.abbreviations
    has_ended = bool(sentence_follows(roles_of(tokens[-8:], abbreviations))[-1])
    opens = has_ended and tokens[-2:] not in (["?", "”"], ["!", "”"])
    may_open = has_ended or (tokens[-1] == "." and tokens[-2].islower())

    earlier = place.keep(vocabulary, lambda: _latest_above(place, vocabulary))
    latest_ids = joined([earlier, ids])[-_LATEST:]
    latest = vocabulary.fallback_ids[latest_ids]
    unknown = np.count_nonzero(latest == UNKNOWN_ID)
    # The extra words in the divisor keep a name or two from counting for much.
    share = unknown / (unknown + np.count_nonzero(latest >= FIRST_WORD) + 5)
    foreign = is_foreign(latest_ids, vocabulary)
    return Context(
        cursor.before, ids, following, opens, may_open, is_shouting, float(share), foreign
    )


def _is_shouting(tokens: list[str], vocabulary: Vocabulary) -> bool:
    """Two words or more in capitals that are no acronyms, and none after them that is not."""
    shouted = 0
    for token in reversed(tokens[-_SHOUT_REACH:]):
        if token == START or (is_word(token) and not token.isupper()):
            break
        shouted += len(token) > 1 and vocabulary.usual_spelling(token) != token
    return shouted >= 2


def _latest_above(place: ActiveBlock, vocabulary: Vocabulary) -> ModelIds:
    if (around := place.surroundings) and around.is_writing:
        return vocabulary.ids_of([around.words.tokens[i] for i in around.above[-_LATEST:].tolist()])
    return vocabulary.encode(tokenise(prose_above(place.document, place.block, _LATEST_CHARACTERS)))
