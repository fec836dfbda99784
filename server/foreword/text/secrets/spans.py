"""Blanking out stretches of prose."""

from collections.abc import Iterable

from foreword.text.markers import OPAQUE_MARKER

Span = tuple[int, int]  # a start and a stop, as in a slice


def blanked(prose: str, spans: Iterable[Span]) -> str:
    """Put OPAQUE_SIGN in place of the spans. Those with only space between them share one."""
    kept: list[str] = []
    end = 0
    for start, stop in sorted(spans):
        between = prose[end:start]
        if not kept or between.strip(" \t"):
            kept += [between, OPAQUE_MARKER]
        end = max(end, stop)
    return "".join(kept) + prose[end:]
