"""What learning needs from the models in use: which words are known, and in what case."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from foreword.model.vocabulary import Lexicon, Vocabulary
from foreword.text.sentences import capital_is_forced, roles_of

_TOPICAL = 2e-5  # share of all words. A rarer word shows a subject, and a commoner one a style


class KnownWords:
    """The words of all the models together, without their ids."""

    def __init__(self, vocabularies: Sequence[Vocabulary]) -> None:
        self.vocabularies = tuple(vocabularies)
        self.lexicons: list[Lexicon] = [vocabulary.lexicon for vocabulary in vocabularies]
        self._abbreviations = {word for lexicon in self.lexicons for word in lexicon.abbreviations}

    def checksum(self) -> int:
        """Return a number that changes whenever the known words do, for the cache's keys."""
        return zlib.crc32(repr([lexicon.checksum() for lexicon in self.lexicons]).encode())

    def knows(self, word: str) -> bool:
        return any(vocabulary.in_model(word) for vocabulary in self.vocabularies)

    def is_topical(self, word: str) -> bool:
        """Tell whether a word shows what a text is about, and nothing of its author's style."""
        is_rare = all(vocabulary.frequency(word) < _TOPICAL for vocabulary in self.vocabularies)
        return word[0].isupper() or (is_rare and word not in self._variants)

    def in_usual_spelling(self, tokens: Sequence[str]) -> list[str]:
        """Return tokens without the capitals that they owe to opening a sentence or a heading."""
        spelled = list(tokens)
        forced = capital_is_forced(roles_of(tokens, self._abbreviations))
        for index in np.flatnonzero(forced).tolist():
            word = tokens[index]
            judge = max(self.vocabularies, key=lambda v: v.frequency_in_any_case(word))
            spelled[index] = judge.usual_spelling(word)
        return spelled

    @cached_property
    def _variants(self) -> set[str]:
        variants = (variant for lexicon in self.lexicons for variant in lexicon.variants)
        return {spelling for v in variants for spelling in (v.american, v.british)}
