"""The spelling model: which words a misspelling may stand for, whether it is whole or half typed.

It is a noisy channel (Kernighan, Church and Gale, 1990). A word's score is how likely it is here,
times how likely it is to come out as what was typed. The second factor is log-linear in the
`Differences` between the two. A quick search by edit distance and by sound picks a few dozen
candidates, and only those are scored in full.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from foreword.model.ids import Distribution, ModelIds, joined
from foreword.model.vocabulary import Vocabulary
from foreword.text.case import fold
from foreword.text.phonetics import initials_for, respelled, sound_of, sound_of_respelled, undoubled


class Differences(NamedTuple):
    """The features of how what was typed differs from a word, or from a word's beginning."""

    edits: float
    letters_added_or_lost: float
    edits_in_any_order: float
    edits_but_for_doubling: float
    edits_by_ear: float
    consonant_edits: float
    sound_edits: float
    edits_for_each_letter: float
    other_first_letter: float
    other_first_sound: float
    same_start: float
    same_end: float
    letters_too_many: float
    is_name: float
    is_unfinished: float


# These are fitted by benchmarks/fit_spelling.py.
WEIGHTS = Differences(
    edits=0.05,
    letters_added_or_lost=-0.36,
    edits_in_any_order=-0.62,
    edits_but_for_doubling=-0.28,
    edits_by_ear=-0.79,
    consonant_edits=-0.14,
    sound_edits=-2.46,
    edits_for_each_letter=-0.04,
    other_first_letter=0.98,
    other_first_sound=-0.57,
    same_start=1.06,
    same_end=0.98,
    letters_too_many=-1.69,
    is_name=-4.13,
    is_unfinished=-2.57,
)
LIKELIHOOD_WEIGHT = 0.69
# An unknown word whose best correction scores more than this is taken for a typo.
_TYPO_SCORE, _TYPO_SCORE_FOR_A_NAME = -19.3, -14.2

_RAREST_NAME = 2e-7  # share of all words
_WHOLE_WORDS, _UNFINISHED_WORDS = 30, 15  # that are scored in full
_SHORTEST_UNFINISHED = 4
_VOWELS = str.maketrans("", "", "aeiouy'")
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Candidate(NamedTuple):
    """One way to take what was typed: as a misspelling of a word, or of its beginning."""

    word: int
    differences: Differences


class _Bucket(NamedTuple):
    """The model's words that have one first letter, with their sounds."""

    ids: ModelIds
    keys: list[str]
    sounds: list[str]
    sounds_array: NDArray[np.bytes_]


