"""Where the writer is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from foreword.text.cursor import prose_above
from foreword.text.document import Document
from foreword.workspace.user_corpus import Surroundings, UserCorpus

Value = TypeVar("Value")

_REACH_ABOVE = 6000  # characters: more than the network's window holds


@dataclass(eq=False)
class ActiveBlock:
    """A block being written. The workspace replaces it when anything else changes.

    So whatever is kept on it holds good for as long as it can be reached.
    """

    document: Document
    block: int
    corpus: UserCorpus | None  # None while learning is off
    _kept: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def surroundings(self) -> Surroundings | None:
        return self.corpus.surroundings(self.document, self.block) if self.corpus else None

    @property
    def is_learned_from(self) -> bool:
        return bool(self.surroundings and self.surroundings.is_writing)

    @cached_property
    def prose_above(self) -> str:
        return prose_above(self.document, self.block, _REACH_ABOVE)

    def keep(self, owner: object, make: Callable[[], Value]) -> Value:
        """What `make` gave when `owner` first asked here."""
        if owner not in self._kept:
            self._kept[owner] = make()
        return self._kept[owner]
