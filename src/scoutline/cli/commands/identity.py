"""Who is who in player tables."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import app, on_dataset, prints_rows
from scoutline.cli.questions import options_of
from scoutline.scouting.players.questions import Identity


@app.command(topic="data", example='identity\nidentity --merge "J. Silva" "Joao Silva"')
@options_of(Identity)
@click.option("--merge", nargs=2, metavar="PLAYER PLAYER", help="Make these two one person.")
@click.option(
    "--split", metavar="PLAYER", help="Make another person of the rows that --team or --season pick."
)
@click.option("--team", help="With --split: the club of the rows that are someone else's.")
@click.option("--season", help="With --split: their season.")
@click.option("--confirm", multiple=True, metavar="PLAYER", help="He is right as he is. May be repeated.")
@click.option("--reset", is_flag=True, help="Forget your merges and splits.")
@prints_rows()
@on_dataset
def identity(
    data: "scoutline.Dataset",
    player: str | None,
    merged: bool,
    merge: tuple[str, str] | None,
    split: str | None,
    team: str | None,
    season: str | None,
    confirm: tuple[str, ...],
    reset: bool,
    as_of: str | None,
) -> Any:
    """Check or correct who is who in your tables.

    It shows which rows were taken for PLAYER. With no PLAYER, it lists the people in doubt.
    Your corrections survive later imports.
    """
    if sum(map(bool, (player, merged, merge, split, confirm, reset))) > 1:
        raise click.UsageError("Give only one of PLAYER, --merged, --merge, --split, --confirm and --reset.")
    if split:
        return data.identity.split(split, team=team, season=season, as_of=as_of)
    if team or season:
        raise click.UsageError("--team and --season go with --split.")
    if confirm:
        return data.identity.confirm(confirm, as_of=as_of)
    if merge:
        return data.identity.merge(*merge, as_of=as_of)
    return data.identity.reset(as_of=as_of) if reset else data.identity(player, merged=merged, as_of=as_of)
