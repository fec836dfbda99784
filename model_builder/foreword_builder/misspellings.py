"""Finding a corpus's habitual misspellings, without a dictionary."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

_VOWELS = "aeiou"
_COMMON = 100  # uses


def misspellings(times: Mapping[str, int]) -> set[str]:
    """Words that are a typical slip from a far commoner word, and have no family of their own."""
    found: set[str] = set()
    stems: dict[str, str] = {}
    for word, uses in times.items():
        if uses < _COMMON:
            continue
        if "'" in word:
            for broken, ratio in _broken(word):
                forms = (broken, broken.capitalize()) if len(broken) > 3 else (broken,)
                found.update(form for form in forms if times.get(form, uses) * ratio < uses)
        elif word.islower():
            # Short words have many innocent neighbours.
            rare = uses / (40 if len(word) > 6 else 150 if len(word) == 6 else 3000)
            suspects = [(slip, at) for slip, at in _slips(word) if times.get(slip, uses) < rare]
            for slip, at in suspects:
                # One slip invites another, as from `definately` to `definatly`.
                again = (second for second, _ in _slips(slip) if times.get(second, uses) < rare)
                for suspect in (slip, *again):
                    stems.setdefault(suspect, suspect[: max(at + 2, len(suspect) - 3)])
    words = sorted(times)
    for slip, stem in stems.items():
        # `collage` has `collages` to vouch for it. All the relatives of `recieve` are suspects.
        family = words[bisect_left(words, stem) : bisect_left(words, stem + "\uffff")]
        unsuspected = sum(times[word] for word in family if word not in stems)
        if len(slip) < 6 or unsuspected < 0.3 * sum(times[word] for word in family):
            found.add(slip)
    return found


def _broken(word: str) -> Iterator[tuple[str, int]]:
    """What becomes of a contraction, each with how many times rarer it must be to count."""
    for spelling in (word, word.lower()):
        yield spelling.replace("'", ""), 25
    yield word.partition("'")[0], 150 if word.islower() or len(word) > 5 else 1500
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :], 500
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :], 500


def _slips(word: str) -> Iterator[tuple[str, int]]:
    """Each with its place. A change to the first syllable's vowel mostly makes a real word."""
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[0] + letter + tail[1:], at
        if len(word) > 6 and at > 1:
            yield head + letter + letter + tail, at
            if letter == tail[0] or (letter in _VOWELS and at > 2):
                yield head + tail, at
            if letter in _VOWELS and at > 2:
                yield from ((head + vowel + tail, at) for vowel in _VOWELS)
