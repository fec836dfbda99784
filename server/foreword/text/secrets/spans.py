"""Replacing spans of prose with the marker for hidden text."""

from collections.abc import Iterable

from foreword.text.markers import OPAQUE_MARKER

Span = tuple[int, int]  # a start and a stop, as in a slice


def blanked(prose: str, spans: Iterable[Span]) -> str:
    """Replace the spans with `OPAQUE_MARKER`. Those with only space between them share one."""
    kept: list[str] = []
    end = 0
    for start, stop in sorted(spans):
        between = prose[end:start]
        if not kept or between.strip(" \t"):
            kept += [between, OPAQUE_MARKER]
        end = max(end, stop)
    return "".join(kept) + prose[end:]
