"""Logging that cannot hold the writer's text."""

import sys
import traceback

_MOST_FRAMES = 20


def log_failure(error: BaseException) -> None:
    """Say what failed and where. An exception's message may quote a document, so it is left out."""
    cause = error.__cause__ or error
    frames = "".join(traceback.format_tb(cause.__traceback__, limit=-_MOST_FRAMES))
    print(f"foreword: {type(cause).__name__}\n{frames}", file=sys.stderr, flush=True)
