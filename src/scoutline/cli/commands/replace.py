"""Successors, shortlists and the director's pack."""

import json
from pathlib import Path
from typing import IO, Any

import click

import scoutline
from scoutline.cli.app import (
    FILE,
    app,
    current_workspace,
    group,
    on_dataset,
    prints_rows,
    workspace_option,
)
from scoutline.cli.help import option
from scoutline.cli.packs import pack_files, save_pack
from scoutline.cli.questions import options_of
from scoutline.cli.terminal import say
from scoutline.scouting.board.actions import BoardPack
from scoutline.scouting.pack.questions import Cover
from scoutline.scouting.replace.questions import Brief, Replace
from scoutline.scouting.shortlists.actions import ExportLists

brief_options = options_of(Brief)


@app.command(
    topic="search",
    example="replace modric --max-age 25\nreplace lewandowski --top 5 --max-value 15m --report pack.pdf",
)
@click.argument("players", metavar="PLAYER", nargs=-1, required=True)
@brief_options
@option("--why-not", section="result", metavar="PLAYER", help="Say why this player is not in the list.")
@option("--save", section="result", metavar="NAME", help="Keep the brief and its result as a shortlist.")
@option(
    "--report",
    "reports",
    section="result",
    type=FILE,
    multiple=True,
    help="Write the pack: .html, .pdf or .xlsx. May be repeated.",
)
@prints_rows(plot=Replace.picture)
@on_dataset
def replace(
    dataset: "scoutline.Dataset",
    players: tuple[str, ...],
    why_not: str | None,
    save: str | None,
    reports: tuple[Path, ...],
    **options: Any,
) -> Any:
    """Shortlist a player's successors, by style and level.

    PLAYER is a name or an id. Put a name of several words in quotes.
    """
    if why_not:
        return dataset.replace.why_not(players, why_not, **options)
    answer = dataset.replace(players, **options)
    if reports:
        save_pack(dataset.replace.report(players, **options), reports)
    if save is not None:
        current_workspace().shortlists.save(save, players, dataset.name, **options)
        say(f"Saved shortlist '{save}'.")
    return answer


@app.command(topic="department", example="report Midfield --output pack.pdf\nreport modric --top 5")
@click.argument("subjects", metavar="SHORTLIST...|PLAYER", nargs=-1, required=True)
@pack_files
@options_of(Cover)
@click.option("--dataset", help="For a PLAYER: the dataset, if there are several.")
@brief_options
@workspace_option
def report(subjects: tuple[str, ...], paths: tuple[Path, ...], dataset: str | None, **options: Any) -> None:
    """Write the director's pack, for shortlists or a player."""
    workspace = current_workspace()
    cover = {name: options.pop(name) for name in Cover.declared}
    is_a_list = subjects[0] in workspace.shortlists()["shortlist"]
    if not is_a_list and subjects[0] in group("reports").commands:
        raise click.UsageError(f"Did you mean `scoutline reports {subjects[0]}`?")
    if len(subjects) == 1 and not is_a_list:
        options |= {"recommendation": cover["headline"], "budget": cover["budget"]}
        save_pack(workspace.dataset(dataset).replace.report(subjects[0], **options), paths)
    elif Brief(**options).given():
        raise click.UsageError(f"Shortlist '{subjects[0]}' has its own brief, so it takes no search options.")
    else:
        save_pack(workspace.shortlists.report(subjects, **cover), paths)


@group("board").command("report", help=BoardPack.__doc__, example="board report --output pack.pdf")
@options_of(BoardPack)
@pack_files
@workspace_option
def board_pack(paths: tuple[Path, ...], **options: Any) -> None:
    save_pack(current_workspace().board.report(**options), paths)


@group("shortlist").command(example="shortlist export Midfield --output midfield.json")
@options_of(ExportLists)
@click.option(
    "--output", type=click.File("w", "utf-8", atomic=True), default="-", help="Save it to this file."
)
@workspace_option
def export(name: str | None, output: IO[str]) -> None:
    """Write one shortlist or all as JSON, with every note."""
    lists = current_workspace().shortlists.export(name)
    output.write(json.dumps(lists, indent=2, ensure_ascii=False) + "\n")
