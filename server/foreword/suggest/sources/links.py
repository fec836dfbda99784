"""The source of what markup takes in place of words: note titles, tags and a commit's trailers."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from foreword.prediction.query import Query
from foreword.results import Suggestion
from foreword.suggest.filters import WordFilter
from foreword.suggest.sources.base import SuggestionSource
from foreword.text.case import plain
from foreword.text.links import links_in
from foreword.text.syntax import PartialLink
from foreword.text.tokens import is_word, tokenise
from foreword.workspace.active_block import BlockMemo

_LATER_WORD = 0.01  # how likely a title is to be sought by another word than its first


class _Target(NamedTuple):
    text: str  # without the `[[` or `#` that opens the link
    key: str  # the same, without capitals or accents
    uses: int


class LinkSource(SuggestionSource):
    """Offers the link targets that match what is typed, the most used first."""

    def __init__(self, word_filter: WordFilter) -> None:
        self._word_filter = word_filter
        self._targets: BlockMemo[list[_Target]] = BlockMemo()

    def candidates(
        self, query: Query, count: int, earlier: Sequence[Suggestion]
    ) -> list[Suggestion]:
        """Return the targets that begin with what is typed, or have a later word that does."""
        link = query.request.link
        assert link  # since only requests for a link come here
        typed = plain(link.typed)
        targets = self._targets.get(query.block, partial(_targets, query, link), key=link.opener)
        weights: dict[str, float] = {}
        for text, key, uses in targets:
            if key.startswith(typed):
                weights[text] = uses
            elif f" {typed}" in key or f"/{typed}" in key:
                weights[text] = uses * _LATER_WORD
        total = sum(weights.values())
        found: list[Suggestion] = []
        for text in sorted(weights, key=lambda text: (-weights[text], text)):
            words = filter(is_word, tokenise(text.replace("/", " ")))
            if not any(map(self._word_filter.is_blocked, [text, *words])):
                found.append(Suggestion(text, weights[text] / total))
            if len(found) > count:  # one to spare, since one may only repeat what is typed
                break
        return found


def _targets(query: Query, link: PartialLink) -> list[_Target]:
    """Collect the targets for this kind of link, from the syntax and from the writer's text."""
    opener = link.opener
    uses = Counter(opener + choice for choice in link.choices)
    if opener and (surroundings := query.block.surroundings):
        uses.update(links_in(query.cursor.before + query.cursor.after))
        uses.update(surroundings.links())
    texts = {text.removeprefix(opener): n for text, n in uses.items() if text.startswith(opener)}
    return [_Target(text, plain(text), times) for text, times in texts.items()]