class SpellingModel:
    """Finds and scores corrections among one model's words."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._buckets: dict[str, _Bucket] = {}

    def corrections(self, typed: str, likelihoods: Distribution) -> dict[int, float]:
        """Return the log score of each word that may be meant. None of them begins with `typed`."""
        return self._scores(list(self.candidates(fold(typed), likelihoods)), likelihoods)

    def is_likely_typo(self, word: str) -> bool:
        """Tell whether an unknown word is so near to a known one that it is probably a typo."""
        least = _TYPO_SCORE if word.islower() else _TYPO_SCORE_FOR_A_NAME
        return self.typo_score(word) > least

    def typo_score(self, word: str) -> float:
        """Return the log score of a whole word's best correction. Typos seldom add accents."""
        frequencies = self._vocabulary.lexicon.frequencies
        scores = self._scores(list(self._whole(fold(word), frequencies)), frequencies)
        tokens = self._vocabulary.tokens
        alike = (s for meant, s in scores.items() if word.isascii() or not tokens[meant].isascii())
        return max(alike, default=-np.inf)

    def candidates(self, key: str, likelihoods: Distribution) -> Iterator[Candidate]:
        """Yield the words, and the beginnings of words, that are near to `key`."""
        tokens = self._vocabulary.tokens
        for candidate in (*self._whole(key, likelihoods), *self._unfinished(key, likelihoods)):
            if not fold(tokens[candidate.word]).startswith(key):
                yield candidate

    def _scores(self, candidates: list[Candidate], likelihoods: Distribution) -> dict[int, float]:
        if not candidates:
            return {}
        words = [candidate.word for candidate in candidates]
        channel = np.array([candidate.differences for candidate in candidates]) @ WEIGHTS
        scores = channel + LIKELIHOOD_WEIGHT * _logs(likelihoods, np.array(words))
        # In rising order, so that each word is left with its best candidate.
        return {word: score for score, word in sorted(zip(scores.tolist(), words, strict=True))}

    def _whole(self, key: str, likelihoods: Distribution) -> Iterator[Candidate]:
        """Yield the whole words that are near to `key` in spelling or in sound."""
        sound = sound_of(key)
        buckets = [self._bucket(initial) for initial in initials_for(key)]
        ids = joined(bucket.ids for bucket in buckets)
        edits = np.concatenate([_distances(key, bucket.keys) for bucket in buckets])
        sound_edits = np.concatenate([_distances(sound, bucket.sounds) for bucket in buckets])
        is_near = (edits <= 2) | (sound_edits == 0) | ((sound_edits <= 2) & (edits <= len(key) / 2))
        words = _likeliest(ids, is_near, edits + sound_edits, likelihoods, _WHOLE_WORDS)
        for word in dict.fromkeys([*words, *self._with_other_first_letter(key)]):
            spelling = self._vocabulary.tokens[word]
            yield Candidate(word, _differences(key, spelling, len(spelling)))

    def _unfinished(self, key: str, likelihoods: Distribution) -> Iterator[Candidate]:
        """Yield the words whose beginning is near to `key` in spelling or in sound."""
        if len(key) < _SHORTEST_UNFINISHED:
            return
        sound = sound_of(key)
        buckets = [self._bucket(initial) for initial in initials_for(key)]
        ids = joined(bucket.ids for bucket in buckets)
        sounds = np.concatenate([bucket.sounds_array for bucket in buckets])
        is_near = sounds.astype(f"S{max(len(sound), 1)}") == sound.encode()
        edits = np.full(len(ids), 3)
        own = buckets[0].keys
        edits[: len(own)] = _distances(key, [other[: len(key)] for other in own]).clip(max=3)
        costs = edits + ~is_near
        is_near |= edits <= (1 if len(key) < 6 else 2)
        for word in _likeliest(ids, is_near, costs, likelihoods, _UNFINISHED_WORDS):
            spelling = self._vocabulary.tokens[word]
            # A beginning that merely lacks the last letter typed has just been ruled out.
            for length in range(len(key) - 1, min(len(key) + 2, len(spelling))):
                if not key.startswith(fold(spelling[:length])):
                    yield Candidate(word, _differences(key, spelling, length))

    def _with_other_first_letter(self, key: str) -> Iterator[int]:
        swapped = key[1:2] + key[0] + key[2:]
        forms = [key[1:], swapped, *(a + rest for a in _LETTERS for rest in (key, key[1:]))]
        for word in map(self._vocabulary.find, forms):
            if word is not None and word < self._vocabulary.model_size:
                yield word

    def _bucket(self, initial: str) -> _Bucket:
        if initial not in self._buckets:
            vocabulary = self._vocabulary
            span, _ = vocabulary.starting_with(initial)
            is_common = vocabulary.lexicon.frequencies[span] >= _RAREST_NAME
            ids = span.start + np.flatnonzero(is_common | ~vocabulary.capitalised[span])
            keys = [fold(vocabulary.tokens[word]) for word in ids.tolist()]
            sounds = list(map(sound_of, keys))
            as_array = np.array([sound.encode() for sound in sounds], "S12")
            self._buckets[initial] = _Bucket(ids.astype(np.int32), keys, sounds, as_array)
        return self._buckets[initial]


def _distances(text: str, others: list[str]) -> NDArray[np.int32]:
    return process.cdist([text], others, scorer=OSA.distance, dtype=np.int32)[0]


def _logs(likelihoods: Distribution, ids: NDArray[np.integer]) -> Distribution:
    return np.log(likelihoods[ids] + 1e-12)


def _likeliest(
    ids: ModelIds,
    is_near: NDArray[np.bool_],
    costs: NDArray[np.integer],
    likelihoods: Distribution,
    count: int,
) -> list[int]:
    """Make a rough first choice, in which an edit costs as much as being twenty times rarer."""
    near = ids[is_near]
    scores = _logs(likelihoods, near) - 3 * costs[is_near]
    return near[np.argsort(-scores, kind="stable")[:count]].tolist()


class _Forms(NamedTuple):
    letters: list[str]  # sorted
    single: str
    consonants: str
    by_ear: str
    sound: str


@lru_cache(maxsize=2000)  # the next key brings up many of the same words
def _forms_of(key: str) -> _Forms:
    single, by_ear = undoubled(key), respelled(key)
    consonants = single.translate(_VOWELS)
    return _Forms(sorted(key), single, consonants, by_ear, sound_of_respelled(by_ear))


def _differences(typed: str, word: str, length: int) -> Differences:
    """Compare what was typed with the first `length` letters of a word."""
    meant = fold(word[:length])
    edits = OSA.distance(typed, meant)
    of_typed, of_meant = _forms_of(typed), _forms_of(meant)
    return Differences(
        edits=edits,
        letters_added_or_lost=Indel.distance(typed, meant),
        edits_in_any_order=Indel.distance(of_typed.letters, of_meant.letters),
        edits_but_for_doubling=OSA.distance(of_typed.single, of_meant.single),
        edits_by_ear=OSA.distance(of_typed.by_ear, of_meant.by_ear),
        consonant_edits=OSA.distance(of_typed.consonants, of_meant.consonants),
        sound_edits=OSA.distance(of_typed.sound, of_meant.sound),
        edits_for_each_letter=edits / len(typed),
        other_first_letter=typed[:1] != meant[:1],
        other_first_sound=of_typed.sound[:1] != of_meant.sound[:1],
        same_start=min(Prefix.similarity(typed, meant), 3) - 3,
        same_end=min(Postfix.similarity(typed, meant), 2) - 2,
        letters_too_many=max(len(typed) - len(meant), 0),
        is_name=word[0].isupper() and "'" not in word,
        is_unfinished=length < len(word),
    )
