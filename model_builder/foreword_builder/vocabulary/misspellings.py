"""Finding a corpus's misspellings, with a dictionary and the corpus's own counts.

Most words that a dictionary lacks are good (`repo`, `onboarding`). So one is rejected only if a
similar word is correct and is far commoner in the corpus. The ratios below were chosen by reading
what each drops and keeps in the bundled model's corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from rapidfuzz.distance import OSA, Prefix

from foreword.text.case import fold
from foreword.text.phonetics import respelled, sound_of, undoubled

# How many times commoner the intended word must be, for a word to be rejected as a typo.
_TYPICAL_TYPO_RATIO = 8  # it sounds the same, or has two letters swapped
_ANY_TYPO_RATIO = 20  # one other edit, or two typical ones
_STRICT_RATIO = 60  # for names, and for short words with the right letters
_SHORT_WORD_RATIO = 300  # many correct words are one edit from a short one
_OTHER_FORM_RATIO = 300  # it differs at one end, as `uploader` and `async` do
_SHORTEST_LONG_WORD, _SHORTEST_VERY_LONG_WORD = 6, 8  # letters
# A word with these shares of the corpus is taken as deliberate. Between the two, only the
# likeliest typos are still rejected.
_ESTABLISHED, _WELL_ESTABLISHED = 2.5e-7, 2e-6
_RARE = 1.3e-7  # below this, so little is lost by a mistake that a looser likeness will do
_SUFFIXES = ("s", "es", "d", "ed", "ing", "r", "er", "ers", "y", "ly", "ness", "able", "ish")


def misspellings(counts: Mapping[str, int], is_known: Callable[[str], bool]) -> set[str]:
    """Return the words in `counts` that are probably typos of commoner words."""
    total = max(sum(counts.values()), 10**7)  # a small corpus establishes nothing
    known: Counter[str] = Counter()
    for word, uses in counts.items():
        if is_known(word):
            known[fold(word)] += uses
    # The intended word may be jargon that the dictionary lacks.
    jargon = {w: uses for w, uses in counts.items() if uses > _ESTABLISHED * total and w.islower()}
    targets = Counter(jargon) | known

    def is_typo(word: str, intended: str) -> bool:
        """Tell whether `word` is so like `intended`, and so much rarer, as to be a typo of it."""
        key, uses = fold(word), counts[word]
        if key == intended or targets[intended] <= uses:
            return False
        is_rare = word.isalpha() and uses < _RARE * total
        is_rare &= word.islower() or len(word) >= _SHORTEST_VERY_LONG_WORD
        is_rare_and_underived = is_rare and not _is_derived(key, known)
        if _is_broken_contraction(key, intended, known[intended] / uses):
            return True
        if (
            is_rare_and_underived
            and known[intended] >= _ANY_TYPO_RATIO * uses
            and _is_loosely_like(key, intended)
        ):
            return True
        ratio, largest_share = _rejection_thresholds(key, intended)
        # Names are spelled in many ways, so only a typical typo in a long one counts.
        is_very_long = len(word) >= _SHORTEST_VERY_LONG_WORD
        ratio_for_name = _TYPICAL_TYPO_RATIO if is_very_long else _STRICT_RATIO
        is_far_rarer = targets[intended] >= ratio_for_name * uses
        is_long_and_typical = ratio <= _TYPICAL_TYPO_RATIO and len(word) > _SHORTEST_LONG_WORD
        is_eligible = word.islower() or (is_long_and_typical and is_far_rarer)
        return is_eligible and targets[intended] >= ratio * uses and uses < largest_share * total

    # Capitals inside a word, as in `TAs` and `CMake`, show that it is not a typo.
    candidates = (word for word in counts if word[1:].islower() and fold(word) not in known)
    typos = {
        word for word, intended in _similar_pairs(candidates, targets) if is_typo(word, intended)
    }
    # `Teh` goes with `teh`, but `Boing` may be a name where `boing` is a typo.
    capitalised = {word.capitalize(): counts[word] for word in typos}
    return typos | {word for word, most in capitalised.items() if counts.get(word, 0) <= most}


def _similar_pairs(candidates: Iterable[str], others: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each pair of a candidate and another word that share a similarity key.

    Only the candidates are indexed, since they are far fewer.
    """
    by_key = defaultdict(list)
    for candidate in candidates:
        for key in _similarity_keys(fold(candidate)):
            by_key[key].append(candidate)
    for other in others:
        for candidate in {word for key in _similarity_keys(other) for word in by_key.get(key, ())}:
            yield candidate, other


