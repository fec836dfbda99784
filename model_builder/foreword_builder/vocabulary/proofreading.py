"""Taking misspelled and miscased words out of a vocabulary."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from foreword.text.case import lower
from foreword_builder.corpus.chunks import Chunk
from foreword_builder.corpus.dictionary import Dictionary
from foreword_builder.execution.task_runner import TaskRunner
from foreword_builder.vocabulary.misspellings import misspellings
from foreword_builder.vocabulary.run_together import run_together
from foreword_builder.vocabulary.spellings import Word

_USUAL_CASE = 2  # times commoner than another, for that one to be careless
_RARE_NAME = 2e-7  # share of the corpus


def proofread(
    words: list[Word], dictionary: Dictionary, chunks: Sequence[Chunk], runner: TaskRunner
) -> list[Word]:
    times = {word.spelling: word.times for word in words}
    wrong = misspellings(times, dictionary.knows)
    wrong |= run_together(times, dictionary.knows, chunks, runner)
    wrong |= _miscased(times, dictionary)
    return [word for word in words if word.spelling not in wrong]


def with_rare_words_for_rare_names(
    chosen: list[Word], left_out: Iterable[Word], dictionary: Dictionary
) -> list[Word]:
    """A rare name is seldom wanted and may be misspelled. A rare word may need mending."""
    most_uses = _RARE_NAME * sum(word.times for word in chosen)
    rare_names = [
        word
        for word in reversed(chosen)
        if word.times < most_uses
        and word.spelling.istitle()
        and not dictionary.knows(word.spelling)
    ]
    listed = (w for w in left_out if w.spelling.islower() and dictionary.lists(w.spelling))
    added = list(islice((word for word in listed if "'" not in word.spelling), len(rare_names)))
    dropped = set(rare_names[: len(added)])
    return [word for word in chosen if word not in dropped] + added


def _miscased(times: dict[str, int], dictionary: Dictionary) -> set[str]:
    """Such as `english` and `Github`. Their uses then count for the usual form."""
    families = defaultdict(list)
    for word in times:
        families[lower(word)].append(word)
    found = set()
    for small, family in families.items():
        listed = [word for word in family if dictionary.lists(word)]
        usual = max(listed or family, key=times.__getitem__)
        if usual == small or dictionary.lists(small):
            continue
        for word in family:
            is_rarer = times[word] * _USUAL_CASE < times[usual]
            if word in (small, small.capitalize()) and word not in listed and is_rarer:
                found.add(word)
    return found
