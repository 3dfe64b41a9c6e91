"""Successors, shortlists and the director's pack."""

import json
from pathlib import Path
from typing import IO, Any

import click

import scoutline
from scoutline.cli.app import (
    FILE,
    Command,
    app,
    current_workspace,
    on_dataset,
    prints_rows,
    workspace_option,
)
from scoutline.cli.packs import pack_files, save_pack
from scoutline.cli.questions import options_of
from scoutline.cli.terminal import say
from scoutline.scouting.pack.questions import Cover, Recommend
from scoutline.scouting.replace.questions import Brief, Replace

brief_options = options_of(Brief)


@app.command()
@click.argument("players", metavar="PLAYER", nargs=-1, required=True)
@brief_options
@click.option("--why-not", metavar="PLAYER", help="Say why this player is not in the list.")
@click.option("--save", metavar="NAME", help="Keep the brief and its result as a shortlist.")
@click.option(
    "--report",
    "reports",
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

    \b
    scoutline replace lewandowski --top 5 --max-age 24 --max-value 15m --report pack.pdf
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


@app.command()
@click.argument("subjects", metavar="SHORTLIST...|PLAYER", nargs=-1, required=True)
@pack_files
@options_of(Cover)
@click.option("--dataset", help="For a PLAYER: the dataset, if there are several.")
@brief_options
@workspace_option
def report(subjects: tuple[str, ...], paths: tuple[Path, ...], dataset: str | None, **options: Any) -> None:
    """Write the director's pack for one shortlist, for several under one budget, or for a player."""
    workspace = current_workspace()
    cover = {name: options.pop(name) for name in Cover.declared}
    if len(subjects) == 1 and subjects[0] not in workspace.shortlists.store.names():
        options |= {"recommendation": cover["headline"], "budget": cover["budget"]}
        save_pack(workspace.dataset(dataset).replace.report(subjects[0], **options), paths)
    elif Brief(**options).given():
        raise click.UsageError(f"Shortlist '{subjects[0]}' has its own brief, so it takes no search options.")
    else:
        save_pack(workspace.shortlists.report(subjects, **cover), paths)


@app.group()
@workspace_option
def shortlist() -> None:
    """Keep, annotate and rerun shortlists."""


name_argument = click.argument("name")
player_argument = click.argument("player")
author_option = click.option("--author", help="Who wrote the note. Default: your user name.")


def prints_list(command: Command) -> Command:
    return workspace_option(prints_rows()(command))


@shortlist.command("list")
@prints_list
def list_() -> Any:
    """List the saved shortlists."""
    return current_workspace().shortlists()


@shortlist.command()
@name_argument
@player_argument
@brief_options
@prints_rows()
@on_dataset
def save(dataset: "scoutline.Dataset", name: str, player: str, **options: Any) -> "scoutline.Answer":
    """Run a brief to replace PLAYER, and keep it as NAME."""
    return current_workspace().shortlists.save(name, player, dataset.name, **options)


@shortlist.command()
@name_argument
@prints_list
def show(name: str) -> "scoutline.Answer":
    """Show a shortlist as it was last run."""
    return current_workspace().shortlists.show(name)


@shortlist.command()
@name_argument
@player_argument
@click.option("--note", help="A note on him.")
@author_option
@workspace_option
@prints_rows(done="Added {player} to '{name}'.")
def add(name: str, player: str, note: str | None, author: str | None) -> "scoutline.Answer":
    """Add a player. He stays whatever the brief finds."""
    return current_workspace().shortlists.add(name, player, note, author)


@shortlist.command()
@name_argument
@player_argument
@workspace_option
@prints_rows(done="Took {player} off '{name}'.")
def remove(name: str, player: str) -> "scoutline.Answer":
    """Take a player off. He is not suggested again."""
    return current_workspace().shortlists.remove(name, player)


@shortlist.command()
@name_argument
@player_argument
@click.argument("text")
@author_option
@workspace_option
@prints_rows(done="Saved your note on {player} in '{name}'.")
def note(name: str, player: str, text: str, author: str | None) -> "scoutline.Answer":
    """Add a note on a player. An empty one clears your own."""
    return current_workspace().shortlists.note(name, player, text, author)


@shortlist.command()
@name_argument
@player_argument
@workspace_option
@prints_rows(done="Put {player} back on '{name}'.")
def restore(name: str, player: str) -> "scoutline.Answer":
    """Put a removed player back."""
    return current_workspace().shortlists.restore(name, player)


@shortlist.command()
@name_argument
@options_of(Recommend)
@workspace_option
def recommend(name: str, **said: Any) -> None:
    """Set what the first page of the list's pack says. An empty value clears one."""
    current_workspace().shortlists.recommend(name, **said)
    click.echo("Saved the recommendation.")


@shortlist.command()
@click.argument("name", required=False)
@click.option(
    "--output", type=click.File("w", "utf-8", atomic=True), default="-", help="Save it to this file."
)
@workspace_option
def export(name: str | None, output: IO[str]) -> None:
    """Write one shortlist or all as JSON, with every note."""
    lists = current_workspace().shortlists.export(name)
    output.write(json.dumps(lists, indent=2, ensure_ascii=False) + "\n")


@shortlist.command()
@name_argument
@click.option("--latest", is_flag=True, help="If the brief names an older season, move on to the latest.")
@prints_list
def refresh(name: str, latest: bool) -> "scoutline.Answer":
    """Run the brief again, and see who came, went and moved."""
    return current_workspace().shortlists.refresh(name, latest)


@shortlist.command()
@name_argument
@workspace_option
def delete(name: str) -> None:
    """Delete a shortlist and its notes."""
    current_workspace().shortlists.delete(name)
    click.echo(f"Deleted shortlist '{name}'.")
