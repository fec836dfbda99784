"""The `foreword` command. Each subcommand imports what it needs, so that none pays for another."""

import json
from pathlib import Path

import click

from foreword.extras import require
from foreword.settings import Settings
from foreword.terminal import Commands, clean_up_when_ended

_model_option = click.option("--model", default="", metavar="FILE", help="A model of your own.")
_neural_option = click.option("--neural", is_flag=True, help="Use the neural model too.")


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
@click.argument("text")
@click.option("-n", "count", default=3, type=click.IntRange(1, 50), help="How many words.")
@click.option("--complete", is_flag=True, help="Finish the last word instead.")
@_model_option
@_neural_option
@click.option("--json", "as_json", is_flag=True, help="Print words with their probabilities.")
def predict(text: str, count: int, complete: bool, model: str, neural: bool, as_json: bool) -> None:
    """Print the likeliest words after TEXT, best first."""
    from foreword.engine import Engine

    # A word follows a hyphen, bracket or opening quote directly.
    last = text[-2:].rjust(2)
    if not (complete or last[1].isspace() or last[1] in "(“¿¡" or last in (' "', " '")):
        text += "" if last[1] == "-" and last[0].isalpha() else " "
    with Engine(Settings(model=model, max_suggestions=count, neural=neural)) as engine:
        found = engine.complete_text(text).suggestions
    if as_json:
        rows = [{"word": s.text, "probability": round(s.probability, 6)} for s in found]
        click.echo(json.dumps(rows, ensure_ascii=False))
    else:
        click.echo("".join(f"{suggestion.text}\n" for suggestion in found), nl=False)


@main.command()
@_model_option
@_neural_option
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
def demo(model: str, neural: bool, port: int) -> None:
    """Try predictions on a page served to this machine alone."""
    require("demo")
    from foreword.demo import run_demo

    run_demo(Settings(model=model, max_suggestions=3, neural=neural), port)


@main.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--files", is_flag=True, help="List the files that it holds words from.")
def cache(action: str, files: bool) -> None:
    """Show or clear what has been learned from your files."""
    from foreword.personal.cache import Cache
    from foreword.personal.cache_folder import cache_folder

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


@main.group()
def neural() -> None:
    """Manage the optional neural model."""


@neural.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--porcelain", is_flag=True, help="Report progress as lines of JSON.")
def install(folder: Path | None, porcelain: bool) -> None:
    """Download SmolLM2-135M (272 MB), or read it from FOLDER, and prepare it."""
    require("neural")
    from tqdm import tqdm

    from foreword.neural.install import install

    clean_up_when_ended()
    with tqdm(total=100, disable=porcelain, bar_format="{l_bar}{bar}|") as bar:

        def report(message: str, percent: int) -> None:
            if porcelain:
                click.echo(json.dumps({"message": message, "percent": percent}))
            else:
                bar.set_description(message, refresh=False)
                bar.update(percent - bar.n)

        destination = install(folder, report)
    if not porcelain:
        click.echo(f"Installed in {destination}. Turn it on with the setting `neural: true`.")
