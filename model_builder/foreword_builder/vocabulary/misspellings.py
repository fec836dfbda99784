"""Finding a corpus's misspellings, with a dictionary and the corpus's own evidence.

Most words that a dictionary lacks are good (`repo`, `onboarding`). So one is convicted only if a
dictionary word is like it, and is far commoner in the corpus. The ratios below are judgements, made
by reading what each drops and keeps in the bundled model's corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from rapidfuzz.distance import OSA, Prefix

from foreword.text.case import fold
from foreword.text.phonetics import respelled, sound_of, undoubled

# How many times commoner the word meant must be.
_TYPICAL_SLIP = 8  # it sounds the same, or has two letters swapped
_ANY_SLIP = 20  # one other edit, or two typical ones
_GLARING = 60  # for names, and for short words with the right letters
_SHORT_WORD = 300  # it has many innocent neighbours
_ANOTHER_FORM = 300  # it differs at one end, as `uploader` and `async` do
_SHORTEST_LONG_WORD, _SHORTEST_VERY_LONG_WORD = 6, 8  # letters
# A word with this share of the corpus is meant. Only the most typical slips get past the first.
_ESTABLISHED, _WELL_ESTABLISHED = 2.5e-7, 2e-6
_RARE = 1.3e-7  # below this, so little is lost by a mistake that a looser likeness will do
_SUFFIXES = ("s", "es", "d", "ed", "ing", "r", "er", "ers", "y", "ly", "ness", "able", "ish")


def misspellings(times: Mapping[str, int], is_known: Callable[[str], bool]) -> set[str]:
    total = max(sum(times.values()), 10**7)  # a small corpus establishes nothing
    known: Counter[str] = Counter()
    for word, uses in times.items():
        if is_known(word):
            known[fold(word)] += uses
    # Jargon can be misspelled too.
    jargon = {w: uses for w, uses in times.items() if uses > _ESTABLISHED * total and w.islower()}
    models = Counter(jargon) | known

    def is_slip(word: str, meant: str) -> bool:
        key, uses = fold(word), times[word]
        if key == meant or models[meant] <= uses:
            return False
        is_rare = word.isalpha() and uses < _RARE * total
        is_rare &= word.islower() or len(word) >= _SHORTEST_VERY_LONG_WORD
        is_stray = is_rare and not _is_derived(key, known)
        if _is_broken_contraction(key, meant, known[meant] / uses):
            return True
        if is_stray and known[meant] >= _ANY_SLIP * uses and _is_loosely_like(key, meant):
            return True
        ratio, limit = _what_convicts(key, meant)
        # Names are spelled in many ways, so only a typical slip in a long one counts.
        is_very_long = len(word) >= _SHORTEST_VERY_LONG_WORD
        is_glaring = models[meant] >= (_TYPICAL_SLIP if is_very_long else _GLARING) * uses
        is_long_and_typical = ratio <= _TYPICAL_SLIP and len(word) > _SHORTEST_LONG_WORD
        is_judged = word.islower() or (is_long_and_typical and is_glaring)
        return is_judged and models[meant] >= ratio * uses and uses < limit * total

    # Capitals inside a word, as in `TAs` and `CMake`, show that it is no slip.
    suspects = (word for word in times if word[1:].islower() and fold(word) not in known)
    typos = {word for word, meant in _alike(suspects, models) if is_slip(word, meant)}
    # `Teh` goes with `teh`, but `Boing` may be a name where `boing` is a slip.
    capitalised = {word.capitalize(): times[word] for word in typos}
    return typos | {word for word, most in capitalised.items() if times.get(word, 0) <= most}


def _alike(suspects: Iterable[str], others: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pairs that share a clue. Only the suspects are indexed, since they are far fewer."""
    by_clue = defaultdict(list)
    for suspect in suspects:
        for clue in _clues(fold(suspect)):
            by_clue[clue].append(suspect)
    for other in others:
        for suspect in {word for clue in _clues(other) for word in by_clue.get(clue, ())}:
            yield suspect, other


def _clues(word: str) -> Iterator[str]:
    """Words share one if they are one edit apart, sound the same, or have the same letters."""
    yield word
    yield from (word[:at] + word[at + 1 :] for at in range(len(word)))
    yield f"={sound_of(word)}"
    yield f"~{''.join(sorted(word))}"
    if "'" in word:
        yield word.partition("'")[0]


def _is_broken_contraction(word: str, meant: str, ratio: float) -> bool:
    if word.replace("'", "") == meant.replace("'", ""):
        if "'" not in meant:  # `get's`, and not `frontend's`
            return ratio > _ANOTHER_FORM
        return ratio > (10 if word.endswith("s") else 1)  # a plural is as good as a possessive
    return word == meant.partition("'")[0] and not meant.endswith("'s") and ratio > 10


def _what_convicts(word: str, meant: str) -> tuple[float, float]:
    """The ratio that does, and the share of the corpus above which nothing does."""
    edits = OSA.distance(word, meant)
    most_edits = 1 if len(word) < _SHORTEST_LONG_WORD else 2
    if edits > most_edits or word.endswith("'s") or ("'" in word) != ("'" in meant):
        return float("inf"), 0
    same_letters = sorted(word) == sorted(meant) or undoubled(word) == undoubled(meant)
    is_typical = same_letters or sound_of(word) == sound_of(meant)
    if edits > 1 and not is_typical:
        return float("inf"), 0
    if len(word) < _SHORTEST_LONG_WORD:
        return (_GLARING, _WELL_ESTABLISHED) if same_letters else (_SHORT_WORD, _ESTABLISHED)
    if word[0] != meant[0] != word[1]:
        return _ANOTHER_FORM, _ESTABLISHED
    if meant in (word[:-1], word[1:]) and not same_letters:
        return _ANOTHER_FORM, _ESTABLISHED
    if not (is_typical and edits == 1) and Prefix.similarity(word, meant) >= len(word) - 2:
        return _ANOTHER_FORM, _ESTABLISHED
    if len(word) >= _SHORTEST_VERY_LONG_WORD:  # it has few innocent neighbours
        return (_TYPICAL_SLIP if is_typical and edits == 1 else _ANY_SLIP) / 2, _WELL_ESTABLISHED
    if is_typical and edits == 1:
        return _TYPICAL_SLIP, _WELL_ESTABLISHED
    is_inside = edits == 1 and len(word) > _SHORTEST_LONG_WORD and word[-2:] == meant[-2:]
    return _ANY_SLIP, _WELL_ESTABLISHED if is_inside else _ESTABLISHED


def _is_derived(word: str, known: Container[str]) -> bool:
    stems = (word.removesuffix(suffix) for suffix in _SUFFIXES if word.endswith(suffix))
    return any(stem in known or f"{stem}e" in known for stem in stems)


def _is_loosely_like(word: str, meant: str) -> bool:
    if word[0] != meant[0] or len(word) < _SHORTEST_LONG_WORD - 1:
        return False
    edits = OSA.distance(word, meant)
    if len(word) >= _SHORTEST_VERY_LONG_WORD and (edits == 1 or sorted(word) == sorted(meant)):
        return True
    return OSA.distance(respelled(word), respelled(meant)) <= 1 and sound_of(word) == sound_of(
        meant
    )
