"""The `foreword` command. Each subcommand imports what it needs, so that none pays for another."""

import json
import sys
import warnings

import click

from foreword.api import Foreword
from foreword.cli.neural import neural as neural_commands
from foreword.cli.terminal import Commands, neural_option, neural_size_option
from foreword.errors import ForewordError, UnreadableError
from foreword.runtime.extras import require
from foreword.settings import Settings

_model_option = click.option(
    "--model", multiple=True, metavar="FILE", help="A model of your own. May be repeated."
)


@click.group(cls=Commands)
@click.version_option(package_name="foreword", prog_name="foreword")
def main() -> None:
    """Offline next-word prediction for plain text and Markdown."""


@main.command()
@click.option("--stdio", is_flag=True, expose_value=False, help="The only transport; optional.")
def serve() -> None:
    """Run the language server on standard input and output."""
    from foreword.lsp.server import serve

    serve()


@main.command()
@click.argument("text", required=False)
@click.option("-n", "count", default=3, type=click.IntRange(1, 50), help="How many words.")
@click.option("--complete", is_flag=True, help="Finish the last word instead.")
@_model_option
@click.option("--learn-from", multiple=True, metavar="FOLDER", help="Your other writing.")
@neural_option
@neural_size_option
@click.option("--json", "as_json", is_flag=True, help="Print words with their probabilities.")
def predict(
    text: str | None,
    count: int,
    complete: bool,
    model: tuple[str, ...],
    learn_from: tuple[str, ...],
    neural: bool,
    neural_size: str,
    as_json: bool,
) -> None:
    """Print the likeliest words after TEXT, or after standard input, best first."""
    if text is None or text == "-":
        text = _standard_input()
    warnings.showwarning = lambda message, *_, **__: click.echo(message, err=True)
    with Foreword(
        model=model, learn_from=learn_from, neural=neural, neural_size=neural_size
    ) as foreword:
        found = foreword.complete(text, count) if complete else foreword.predict(text, count)
    if as_json:
        rows = [{"word": s.text, "probability": round(s.probability, 6)} for s in found]
        click.echo(json.dumps(rows, ensure_ascii=False))
    else:
        click.echo("".join(f"{suggestion.text}\n" for suggestion in found), nl=False)


def _standard_input() -> str:
    from foreword.text.encoding import decode

    if sys.stdin.isatty():
        raise click.UsageError("Give TEXT, or pipe it in.")
    try:
        text = decode(sys.stdin.buffer.read())
    except UnreadableError as error:
        raise ForewordError(f"The input {error}") from None
    return text.removesuffix("\n").removesuffix("\r")  # which `echo` and editors add


@main.command()
@_model_option
@neural_option
@neural_size_option
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
def demo(model: tuple[str, ...], neural: bool, neural_size: str, port: int) -> None:
    """Try predictions on a page served to this machine alone."""
    require("demo")
    from foreword.demo import run_demo

    run_demo(Settings(model=model, neural=neural, neural_size=neural_size), port)


@main.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--files", is_flag=True, help="List the files that it holds words from.")
def cache(action: str, files: bool) -> None:
    """Show or clear what has been learned from your files."""
    from foreword.indexer.cache import Cache
    from foreword.learning.cache_folder import cache_folder

    folder = cache_folder()
    if action == "clear":
        if folder.exists():
            Cache().clear()
        if folder.exists():
            raise click.ClickException(f"Cannot delete {folder}. Close your editors and try again.")
        click.echo(f"Cleared {folder}")
        return
    paths = Cache().paths() if folder.exists() else []
    size = sum(file.stat().st_size for file in folder.glob("*"))
    click.echo(f"{folder}\nThe words of {len(paths):,} files, in {size / 1e6:.1f} MB")
    if files:
        click.echo("".join(f"{click.format_filename(path)}\n" for path in paths), nl=False)


main.add_command(neural_commands)
