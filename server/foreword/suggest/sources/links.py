"""The source of what markup takes in place of words: note titles, tags, a commit's trailers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.filters import WordFilter
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import plain
from foreword.text.links import links_in
from foreword.text.syntax import PartialLink
from foreword.text.tokens import is_word, tokenise

_LATER_WORD = 0.01  # how likely a title is to be sought by another word than its first


@dataclass(frozen=True)
class LinkSource(SuggestionSource):
    word_filter: WordFilter

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        if not (begun := query.cursor.link):
            return []
        typed = plain(begun.typed)
        weights = {}
        for name, key, uses in query.place.keep((self, begun.sign), partial(_known, query, begun)):
            if key.startswith(typed) or f" {typed}" in key or f"/{typed}" in key:
                weights[name] = uses * (1 if key.startswith(typed) else _LATER_WORD)
        total = sum(weights.values())
        found: list[Suggestion] = []
        for name in sorted(weights, key=lambda name: (-weights[name], name)):
            words = filter(is_word, tokenise(name.replace("/", " ")))
            if not any(map(self.word_filter.is_blocked, [name, *words])):
                found.append(Suggestion(name, weights[name] / total))
            if len(found) > count:
                break
        return found


def _known(query: Query, begun: PartialLink) -> list[tuple[str, str, int]]:
    """Each name, its key and its uses."""
    uses = Counter(begun.sign + choice for choice in begun.choices)
    if begun.sign and (corpus := query.place.corpus):
        uses.update(links_in(query.cursor.before + query.cursor.after))
        uses.update(corpus.names(query.place.document))
    names = {n[len(begun.sign) :]: times for n, times in uses.items() if n.startswith(begun.sign)}
    return [(name, plain(name), times) for name, times in names.items()]
