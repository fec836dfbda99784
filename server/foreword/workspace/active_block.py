"""The block of a document that is being written, and memoising what is worked out for it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from foreword.text.cursor import prose_above
from foreword.text.document import Document
from foreword.workspace.user_corpus import Surroundings

Value = TypeVar("Value")

_REACH_ABOVE = 6000  # characters: more than the neural model's window holds


@dataclass(frozen=True, eq=False)
class ActiveBlock:
    """The block that is being written, with all the writer's other text as it stands now.

    Typing inside the block keeps this object. Any other change, such as an edit elsewhere or a new
    index, makes the workspace replace it. So a value that depends only on the text outside the
    block stays valid for as long as this object is in use.
    """

    document: Document
    number: int  # among the document's blocks
    surroundings: Surroundings | None  # None while learning is off

    @property
    def is_learned_from(self) -> bool:
        return bool(self.surroundings and self.surroundings.includes_document)

    @cached_property
    def prose_above(self) -> str:
        return prose_above(self.document, self.number, _REACH_ABOVE)


class BlockMemo(Generic[Value]):
    """Values that are computed once for an active block, and are freed when it is replaced.

    A value must not refer to the block, or it would keep the block alive.
    """

    def __init__(self) -> None:
        self._values: WeakKeyDictionary[ActiveBlock, dict[Hashable, Value]] = WeakKeyDictionary()

    def get(self, block: ActiveBlock, make: Callable[[], Value], key: Hashable = None) -> Value:
        """Return the value for this block and key, calling `make` if there is none yet."""
        values = self._values.setdefault(block, {})
        if key not in values:
            values[key] = make()
        return values[key]
