"""Pairing American spellings with British ones, from a word list of each."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from foreword.model.vocabulary import Variant
from foreword.text.phonetics import sound_of
from foreword_builder.vocabulary.word_counts import Word

_LEAST_EXAMPLES = 4  # for a change to count as a rule
_SHORTEST = 4  # letters


def pair_spellings(american: set[str], british: set[str], used: Container[str]) -> list[Variant]:
    """Return the pairs of American and British spellings of which at least one is `used`.

    Only words that the British list lacks are paired. `meter` and `practice` are in both, and to
    respell them would sometimes be wrong.
    """
    only_american = sorted(w for w in american - british if w.islower() and len(w) >= _SHORTEST)
    by_initial = defaultdict(list)
    for word in sorted(british - american):
        by_initial[word[0]].append(word)
    # Learn rules such as `o` to `ou` from the words that are one edit apart, and then apply them.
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
        if found:  # prefer a spelling that is only British
            pairs[word] = min(found, key=lambda pair: pair[0] in american)
    unpaired = [word for word in only_american if word not in pairs]
    for word, counterpart in _irregular_pairs(unpaired, american, british, used).items():
        pairs[word] = (counterpart, "irregular")
    variants = (
        Variant(word, counterpart, rule, counterpart not in american)
        for word, (counterpart, rule) in sorted(pairs.items())
    )
    return [v for v in variants if v.american in used or v.british in used]


def with_both_spellings(words: list[Word], variants: list[Variant]) -> list[Word]:
    """Add each missing half of a pair with a count of zero, so that it can still be suggested."""
    wanted = {spelling for variant in variants for spelling in (variant.american, variant.british)}
    missing = sorted(wanted - {word.spelling for word in words})
    return words + [Word(spelling, 0, 0, 0, 0, 0, 0) for spelling in missing]


def _irregular_pairs(
    words: list[str], american: set[str], british: set[str], used: Container[str]
) -> dict[str, str]:
    """Pair words that no rule covers with British-only words that sound the same.

    Words with the same stem follow: `grayness` and `greyness` also pair `gray` with `grey`.
    """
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
        if counterpart := process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=2):
            pairs[word] = counterpart[0]
            ending = Postfix.similarity(word, counterpart[0]) - 1
            stem, new_stem = (
                word[: len(word) - ending],
                counterpart[0][: len(counterpart[0]) - ending],
            )
            for relative in (other for other in words if other.startswith(stem)):
                if len(stem) >= _SHORTEST and (new := new_stem + relative[len(stem) :]) in british:
                    pairs.setdefault(relative, new)
    return pairs


def _change(word: str, other: str) -> tuple[str, str]:
    """Return the letters that differ between two words, as an old and a new string.

    An added or removed letter is taken with the one before it, so `color` and `colour` give `o` and
    `ou`.
    """
    start = Prefix.similarity(word, other)
    end = Postfix.similarity(word[start:], other[start:])
    if len(word) != len(other):
        start -= 1
    return word[start : len(word) - end], other[start : len(other) - end]


def _respellings(word: str, rules: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield each spelling that one use of a rule gives, with the rule's name."""
    for old, new in rules:
        for at in range(len(word)):
            if word.startswith(old, at):
                yield word[:at] + new + word[at + len(old) :], f"{old}/{new}"
