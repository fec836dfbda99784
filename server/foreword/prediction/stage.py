"""The second seam: a step that improves the distribution of the next token."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from cachetools import FIFOCache

from foreword.model.ids import Distribution, ModelIds
from foreword.prediction.context import Context
from foreword.workspace.active_block import ActiveBlock

Prediction = TypeVar("Prediction")

PREDICTIONS_KEPT = 9  # enough for the longest phrase


class Refined(NamedTuple):
    distribution: Distribution
    overconfidence: float  # by how much it overstates ghost text's odds, on held-out writers
    # Words that would go on reciting a passage which stands only once, in another document.
    recited: frozenset[int] = frozenset()


class Stage(Protocol):
    """A subclass inherits the methods that do nothing."""

    reads_ahead: bool = False  # whether to work out for it what is likely to be typed next

    def refine(self, place: ActiveBlock, context: Context, so_far: Refined) -> Refined | None:
        """None if it is not ready. It must not wait, nor change `so_far`."""

    def rescore(
        self, place: ActiveBlock, context: Context, distribution: Distribution, candidates: ModelIds
    ) -> tuple[Distribution, list[str]]:
        """Typing has left only these words. A better distribution for telling them apart, if there
        is one; and any prose that it `needed` for that and has yet to read."""
        return distribution, []

    def prepare(self, place: ActiveBlock, needed: Sequence[str], likely: Sequence[str]) -> bool:
        """Set to work on the block's prose as `needed` now, then as it is `likely` to be soon.

        True if that is worth waiting for.
        """
        return False

    def observe(self, context: Context) -> None:
        """The writer has really written this, which settles some earlier forecasts."""
        return

    def close(self) -> None:
        return


class PendingPredictions(Generic[Prediction]):
    """A stage's last few forecasts, kept in memory until the writer's next token is known."""

    def __init__(self) -> None:
        self._by_context: FIFOCache[bytes, Prediction] = FIFOCache(PREDICTIONS_KEPT)

    def add(self, context: Context, prediction: Prediction) -> None:
        self._by_context[context.ids.tobytes()] = prediction

    def resolved_by(self, context: Context) -> Iterator[tuple[Prediction, int]]:
        ids = context.ids
        for length in range(max(len(ids) - PREDICTIONS_KEPT, 1), len(ids)):
            if (prediction := self._by_context.pop(ids[:length].tobytes(), None)) is not None:
                yield prediction, int(ids[length])
