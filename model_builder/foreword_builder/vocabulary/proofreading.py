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
from foreword_builder.vocabulary.word_counts import Word

_USUAL_CASE_RATIO = 2  # how many times commoner the usual casing must be, to reject another
_RARE_NAME_SHARE = 2e-7  # of the corpus, below which a name is rare


def proofread(
    words: list[Word], dictionary: Dictionary, chunks: Sequence[Chunk], runner: TaskRunner
) -> list[Word]:
    """Return the words that are not misspelled, run together or wrongly capitalised."""
    counts = {word.spelling: word.occurrences for word in words}
    wrong = misspellings(counts, dictionary.knows)
    wrong |= run_together(counts, dictionary.knows, chunks, runner)
    wrong |= _miscased(counts, dictionary)
    return [word for word in words if word.spelling not in wrong]


def replace_rare_names(
    chosen: list[Word], left_out: Iterable[Word], dictionary: Dictionary
) -> list[Word]:
    """Replace the rarest unknown names in `chosen` by dictionary words from `left_out`.

    A rare name is seldom wanted and may be misspelled, whereas a rare word may be needed as a
    spelling correction.
    """
    most_uses = _RARE_NAME_SHARE * sum(word.occurrences for word in chosen)
    rare_names = [
        word
        for word in reversed(chosen)
        if word.occurrences < most_uses
        and word.spelling.istitle()
        and not dictionary.knows(word.spelling)
    ]
    listed = (w for w in left_out if w.spelling.islower() and dictionary.lists(w.spelling))
    added = list(islice((word for word in listed if "'" not in word.spelling), len(rare_names)))
    dropped = set(rare_names[: len(added)])
    return [word for word in chosen if word not in dropped] + added


def _miscased(counts: dict[str, int], dictionary: Dictionary) -> set[str]:
    """Return the wrongly capitalised words, such as `english` and `Github`.

    Once they are dropped, their occurrences count towards the usual form.
    """
    casings_of = defaultdict(list)
    for word in counts:
        casings_of[lower(word)].append(word)
    found = set()
    for lowercase, casings in casings_of.items():
        listed = [word for word in casings if dictionary.lists(word)]
        usual = max(listed or casings, key=counts.__getitem__)
        if usual == lowercase or dictionary.lists(lowercase):
            continue
        for word in casings:
            is_rarer = counts[word] * _USUAL_CASE_RATIO < counts[usual]
            if word in (lowercase, lowercase.capitalize()) and word not in listed and is_rarer:
                found.add(word)
    return found
