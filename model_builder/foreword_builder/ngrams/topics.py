"""Topic adaptation: each source is a topic, in which common words are more or less frequent."""

from collections.abc import Sequence

import numpy as np

from foreword.model.ids import FIRST_WORD
from foreword.model.topics import NATS_PER_CODE
from foreword.model.vocabulary import Lexicon
from foreword_builder.corpus.chunks import Chunk, words_by_source
from foreword_builder.execution.task_runner import load_arrays
from foreword_builder.recipe import Recipe

_MOST_TOPICS, _MOST_WORDS = 64, 20_000
_SHARE_OF_FILE = 0.04  # the most that the topics may take
_PRIOR_WORDS = 100_000  # of the whole corpus, mixed into each source so that small ones stay mild


def topic_sections(recipe: Recipe, chunks: Sequence[Chunk], lexicon: Lexicon) -> dict[str, bytes]:
    """Return the model's topic sections, or none if fewer than two sources have words.

    For each common word and topic, they hold the log of how much more frequent the word is in that
    topic than in the mixture of all topics.
    """
    sizes = np.array(words_by_source(recipe, chunks))
    sources = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_TOPICS)]
    if len(sources) < 2:
        return {}
    bytes_per_word = len(sources) + 4  # a code for each topic, and its id
    words_that_fit = int((recipe.max_size or 10**12) * _SHARE_OF_FILE / bytes_per_word)
    commonest = FIRST_WORD + np.argsort(-lexicon.frequencies[FIRST_WORD:], kind="stable")
    words = np.sort(commonest[: min(words_that_fit, _MOST_WORDS)])
    counts = np.zeros((len(sources), len(words)))
    totals = np.zeros(len(sources))
    topic_of = {source: topic for topic, source in enumerate(sources.tolist())}
    for chunk in chunks:
        if (topic := topic_of.get(chunk.source)) is not None:
            (chunk_counts,) = load_arrays(chunk.file("counts"))
            counts[topic] += chunk_counts[words]
            totals[topic] += chunk_counts[1:].sum()  # all but START
    overall = lexicon.frequencies[words].astype(float) + 1e-12
    frequencies = (counts + _PRIOR_WORDS * overall) / (totals[:, None] + _PRIOR_WORDS)
    priors = np.sqrt(totals) / np.sqrt(totals).sum()
    log_ratios = np.log(frequencies / (priors[:, None] * frequencies).sum(axis=0))
    codes = np.clip(np.round(log_ratios.T / NATS_PER_CODE), -127, 127)
    return {
        "topics": codes.astype("i1").tobytes(),
        "topics.words": words.astype("<u4").tobytes(),
        "topics.priors": priors.astype("<f4").tobytes(),
    }
