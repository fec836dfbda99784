"""A model's tokens and their ids.

The ids run through three ranges. First come the special tokens, such as `<s>` and punctuation. Then
come the model's words in alphabetical order, so that those with one prefix are a slice. Last come
the user words, which the model lacks and which are added as the writer's text is read.

Words are compared in several forms. For `Łódź’s`, `normalise` gives the stored spelling `Łódź's`.
Of that, `lower` gives `łódź's`, `fold` gives `łodz's`, and `plain` gives `lodz's`.
"""

import zlib
from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from foreword.model.ids import (
    FIRST_WORD,
    MOST_TOKENS,
    OPAQUE_ID,
    START_ID,
    UNKNOWN_ID,
    AnyIds,
    ModelIds,
    appended,
)
from foreword.text.case import fold, lower, plain
from foreword.text.sentences import capital_is_forced, roles_of
from foreword.text.tokens import (
    HEADING,
    is_term,
    normalise,
    split_elision,
)

_LAST_CHARACTER = chr(0x10FFFF)


class Variant(NamedTuple):
    """One word in its American and its British spelling."""

    american: str
    british: str
    rule: str  # such as `o/ou`; a writer may follow one rule and not another
    is_distinctive: bool  # no American writes the British form; some do write `cancelled`


@dataclass(frozen=True)
class Lexicon:
    """A model's tokens and the facts of its language."""

    tokens: list[str]  # the special tokens, then the words sorted by `fold`
    frequencies: NDArray[np.float32]
    is_affix: NDArray[np.bool_]  # words that seldom stand alone, such as `non` in `non-profit`
    abbreviations: frozenset[str]
    blocklist: tuple[str, ...]  # profanity, which is not suggested
    variants: tuple[Variant, ...] = ()

    def checksum(self) -> int:
        """Return a checksum of everything that decides which ids a text gets."""
        words = " ".join([*self.tokens, *sorted(self.abbreviations)])
        return zlib.crc32(words.encode() + self.frequencies.tobytes())


