"""Finding words that are two run together, such as `alot`: the corpus mostly writes them apart."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from foreword_builder.chunks import Chunk
from foreword_builder.workshop import Workshop, load_arrays

Pair = tuple[str, str]

_COMMON = 2e-4  # share of the corpus that each half must have
_MOSTLY_APART = 20  # times as often; `runtime` and `frontend` are nowhere near


def run_together(
    times: Mapping[str, int],
    is_known: Callable[[str], bool],
    chunks: Sequence[Chunk],
    workshop: Workshop,
) -> set[str]:
    least = _COMMON * sum(times.values())
    common = {word for word, uses in times.items() if uses >= least}
    halves: dict[Pair, str] = {}
    for word in times:
        small = word.lower()
        for at in range(1, len(word) - 1):
            if small[:at] in common and small[at:] in common and not is_known(word):
                halves[small[:at], small[at:]] = small
    apart = sum(workshop.run("Checking", partial(count_pairs, list(halves)), chunks), Counter())
    found = set()
    for pair, word in halves.items():
        # `TODO` vouches for `todo`.
        uses = sum(times.get(form, 0) for form in (word, word.capitalize(), word.upper()))
        if apart[pair] > _MOSTLY_APART * uses and times.get(word.upper(), 0) < uses / 2:
            found |= {word, word.capitalize()}
    return found


def count_pairs(pairs: Sequence[Pair], chunk: Chunk) -> Counter[Pair]:
    tokens = chunk.tokens()
    places = {token: place for place, token in enumerate(tokens)}
    wanted = {
        places[first] * len(tokens) + places[second]: (first, second)
        for first, second in pairs
        if first in places and second in places
    }
    (numbers,) = load_arrays(chunk.file("numbers"))
    keys = numbers[:-1].astype(np.int64) * len(tokens) + numbers[1:]
    found, counts = np.unique(keys[np.isin(keys, list(wanted))], return_counts=True)
    return Counter(dict(zip(map(wanted.__getitem__, found.tolist()), counts.tolist(), strict=True)))