def _similarity_keys(word: str) -> Iterator[str]:
    """Yield keys that words share if they are one edit apart, sound alike or are anagrams."""
    yield word
    yield from (word[:at] + word[at + 1 :] for at in range(len(word)))
    yield f"={sound_of(word)}"
    yield f"~{''.join(sorted(word))}"
    if "'" in word:
        yield word.partition("'")[0]


def _is_broken_contraction(word: str, intended: str, ratio: float) -> bool:
    """Tell whether `word` is `intended` with an apostrophe wrong, or cut off at it (`didn`).

    `ratio` is how many times commoner `intended` is.
    """
    if word.replace("'", "") == intended.replace("'", ""):
        if "'" not in intended:  # `get's`, and not `frontend's`
            return ratio > _OTHER_FORM_RATIO
        return ratio > (10 if word.endswith("s") else 1)  # a plural is as good as a possessive
    return word == intended.partition("'")[0] and not intended.endswith("'s") and ratio > 10


def _rejection_thresholds(word: str, intended: str) -> tuple[float, float]:
    """Return the two thresholds for rejecting `word` as a typo of `intended`.

    The first is how many times commoner `intended` must be. The second is the share of the corpus
    above which `word` is kept regardless.
    """
    edits = OSA.distance(word, intended)
    most_edits = 1 if len(word) < _SHORTEST_LONG_WORD else 2
    if edits > most_edits or word.endswith("'s") or ("'" in word) != ("'" in intended):
        return float("inf"), 0
    same_letters = sorted(word) == sorted(intended) or undoubled(word) == undoubled(intended)
    is_typical = same_letters or sound_of(word) == sound_of(intended)
    if edits > 1 and not is_typical:
        return float("inf"), 0
    if len(word) < _SHORTEST_LONG_WORD:
        if same_letters:
            return _STRICT_RATIO, _WELL_ESTABLISHED
        return _SHORT_WORD_RATIO, _ESTABLISHED
    if word[0] != intended[0] != word[1]:  # another first letter, and not by a swap
        return _OTHER_FORM_RATIO, _ESTABLISHED
    if intended in (word[:-1], word[1:]) and not same_letters:
        return _OTHER_FORM_RATIO, _ESTABLISHED
    if not (is_typical and edits == 1) and Prefix.similarity(word, intended) >= len(word) - 2:
        return _OTHER_FORM_RATIO, _ESTABLISHED
    if len(word) >= _SHORTEST_VERY_LONG_WORD:  # few correct words are so like a long one
        ratio = _TYPICAL_TYPO_RATIO if is_typical and edits == 1 else _ANY_TYPO_RATIO
        return ratio / 2, _WELL_ESTABLISHED
    if is_typical and edits == 1:
        return _TYPICAL_TYPO_RATIO, _WELL_ESTABLISHED
    is_inside = edits == 1 and len(word) > _SHORTEST_LONG_WORD and word[-2:] == intended[-2:]
    return _ANY_TYPO_RATIO, _WELL_ESTABLISHED if is_inside else _ESTABLISHED


def _is_derived(word: str, known: Container[str]) -> bool:
    """Tell whether `word` is a known word with a common suffix added."""
    stems = (word.removesuffix(suffix) for suffix in _SUFFIXES if word.endswith(suffix))
    return any(stem in known or f"{stem}e" in known for stem in stems)


def _is_loosely_like(word: str, intended: str) -> bool:
    """Tell whether two words are alike by the looser test that is used for rare words."""
    if word[0] != intended[0] or len(word) < _SHORTEST_LONG_WORD - 1:
        return False
    edits = OSA.distance(word, intended)
    if len(word) >= _SHORTEST_VERY_LONG_WORD and (edits == 1 or sorted(word) == sorted(intended)):
        return True
    is_close = OSA.distance(respelled(word), respelled(intended)) <= 1
    return is_close and sound_of(word) == sound_of(intended)
