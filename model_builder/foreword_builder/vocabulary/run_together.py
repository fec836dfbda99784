"""Finding words that are two run together, such as `alot`: the corpus mostly writes them apart."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count

import numpy as np

from foreword_builder.corpus.chunks import Chunk
from foreword_builder.execution.task_runner import TaskRunner, load_arrays

Pair = tuple[str, str]

_COMMON = 2e-4  # share of the corpus that each half must have
_MOSTLY_APART = 20  # times as often; `runtime` and `frontend` are nowhere near


def run_together(
    times: Mapping[str, int],
    is_known: Callable[[str], bool],
    chunks: Sequence[Chunk],
    runner: TaskRunner,
) -> set[str]:
    least = _COMMON * sum(times.values())
    common = {word for word, uses in times.items() if uses >= least}
    halves: dict[Pair, str] = {}
    for word in times:
        small = word.lower()
        for at in range(1, len(word) - 1):
            if small[:at] in common and small[at:] in common and not is_known(word):
                halves[small[:at], small[at:]] = small
    apart = sum(runner.run("Checking", partial(count_pairs, list(halves)), chunks), Counter())
    found = set()
    for pair, word in halves.items():
        # `TODO` vouches for `todo`.
        uses = sum(times.get(form, 0) for form in (word, word.capitalize(), word.upper()))
        if apart[pair] > _MOSTLY_APART * uses and times.get(word.upper(), 0) < uses / 2:
            found |= {word, word.capitalize()}
    return found


def count_pairs(pairs: Sequence[Pair], chunk: Chunk) -> Counter[Pair]:
    tokens = chunk.tokens()
    halves = {half for pair in pairs for half in pair}
    places = {token: place for place, token in enumerate(tokens) if token in halves}
    # Each token's number among the halves, from 1, so that a small table counts every pair.
    ranks = dict(zip(places, count(1)))
    rank_of = np.zeros(len(tokens), np.intp)
    rank_of[list(places.values())] = list(ranks.values())
    (numbers,) = load_arrays(chunk.file("numbers"))
    text, size = rank_of.take(numbers), len(ranks) + 1
    times = np.bincount(text[:-1] * size + text[1:], minlength=size * size).reshape(size, size)
    seen = (pair for pair in pairs if pair[0] in ranks and pair[1] in ranks)
    return Counter({pair: int(times[ranks[pair[0]], ranks[pair[1]]]) for pair in seen})
