"""Advice on the options for `build`, drawn from a report's figures."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from foreword_builder.recipe import LARGEST_VOCABULARY, Source


def advice(figures: dict[str, Any], sources: Sequence[Source]) -> Iterator[str]:
    """Yield sentences of advice for building from the whole text, even if a sample was measured."""
    is_sample = figures["sample"] < 1
    words, most = figures["words"] / figures["sample"], figures["words_to_cover"]["99"]
    if is_sample:
        yield (
            f"The whole text has about {words:,.0f} words, and more distinct ones than this "
            "sample. With --coverage 0.99, the vocabulary will fit it."
        )
    elif figures["distinct_words"] <= 100_000:
        yield f"All {figures['distinct_words']:,} distinct words fit the default --vocabulary."
    else:
        size = min(most, LARGEST_VOCABULARY)
        yield f"{most:,} words cover 99% of the text: try --coverage 0.99 or --vocabulary {size}."
    if words < 1_000_000:
        yield (
            "Under a million words, few four-word phrases recur, so --order 3 loses little. If the "
            "text is English, the default model with learnFrom will probably predict better."
        )
    elif words > 10_000_000:
        yield "There are more phrases than 40 MB holds, so a larger --max-size will gain a little."
    if figures["dictionary"]["missing_distinct"] > 0.3 and words >= 1_000_000:
        yield (
            f"{figures['dictionary']['missing_distinct']:.0%} of the distinct words are not in the "
            "dictionary. If many are typos, --min-count 2 drops those seen only once."
        )
    for source, facts in zip(sources, figures["sources"], strict=True):
        name = facts["name"]
        if len(sources) > 2 and facts["words"] > figures["words"] / 2:
            weight = shlex.quote(f"{source.path}=0.3")
            yield f"{name} is over half the text. If it is unlike yours, add --weight {weight}"
        if facts["lines"] > 50 and facts["longest_line"] <= 100 and facts["words_a_line"] > 8:
            yield f"{name} may be hard-wrapped. If it is, build with --wrapped."
