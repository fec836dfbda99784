"""What the two command lines share."""

import os
from typing import Any

import click

from foreword.errors import ForewordError

# Our vectors are short. A pool of BLAS threads would only cost start-up time and memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Commands(click.Group):
    """Shows a ForewordError as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForewordError as error:
            raise click.ClickException(str(error)) from None
