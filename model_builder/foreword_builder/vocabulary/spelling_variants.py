"""Pairing American spellings with British ones, from a word list of each."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from foreword.model.vocabulary import Variant
from foreword.text.phonetics import sound_of
from foreword_builder.vocabulary.spellings import Word

_LEAST_EXAMPLES = 4  # for a change to count as a rule
_SHORTEST = 4  # letters


def pair_spellings(american: set[str], british: set[str], used: Container[str]) -> list[Variant]:
    """The pairs of which either is `used`.

    Only words that the British list lacks are paired. `meter` and `practice` are in both, and to
    respell them would sometimes be wrong.
    """
    only_american = sorted(w for w in american - british if w.islower() and len(w) >= _SHORTEST)
    by_initial = defaultdict(list)
    for word in sorted(british - american):
        by_initial[word[0]].append(word)
    changes: Counter[tuple[str, str]] = Counter()
    for word in only_american:
        if nearest := process.extractOne(
            word, by_initial[word[0]], scorer=OSA.distance, score_cutoff=1
        ):
            changes[_change(word, nearest[0])] += 1
    rules = [change for change, examples in changes.most_common() if examples >= _LEAST_EXAMPLES]

    pairs = {}
    for word in only_american:
        found = [pair for pair in _respellings(word, rules) if pair[0] in british]
        if found:  # one that is British alone is the likelier
            pairs[word] = min(found, key=lambda pair: pair[0] in american)
    unpaired = [word for word in only_american if word not in pairs]
    for word, twin in _irregular(unpaired, american, british, used).items():
        pairs[word] = (twin, "irregular")
    variants = (
        Variant(word, twin, rule, twin not in american)
        for word, (twin, rule) in sorted(pairs.items())
    )
    return [v for v in variants if v.american in used or v.british in used]


def with_both_spellings(words: list[Word], variants: list[Variant]) -> list[Word]:
    """The one that the corpus lacks is added unused, so that it can take the other's place."""
    wanted = {spelling for variant in variants for spelling in variant[:2]}
    missing = sorted(wanted - {word.spelling for word in words})
    return words + [Word(spelling, 0, 0, 0, 0, 0, 0) for spelling in missing]


def _irregular(
    words: list[str], american: set[str], british: set[str], used: Container[str]
) -> dict[str, str]:
    """Words with a twin that is British alone, and their relatives: `grayness`, and so `gray`."""
    by_sound = defaultdict(list)
    for word in sorted(british - american):
        by_sound[sound_of(word), "'" in word].append(word)
    pairs = {}
    for word in words:
        alike = [
            other
            for other in by_sound[sound_of(word), "'" in word]
            if len(other) >= len(word) and (other[-1] == word[-1] or other in used)
        ]
        if twin := process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=2):
            pairs[word] = twin[0]
            ending = Postfix.similarity(word, twin[0]) - 1
            stem, new_stem = word[: len(word) - ending], twin[0][: len(twin[0]) - ending]
            for relative in (other for other in words if other.startswith(stem)):
                if len(stem) >= _SHORTEST and (new := new_stem + relative[len(stem) :]) in british:
                    pairs.setdefault(relative, new)
    return pairs


def _change(word: str, other: str) -> tuple[str, str]:
    """What gives way to what. An added letter is taken with the one before it: `o` to `ou`."""
    start = Prefix.similarity(word, other)
    end = Postfix.similarity(word[start:], other[start:])
    if len(word) != len(other):
        start -= 1
    return word[start : len(word) - end], other[start : len(other) - end]


def _respellings(word: str, rules: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for old, new in rules:
        for at in range(len(word)):
            if word.startswith(old, at):
                yield word[:at] + new + word[at + len(old) :], f"{old}/{new}"
