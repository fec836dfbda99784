"""The options and error handling that `foreword` and `foreword-model` share."""

import os
import signal
from typing import Any

import click

from foreword.errors import ForewordError
from foreword.settings import NEURAL_SIZES

# Our vectors are short. A pool of BLAS threads would only cost start-up time and memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")

neural_option = click.option("--neural", is_flag=True, help="Use the neural model too.")
neural_size_option = click.option(
    "--neural-size",
    type=click.Choice(["auto", *NEURAL_SIZES]),
    default="auto",
    help="Which one. [the largest installed]",
)


class Commands(click.Group):
    """Shows a ForewordError as one message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForewordError as error:
            raise click.ClickException(str(error)) from None


def treat_termination_as_interrupt() -> None:
    """Treat `kill` and a closed terminal as Ctrl+C, so that scratch files are removed."""
    endings = [getattr(signal, name) for name in _ENDINGS if hasattr(signal, name)]

    def interrupt(*_: object) -> None:
        for ending in endings:  # a second signal must not cut the cleaning short
            signal.signal(ending, signal.SIG_IGN)
        raise KeyboardInterrupt

    for ending in endings:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under `nohup`
            signal.signal(ending, interrupt)
