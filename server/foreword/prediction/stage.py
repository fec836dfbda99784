"""The interface of a stage: one step that improves the distribution of the next token."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from cachetools import FIFOCache

from foreword.model.ids import Distribution, ModelIds
from foreword.prediction.context import Context
from foreword.workspace.active_block import ActiveBlock

Record = TypeVar("Record")

PREDICTIONS_KEPT = 9  # enough for the longest phrase of ghost text


class Prediction(NamedTuple):
    """The probability of each token coming next, with what ghost text must know to trust it."""

    distribution: Distribution
    # The factor by which it overstates the odds that ghost text is right, on held-out writers.
    overconfidence: float
    # Words that would go on reciting a passage which stands only once, in another document.
    recited: frozenset[int] = frozenset()


class Stage(Protocol):
    """A step in predicting the next token. Only `refine` must be written; the rest do nothing."""

    prefetches: bool = False  # whether `schedule` should be told what is likely to be typed next

    def refine(self, block: ActiveBlock, context: Context, so_far: Prediction) -> Prediction | None:
        """Improve on the earlier stages' prediction, or return None if not ready.

        It must not wait for anything, nor change `so_far`.
        """

    def rescore(
        self, block: ActiveBlock, context: Context, distribution: Distribution, candidates: ModelIds
    ) -> tuple[Distribution, list[str]]:
        """Tell apart the words that fit the letters typed so far, if more care would help.

        Returns the distribution, and any prose that the stage must first be scheduled to read.
        """
        return distribution, []

    def schedule(self, block: ActiveBlock, needed: Sequence[str], likely: Sequence[str]) -> bool:
        """Start background work on the prose that is `needed` now, then on what is `likely` soon.

        Returns whether that work is worth waiting for.
        """
        return False

    def observe(self, context: Context) -> None:
        """Learn from text that the writer has really typed."""
        return

    def close(self) -> None:
        return


class PendingPredictions(Generic[Record]):
    """A stage's records of its last few predictions, kept until the true next token is known."""

    def __init__(self) -> None:
        self._by_context: FIFOCache[bytes, Record] = FIFOCache(PREDICTIONS_KEPT)

    def add(self, context: Context, record: Record) -> None:
        self._by_context[context.ids.tobytes()] = record

    def resolved_by(self, context: Context) -> Iterator[tuple[Record, int]]:
        """Remove and yield the records whose next token this context shows, each with the token."""
        ids = context.ids
        for length in range(max(len(ids) - PREDICTIONS_KEPT, 1), len(ids)):
            if (record := self._by_context.pop(ids[:length].tobytes(), None)) is not None:
                yield record, int(ids[length])
