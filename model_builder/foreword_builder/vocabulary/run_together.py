"""Finding words such as `alot`, which the corpus mostly writes as two."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count

import numpy as np

from foreword_builder.corpus.chunks import Chunk
from foreword_builder.execution.task_runner import TaskRunner, load_arrays

WordPair = tuple[str, str]

_COMMON_SHARE = 2e-4  # share of the corpus that each half must have
_APART_RATIO = 20  # how many times commoner the two words must be; `run time` is far below


def run_together(
    counts: Mapping[str, int],
    is_known: Callable[[str], bool],
    chunks: Sequence[Chunk],
    runner: TaskRunner,
) -> set[str]:
    """Return the unknown words whose two halves are far more often written apart."""
    least = _COMMON_SHARE * sum(counts.values())
    common = {word for word, uses in counts.items() if uses >= least}
    halves: dict[WordPair, str] = {}
    for word in counts:
        lowercase = word.lower()
        for at in range(1, len(word) - 1):
            if lowercase[:at] in common and lowercase[at:] in common and not is_known(word):
                halves[lowercase[:at], lowercase[at:]] = lowercase
    apart = sum(runner.run("Checking", partial(count_pairs, list(halves)), chunks), Counter())
    found = set()
    for pair, word in halves.items():
        # A word that is often in capitals is kept: `TODO` confirms `todo`.
        uses = sum(counts.get(form, 0) for form in (word, word.capitalize(), word.upper()))
        if apart[pair] > _APART_RATIO * uses and counts.get(word.upper(), 0) < uses / 2:
            found |= {word, word.capitalize()}
    return found


def count_pairs(pairs: Sequence[WordPair], chunk: Chunk) -> Counter[WordPair]:
    """Count how often each pair occurs as consecutive tokens in a chunk."""
    tokens = chunk.tokens()
    halves = {half for pair in pairs for half in pair}
    numbers_of = {token: number for number, token in enumerate(tokens) if token in halves}
    # Each token's number among the halves, from 1, so that a small table counts every pair.
    ranks = dict(zip(numbers_of, count(1)))
    rank_of = np.zeros(len(tokens), np.intp)
    rank_of[list(numbers_of.values())] = list(ranks.values())
    (numbers,) = load_arrays(chunk.file("numbers"))
    text, size = rank_of.take(numbers), len(ranks) + 1
    counts = np.bincount(text[:-1] * size + text[1:], minlength=size * size).reshape(size, size)
    seen = (pair for pair in pairs if pair[0] in ranks and pair[1] in ranks)
    return Counter({pair: int(counts[ranks[pair[0]], ranks[pair[1]]]) for pair in seen})
