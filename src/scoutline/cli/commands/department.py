"""Scouts' reports, the board, and backups."""

from pathlib import Path
from typing import Any

import click

import scoutline
from scoutline.cli.app import FILE, Command, app, current_workspace, prints_rows, workspace_option
from scoutline.cli.packs import pack_files, save_pack
from scoutline.cli.questions import options_of
from scoutline.cli.terminal import printable, say
from scoutline.scouting.board.declared import NewTarget, StageChange, Terms
from scoutline.scouting.pack.questions import Cover
from scoutline.scouting.reports.declared import NewReport, Opinion

dataset_option = click.option("--dataset", help="Where to look for players, if there are several.")
removed_option = click.option("--removed", is_flag=True, help="Show those that were removed.")
file_argument = click.argument("path", metavar="FILE", type=FILE)
player_argument = click.argument("player")
report_argument = click.argument("report_id", type=int)


def _group(name: str, help: str) -> click.Group:
    group: click.Group = workspace_option(click.Group(name, help=help))
    app.add_command(group)
    return group


def prints(command: Command) -> Command:
    return workspace_option(prints_rows()(command))


def _done(answer: "scoutline.Answer") -> None:
    click.echo(printable(answer.title))
    for note in answer.notes:
        say(note)


reports = _group("reports", "Scouts' reports. They follow the player across lists and datasets.")
board = _group("board", "The targets for the transfer window.")


@reports.command("list")
@click.argument("player", required=False)
@dataset_option
@removed_option
@prints
def list_reports(**options: Any) -> Any:
    """List all reports, or those on PLAYER with the model's view of him."""
    return current_workspace().reports(**options)


@reports.command("add")
@options_of(NewReport)
@workspace_option
def add_report(**options: Any) -> None:
    """File a report on PLAYER."""
    _done(current_workspace().reports.add(**options))


@reports.command("edit")
@report_argument
@options_of(Opinion)
@workspace_option
def edit_report(report_id: int, **changes: Any) -> None:
    """Correct a report. An empty value clears a field."""
    _done(current_workspace().reports.edit(report_id, **changes))


@reports.command("remove")
@report_argument
@workspace_option
def remove_report(report_id: int) -> None:
    """Remove a report."""
    _done(current_workspace().reports.remove(report_id))


@reports.command("restore")
@report_argument
@workspace_option
def restore_report(report_id: int) -> None:
    """Put a removed report back."""
    _done(current_workspace().reports.restore(report_id))


@reports.command("export")
@file_argument
@workspace_option
def export_reports(path: Path) -> None:
    """Save all reports as .xlsx, .csv or .json."""
    current_workspace().reports.export(path)
    say(f"Saved {path}")


@reports.command("import")
@file_argument
@dataset_option
@click.option("--out-of", type=click.IntRange(1), help="The highest possible grade in the sheet.")
@workspace_option
def import_reports(**options: Any) -> None:
    """Take in a sheet with one report a row."""
    _done(current_workspace().reports.import_sheet(**options))


@board.command()
@click.option("--stage", help="Only this stage.")
@removed_option
@prints
def show(**options: Any) -> Any:
    """Show the targets, and whose level, price, club or contract has changed."""
    return current_workspace().board(**options)


@board.command()
@options_of(NewTarget)
@workspace_option
def add(**options: Any) -> None:
    """Put PLAYER on the board."""
    _done(current_workspace().board.add(**options))


@board.command()
@player_argument
@options_of(Terms)
@workspace_option
def edit(**changes: Any) -> None:
    """Move a target, or change his terms. An empty value clears a field."""
    _done(current_workspace().board.edit(**changes))


@board.command()
@player_argument
@workspace_option
def remove(player: str) -> None:
    """Take a target off the board."""
    _done(current_workspace().board.remove(player))


@board.command("restore")
@player_argument
@workspace_option
def put_back(player: str) -> None:
    """Put a removed target back in his place."""
    _done(current_workspace().board.restore(player))


@board.command()
@player_argument
@click.argument("to")
@dataset_option
@workspace_option
def link(**options: Any) -> None:
    """Say that PLAYER, of the board or of a report, is the player TO of a dataset."""
    _done(current_workspace().board.link(**options))


@board.command()
@click.argument("player", required=False)
@workspace_option
def seen(player: str | None) -> None:
    """Mark the changes in the data as seen, for PLAYER or for all."""
    _done(current_workspace().board.seen(player))


@board.command()
@click.argument("player", required=False)
@prints
def history(player: str | None) -> Any:
    """List every change to the board and the reports."""
    return current_workspace().board.history(player)


@board.command()
@options_of(StageChange)
@prints
def stages(**change: Any) -> Any:
    """List, add, rename or remove stages."""
    return current_workspace().board.stages(**change)


@board.command()
@click.argument("players", metavar="[PLAYER]...", nargs=-1)
@pack_files
@options_of(Cover)
@workspace_option
def report(players: tuple[str, ...], paths: tuple[Path, ...], **cover: Any) -> None:
    """Write the director's pack for some targets. Default: those signed, and the furthest on of the rest."""
    save_pack(current_workspace().board.report(players, **cover), paths)


@board.command("export")
@file_argument
@workspace_option
def export_board(path: Path) -> None:
    """Save the board as .xlsx, .csv or .json."""
    current_workspace().board.export(path)
    say(f"Saved {path}")


@board.command("import")
@file_argument
@dataset_option
@workspace_option
def import_board(**options: Any) -> None:
    """Take in a sheet with one target a row."""
    _done(current_workspace().board.import_sheet(**options))


@app.command()
@file_argument
@workspace_option
def backup(path: Path) -> None:
    """Save the whole workspace as one file. It is safe while the server runs."""
    current_workspace().backup(path)
    say(f"Saved {path}")


@app.command()
@file_argument
@click.option(
    "--replace", is_flag=True, help="For a workspace that is not empty. What it holds is set aside."
)
@workspace_option
def restore(path: Path, replace: bool) -> None:
    """Make the workspace what it was when the backup was made."""
    workspace = current_workspace()
    old = workspace.restore(path, replace=replace)
    click.echo(f"Restored {path} to {workspace.folder}." + f" What was there is in {old}." * bool(old))
