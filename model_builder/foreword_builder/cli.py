"""The `foreword-model` command.

Each subcommand imports what it needs when it runs, so that `--help` is quick.
"""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foreword.cli.terminal import (
    Commands,
    neural_option,
    neural_size_option,
    treat_termination_as_interrupt,
)
from foreword.errors import ForewordError
from foreword.runtime.extras import require
from foreword.settings import Settings
from foreword_builder.recipe import SMOOTHINGS, Recipe, parse_size, read_recipe, source_at

if TYPE_CHECKING:
    from foreword_builder.execution.task_runner import TaskRunner

_PATH = click.Path(path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


def _corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the argument and options that `build` and `report` share."""
    options = [
        click.argument("corpus", nargs=-1, required=True, type=_PATH),
        click.option("--sample", type=float, help="Read this share of the lines, such as 0.1."),
        click.option("--seed", type=int, help="Chooses the sample and what is held out. [0]"),
        click.option(
            "--wrapped/--no-wrapped", default=None, help="Join text files' wrapped lines."
        ),
        click.option("--jobs", type=click.IntRange(1), help="Worker processes. [one a core]"),
        click.option("--memory", default="2GB", metavar="SIZE", help="For all processes. [2GB]"),
        click.option("--scratch", type=_PATH, help="Folder for scratch files. [the output's]"),
        click.option("--quiet", "-q", is_flag=True, help="Show no progress."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group(cls=Commands)
@click.version_option(package_name="foreword", prog_name="foreword-model")
def main() -> None:
    """Build, inspect and judge Foreword models."""
    treat_termination_as_interrupt()


@main.command()
@click.option("--output", "-o", required=True, type=_FILE, help="The model file to write.")
@click.option("--recipe", type=_FILE, help="A TOML file of options; CORPUS is then its folder.")
@click.option("--order", type=int, help="The longest phrase counted, from 2 to 5. [4]")
@click.option("--smoothing", type=click.Choice(SMOOTHINGS), help="[kneser-ney]")
@click.option("--extra-discount", type=float, help="Trust rare phrases less, up to 0.9. [0]")
@click.option("--repeats", type=float, help="Let repeats count in Kneser-Ney, up to 1. [0]")
@click.option("--vocabulary", type=int, help="Keep at most so many words. [100000]")
@click.option("--coverage", type=float, help="Keep words enough to cover this share of the text.")
@click.option("--min-count", type=int, help="Drop words and phrases seen fewer times. [1]")
@click.option("--max-size", metavar="SIZE", help="Prune to fit; 0 for no limit. [40MB]")
@click.option("--weight", "weights", multiple=True, metavar="CORPUS=W", help="Weigh a source. [1]")
@click.option("--blocklist", type=_FILE, help="Words never to suggest. [ours, if it is English]")
@click.option("--dictionary", type=_FILE, multiple=True, help="Correct words, to weed out typos.")
@click.option("--american", type=_FILE, help="A list of words in American spelling.")
@click.option("--british", type=_FILE, help="The same in British, to let writers have either.")
@click.option("--holdout", type=float, help="Keep this share of the files out, and score on it.")
@click.option("--scheduler", metavar="ADDRESS", help="Work on a Dask cluster. Needs --scratch.")
@_corpus_options
def build(
    corpus: tuple[Path, ...],
    output: Path,
    recipe: Path | None,
    weights: tuple[str, ...],
    max_size: str | None,
    **options: Any,
) -> None:
    """Build a model from files and folders of text and Markdown (also .gz, .bz2 and .xz)."""
    from foreword_builder.build import build
    from foreword_builder.corpus.chunks import HELD_OUT
    from foreword_builder.corpus.sources import apply_weights, number_duplicate_names
    from foreword_builder.evaluation import evaluate
    from foreword_builder.outputs import MODEL, check_output

    if recipe and len(corpus) > 1:
        raise ForewordError("With --recipe, name one corpus: the folder that its paths start from.")
    plan = read_recipe(recipe, corpus[0]) if recipe else Recipe(tuple(map(source_at, corpus)))
    plan = replace(plan, sources=number_duplicate_names(apply_weights(plan.sources, weights)))
    check_output(output, MODEL, plan.sources)
    runner_context = _task_runner(output.parent, options)
    plan = _with_options(plan, max_size=max_size and parse_size(max_size), **options)
    with runner_context as runner:
        build(plan, output, runner)
        click.echo(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")
        if not plan.holdout:
            return
        documents = evaluate.held_out_documents(runner.scratch / HELD_OUT, plan.seed)
    try:
        texts = evaluate.first_words(documents, evaluate.DEFAULT_WORDS)
    except ForewordError:
        click.echo("No words were held out, so there is no score. Raise --holdout.", err=True)
    else:
        settings = Settings(model=str(output), learn=False)
        click.echo(evaluate.as_table([evaluate.evaluate(texts, settings)]))


@main.command()
@click.argument("model", required=False, type=_FILE)
@_json_option
def info(model: Path | None, as_json: bool) -> None:
    """Show the facts and sources of MODEL, or of the bundled one."""
    from foreword.model.model_file import BUNDLED_MODEL, open_model

    path = model or BUNDLED_MODEL
    facts: dict[str, Any] = {**open_model(path).facts, "bytes": path.stat().st_size}
    if as_json:
        click.echo(json.dumps(facts, indent=2))
        return
    click.echo(f"File       {path} ({facts['bytes'] / 1e6:.1f} MB)")
    click.echo(f"Smoothing  {facts['smoothing']}")
    for order, count in enumerate(facts["ngrams"], 1):
        click.echo(f"{order}-grams    {count:,}")
    click.echo(f"Blocklist  {len(facts['blocklist']):,} entries")
    click.echo(f"Licence    {facts['licence'] or 'not stated'}\nSources")
    for source in facts["sources"]:
        details = [f"{source['words']:,} words", f"weight {source['weight']:g}"]
        details += filter(None, [source["credit"], source["licence"]])
        click.echo(f"  {click.format_filename(source['name'])}: {'; '.join(details)}")


@main.command()
@click.argument("model", required=False, type=_FILE)
@click.option("--output", "-o", required=True, type=_FILE, help="The ARPA file to write.")
def export(model: Path | None, output: Path) -> None:
    """Write MODEL, or the bundled one, in ARPA format."""
    from foreword.model.model_file import BUNDLED_MODEL, open_model
    from foreword_builder.ngrams.arpa import export_arpa
    from foreword_builder.outputs import ARPA, check_output

    opened = open_model(model or BUNDLED_MODEL)
    check_output(output, ARPA, [source_at(opened.path)])
    export_arpa(opened, output)


@main.command()
@click.argument("text", nargs=-1, required=True, type=_PATH)
@click.option("--model", "models", multiple=True, metavar="FILE", help="Repeat it to compare.")
@click.option("--learn/--no-learn", default=None, help="Only with learning, or without. [both]")
@click.option("--learn-from", multiple=True, metavar="FOLDER", help="The writer's other text.")
@neural_option
@neural_size_option
@click.option("--words", type=click.IntRange(1), help="Stop after so many words. [20000]")
@_json_option
def evaluate(
    text: tuple[Path, ...],
    models: tuple[str, ...],
    learn: bool | None,
    learn_from: tuple[str, ...],
    neural: bool,
    neural_size: str,
    words: int | None,
    as_json: bool,
) -> None:
    """Type TEXT, which the model should not have seen, and score the suggestions."""
    from foreword_builder.evaluation import evaluate

    documents = evaluate.read_documents(text, _warn)
    texts = evaluate.first_words(documents, words or evaluate.DEFAULT_WORDS)
    settings = Settings(learn_from=learn_from, neural=neural, neural_size=neural_size)
    columns = [
        evaluate.evaluate(texts, replace(settings, model=model, learn=on))
        for model in models or [""]
        for on in ([False, True] if learn is None else [learn])
    ]
    click.echo(json.dumps(columns, indent=2) if as_json else evaluate.as_table(columns))


@main.command()
@click.option("--output", "-o", type=_FILE, help="The HTML page to write.")
@_json_option
@click.option("--dictionary", type=_FILE, help="A Hunspell .dic file, or a list of words.")
@click.option("--stop-words", type=_FILE, help="A list of words to leave out of the second charts.")
@_corpus_options
def report(
    corpus: tuple[Path, ...],
    output: Path | None,
    as_json: bool,
    dictionary: Path | None,
    stop_words: Path | None,
    **options: Any,
) -> None:
    """Describe a corpus on one page."""
    require("report")
    from foreword.model.model_file import replacing
    from foreword_builder.outputs import REPORT, check_output
    from foreword_builder.report.figures import measure, split_into_parts, with_distinct_names

    if not (output or as_json):
        raise click.UsageError("Give -o report.html, or --json.")
    plan = Recipe(
        with_distinct_names([part for path in corpus for part in split_into_parts(path, _warn)])
    )
    if output:
        check_output(output, REPORT, plan.sources)
    with _task_runner(output.parent if output else Path(), options) as runner:
        figures = measure(_with_options(plan, **options), dictionary, stop_words, runner)
    if as_json:
        click.echo(json.dumps(figures, indent=2))
    if output:
        from foreword_builder.report.page import render

        with replacing(output) as file:
            file.write(render(figures).encode(errors="replace"))
        click.echo(f"Wrote {output}", err=as_json)


def _task_runner(folder: Path, options: dict[str, Any]) -> AbstractContextManager["TaskRunner"]:
    """Return a context manager for a local or a cluster task runner.

    The options that configure it are removed from `options`, which leaves those for the recipe.
    """
    from foreword_builder.execution.task_runner import local_runner, reduce_garbage_collection

    reduce_garbage_collection()

    jobs, memory, scratch, quiet = map(options.pop, ("jobs", "memory", "scratch", "quiet"))
    if scheduler := options.pop("scheduler", None):
        require("cluster")
        from foreword_builder.execution.cluster import cluster_runner

        if not scratch:
            raise click.UsageError(
                "With --scheduler, give --scratch a folder that all workers see."
            )
        return cluster_runner(scheduler, scratch, quiet)
    return local_runner(scratch or folder, jobs, parse_size(memory), quiet)


def _with_options(recipe: Recipe, **options: Any) -> Recipe:
    """Return the recipe, overridden by the options that were given on the command line."""
    return replace(
        recipe, **{name: value for name, value in options.items() if value not in (None, ())}
    )


def _warn(message: str) -> None:
    click.echo(message, err=True)