class Vocabulary:
    """Converts between tokens and ids, and finds words by their beginning."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.model_size = len(lexicon.tokens)
        self.tokens = list(lexicon.tokens)
        self._ids = dict(zip(self.tokens, range(self.model_size), strict=True))
        self._ids[HEADING] = START_ID  # to a model, a heading begins as any paragraph does
        self.capitalised = np.array([token[0].isupper() for token in self.tokens])
        # For each id, what the n-gram tables see in its place. For a user word, that is the model's
        # word in another case, or else `<other>` if it has digits and `<unk>` if not.
        self.fallback_ids = cast(ModelIds, np.arange(self.model_size, dtype=np.int32))
        # Words that the model's order does not find: its own with a letter such as `ł`, and the
        # user words. Each entry is `plain(word)` and an id, in sorted order.
        self._by_plain_spelling: list[tuple[str, int]] = []
        self._by_stem: list[tuple[str, int]] = []  # `l'université` under `universite`
        self._casings: dict[str, int] = {}  # of the model's words that have capitals inside
        for index, token in enumerate(self.tokens):
            if not token.isascii() and plain(token) != fold(token):
                self._by_plain_spelling.append((plain(token), index))
            if not token[1:].islower():
                self._casings.setdefault(lower(token), index)
        self._by_plain_spelling.sort()

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, tokens: Sequence[str], *, grow: bool = False) -> ModelIds:
        """Return the ids of a text's tokens, ignoring capitals that only open a sentence.

        With `grow`, unknown words are added as user words.
        """
        forced = capital_is_forced(roles_of(tokens, self.lexicon.abbreviations))
        spelled = list(tokens)
        for index in np.flatnonzero(forced).tolist():
            spelled[index] = self.usual_spelling(tokens[index])
        return self.ids_of(spelled, grow=grow)

    def encode_indexed(self, distinct: Sequence[str], indexes: AnyIds) -> ModelIds:
        """Do as `encode` does, for a text that is given as indexes into its distinct tokens."""
        forced = capital_is_forced(roles_of(distinct, self.lexicon.abbreviations).take(indexes))
        ids = self.ids_of(distinct).take(indexes)
        forced_tokens = indexes[forced]
        used = np.flatnonzero(np.bincount(forced_tokens))
        usual = np.zeros(len(distinct), np.int32)
        usual[used] = self.ids_of([self.usual_spelling(distinct[i]) for i in used.tolist()])
        ids[forced] = usual.take(forced_tokens)
        return ids

    def ids_of(self, tokens: Sequence[str], *, grow: bool = False) -> ModelIds:
        """Return the id of each token as it is spelled. An unknown one is added or falls back."""
        ids = list(map(self._ids.get, tokens))
        if None in ids:
            if grow:
                self._add(dict.fromkeys(t for t, i in zip(tokens, ids, strict=True) if i is None))
            ids = [self._ids[t] if t in self._ids else self._fallback_id(t) for t in tokens]
        return np.array(ids, np.int32)

    def in_model(self, word: str) -> bool:
        """Tell whether the model has a word, in whatever case."""
        word = normalise(word)
        is_exact = self._ids.get(word, len(self)) < self.model_size
        return is_exact or self._fallback_id(word) >= FIRST_WORD

    def usual_spelling(self, word: str) -> str:
        """Return a capitalised word as it is usually written in mid-sentence."""
        small = word.lower()
        if small == word or self._ids.get(small, self.model_size) >= self.model_size:
            return word
        return small if self.frequency(small) >= self.frequency(word) else word

    def starting_with(self, typed: str) -> tuple[slice, list[int]]:
        """Find the words that begin with `typed`, ignoring case and accents.

        Returns a slice of the model's ids, and a list of any further ids.
        """
        key = fold(typed)
        start = bisect_left(self.tokens, key, FIRST_WORD, self.model_size, key=fold)
        stop = bisect_left(self.tokens, key + _LAST_CHARACTER, start, self.model_size, key=fold)
        others = _under(self._by_plain_spelling, plain(typed))
        return slice(start, stop), [index for index in others if not start <= index < stop]

    def elided_starting_with(self, typed: str) -> list[int]:
        """Find the user words such as `l'université` whose part after the elision begins so."""
        return _under(self._by_stem, plain(typed))

    def find(self, word: str) -> int | None:
        return self._ids.get(word)

    def frequency(self, word: str) -> float:
        """Return a word's share of the model's corpus, in exactly this spelling."""
        index = self._ids.get(word, self.model_size)
        return float(self.lexicon.frequencies[index]) if index < self.model_size else 0.0

    def frequency_in_any_case(self, word: str) -> float:
        return self.frequency(word.lower()) + self.frequency(word.capitalize())

    def _fallback_id(self, word: str) -> int:
        for spelling in (lower(word), word.capitalize(), word.upper()):
            if (index := self._ids.get(spelling, self.model_size)) < self.model_size:
                return index
        return OPAQUE_ID if is_term(word) else self._casings.get(lower(word), UNKNOWN_ID)

    def _add(self, words: Iterable[str]) -> None:
        new = list(words)[: MOST_TOKENS - len(self)]
        fallback_ids = np.array([self._fallback_id(word) for word in new], np.int32)
        self.fallback_ids = appended(self.fallback_ids, fallback_ids)
        self.capitalised = np.append(
            self.capitalised, np.array([w[0].isupper() for w in new], bool)
        )
        ids = range(len(self), len(self) + len(new))
        self.tokens += new
        self._ids.update(zip(new, ids, strict=True))
        _insert(
            self._by_plain_spelling,
            [(plain(word), index) for word, index in zip(new, ids, strict=True)],
        )
        stems = ((split_elision(word)[1], index) for word, index in zip(new, ids, strict=True))
        _insert(self._by_stem, [(plain(stem), i) for stem, i in stems if stem != self.tokens[i]])


def _under(index: list[tuple[str, int]], key: str) -> list[int]:
    start, stop = (bisect_left(index, (bound,)) for bound in (key, key + _LAST_CHARACTER))
    return [word for _, word in index[start:stop]]


def _insert(index: list[tuple[str, int]], entries: list[tuple[str, int]]) -> None:
    if len(entries) * 30 > len(index):  # for this many, sorting again is quicker than inserting
        index += entries
        index.sort()
    else:
        for entry in entries:
            insort(index, entry)
