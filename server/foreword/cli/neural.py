"""`foreword neural`: list, install and remove the networks, which are the neural model's sizes."""

import json
import sys
from pathlib import Path

import click

from foreword.cli.terminal import treat_termination_as_interrupt
from foreword.errors import ForewordError
from foreword.runtime.extras import require
from foreword.settings import NEURAL_SIZES

_SIZE = click.Choice(NEURAL_SIZES)
_TOO_SLOW = "No size is recommended: this processor lacks AVX2, so each is too slow to keep up."


@click.group()
def neural() -> None:
    """Manage the optional neural model."""


@neural.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def list_sizes(as_json: bool) -> None:
    """Show each size's cost and gain, and which are installed."""
    require("neural")
    click.echo(json.dumps(_facts()) if as_json else _table())


@neural.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option(
    "--size",
    "name",
    type=_SIZE,
    help="Without this or FOLDER, a terminal is asked and a script gets small.",
)
@click.option("--porcelain", is_flag=True, help="Report progress as lines of JSON.")
def install(folder: Path | None, name: str | None, porcelain: bool) -> None:
    """Download SmolLM2, or read it from FOLDER, and prepare it."""
    require("neural")
    from tqdm import tqdm

    from foreword.neural.install import installer
    from foreword.neural.sizes import SIZES, recommended

    if not recommended():
        click.echo(_TOO_SLOW, err=True)
    size = installer.size_in(folder) if folder else SIZES[name or _ask_size()]
    if name and name != size.name:
        raise ForewordError(
            f"{folder} holds the {size.name} network. Choose that size, or another folder."
        )
    treat_termination_as_interrupt()
    is_hidden = True if porcelain else None  # None hides the bar unless there is a terminal
    with tqdm(total=100, disable=is_hidden, bar_format="{l_bar}{bar}|") as bar:

        def report(message: str, percent: int) -> None:
            if porcelain:
                click.echo(json.dumps({"message": message, "percent": percent}))
            else:
                bar.set_description(message, refresh=False)
                bar.update(percent - bar.n)

        destination = installer.install(size, folder, report)
    if not porcelain:
        click.echo(f"Installed in {destination}. Turn it on with the setting `neural: true`.")


@neural.command()
@click.option("--size", "name", type=_SIZE, required=True)
def remove(name: str) -> None:
    """Delete an installed network."""
    require("neural")
    from foreword.neural import store
    from foreword.neural.install import installer
    from foreword.neural.sizes import SIZES

    if not (store.folders_of(SIZES[name]) or store.unfinished_download(SIZES[name]).exists()):
        raise ForewordError(f"The {name} network is not installed. See `foreword neural list`.")
    installer.remove(SIZES[name])
    click.echo(f"Removed the {name} network.")


def _ask_size() -> str:
    """Ask which size to install. A script gets the smallest: it never agreed to gigabytes."""
    from foreword.neural.sizes import SMALL, recommended

    best = recommended()
    if sys.stdin.isatty() and sys.stdout.isatty():
        click.echo(_table())
        return str(click.prompt("Which size", default=(best or SMALL).name, type=_SIZE))
    advice = f" For this machine, --size {best.name} is recommended." if best else ""
    click.echo(f"Installing small.{advice}", err=True)
    return SMALL.name


def _facts() -> list[dict[str, object]]:
    from foreword.neural import store
    from foreword.neural.sizes import SIZES, TOP1_WITHOUT_NETWORK, recommended

    return [
        {
            "name": size.name,
            "repository": size.repository,
            "downloadMb": size.download_mb,
            "diskMb": size.disk_mb,
            "memoryMb": size.memory_mb,
            "top1": size.top1,
            "top1WithNone": TOP1_WITHOUT_NETWORK,
            "installed": bool(store.folders_of(size)),
            "recommended": size == recommended(),
        }
        for size in SIZES.values()
    ]


def _table() -> str:
    from foreword.neural import store
    from foreword.neural.sizes import recommended

    lines = ["Size     Download      Disk    Memory   First guess right"]
    for size in _facts():
        costs = "".join(f"{size[cost]:>7,} MB" for cost in ("downloadMb", "diskMb", "memoryMb"))
        notes = ", ".join(note for note in ("installed", "recommended") if size[note])
        gain = f"{size['top1']}% (from {size['top1WithNone']}%)"
        lines.append(f"{size['name']:7}{costs}   {gain}   {notes}".rstrip())
    if not recommended():
        lines.append(_TOO_SLOW)
    return "\n".join([*lines, f"They are kept in {store.home()}"])
