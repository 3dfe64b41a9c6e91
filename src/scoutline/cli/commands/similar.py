"""`scoutline similar`, which asks one of four questions."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import app, on_dataset, prints_rows
from scoutline.cli.help import option
from scoutline.cli.questions import options_of
from scoutline.scouting.players.questions import Passing
from scoutline.scouting.similarity.questions import EveryonesSimilar, Similar


@app.command(
    topic="search", example='similar modric --max-age 23\nsimilar --position RB --where "crosses>=3"'
)
@click.argument("players", metavar="[PLAYER]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="List the nearest players of everyone.")
@options_of(EveryonesSimilar)
@option("--why-not", section="result", metavar="PLAYER", help="Say why this player is not in the list.")
@prints_rows(plot=Similar.picture)
@on_dataset
def similar(
    dataset: "scoutline.Dataset",
    players: tuple[str, ...],
    everyone: bool,
    why_not: str | None,
    **options: Any,
) -> Any:
    """Find the players who play most like one.

    PLAYER is a name or an id; put a name of several words in quotes. Several players are blended.
    With none, --where searches by thresholds alone.
    """
    asked = EveryonesSimilar(**options)
    if everyone and (players or why_not):
        raise click.UsageError("--all takes no PLAYER and no --why-not.")
    if everyone:
        return dataset.ask(asked)
    if not players:
        return dataset.ask(asked.into(Passing, in_season=asked.in_season or asked.season))
    options = asked.into(Similar, player=players).given()
    return dataset.similar.why_not(other=why_not, **options) if why_not else dataset.similar(**options)
