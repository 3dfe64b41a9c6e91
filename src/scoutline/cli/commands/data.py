"""Getting data in and out of the workspace."""

from pathlib import Path
from typing import Any

import click

from scoutline.cli.app import FILE, app, current_workspace, prints_rows, workspace_option
from scoutline.cli.terminal import IN_TERMINAL, printable, say


@app.command("import", topic="start", example='import "Eredivisie 2023-24.xlsx" --dataset scouting')
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--dataset", required=True, help="The dataset to make or add to.")
@click.option("--season", help="The season of these files. It also corrects files that all name another.")
@click.option("--competition", help="Their competition. It also corrects files that all name another.")
@click.option(
    "--gender",
    type=click.Choice(["men", "women"], case_sensitive=False),
    help="Whether the files are of men's or women's football.",
)
@click.option("--audit", is_flag=True, help="Show every remark, and what was assumed for each file.")
@click.option("--mapping", type=FILE, help="A mapping file that says what a table's columns mean.")
@click.option("--encoding", help="The encoding of text files that are not UTF-8, such as cp1250.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Read matches on this Dask cluster, over a shared folder."
)
@click.option(
    "--overlap",
    type=click.Choice(["replace", "add"], case_sensitive=False),
    help="When you are asked: whether these rows update earlier ones, or are another competition's.",
)
@workspace_option
def import_(paths: tuple[Path, ...], dataset: str, audit: bool, **options: Any) -> None:
    """Read files, folders or archives into a dataset.

    The files can be player tables, match events or shot tables, and their format is recognised. If one file
    cannot be read, nothing is imported. A newer export of the same players and season replaces the older one.
    """
    summary = current_workspace().import_files(paths, dataset, **options)
    click.echo(printable(summary.worded(IN_TERMINAL, audit)))


@app.command(topic="data", example="fetch wyscout")
@click.argument("provider", type=click.Choice(["wyscout", "statsbomb"], case_sensitive=False))
@click.option("--dataset", help="The dataset to make or add to. Default: the provider's name.")
@click.option("--competition", help="StatsBomb: a name or number. Leave it out to see the list.")
@click.option("--season", help="StatsBomb: one season of that competition. Default: all.")
@workspace_option
def fetch(provider: str, dataset: str | None, **choice: Any) -> None:
    """Download open data and import it.

    It is safe to interrupt: finished files are kept. Set SCOUTLINE_MIRROR to download from a mirror.
    """
    click.echo(printable(current_workspace().fetch(provider, dataset, **choice).worded(IN_TERMINAL)))


@app.command(topic="data", example="datasets")
@workspace_option
@prints_rows()
def datasets() -> Any:
    """List the datasets."""
    return current_workspace().datasets()


@app.command(topic="data", example="remove demo")
@click.argument("dataset")
@workspace_option
def remove(dataset: str) -> None:
    """Delete a dataset. Your own files and your shortlists stay."""
    lists = current_workspace().remove(dataset)
    click.echo(f"Removed dataset '{dataset}'.")
    if lists:
        say(f"These shortlists cannot be run or printed until it is imported again: {', '.join(lists)}.")


@app.command(topic="data", example="rename scouting europe")
@click.argument("dataset")
@click.argument("new_name")
@workspace_option
def rename(dataset: str, new_name: str) -> None:
    """Give a dataset another name. Its shortlists follow it."""
    current_workspace().rename(dataset, new_name)
    click.echo(f"Dataset '{dataset}' is now '{new_name}'.")


@app.command(topic="data", example="undo")
@click.option("--dataset", help="The dataset. May be left out when there is only one.")
@workspace_option
@prints_rows()
def undo(dataset: str | None) -> Any:
    """Take back the last import, or other change to a dataset.

    Repeat it to go further back. For lists, reports, the board and settings, use `history undo`.
    """
    return current_workspace().undo(dataset)
