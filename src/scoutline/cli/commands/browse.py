"""Looking at what a dataset holds."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import app, on_dataset, prints_rows, season_option


@app.command()
@click.argument("query", required=False)
@season_option
@click.option("--metrics", type=click.Choice(["totals", "per90"]), help="Add the level and every metric.")
@prints_rows()
@on_dataset
def players(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """List players, one row a season. QUERY is part of a name."""
    headline = (
        "player_id",
        "player",
        "team",
        "competition",
        "season",
        "position",
        "age",
        "minutes",
        "goals",
        "value",
    )
    return scoutline.Answer("", dataset.players(**options), headline=headline)


@app.command()
@click.argument("player")
@season_option
@prints_rows(plot="his percentile bars")
@on_dataset
def player(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Show a player's metrics and percentiles."""
    return dataset.player(**options)


@app.command()
@season_option
@prints_rows()
@on_dataset
def matches(dataset: "scoutline.Dataset", season: str | None) -> Any:
    """List matches and their scores."""
    return dataset.matches(season)


@app.command()
@prints_rows()
def glossary() -> Any:
    """Say what every metric means."""
    from scoutline.scouting.players.glossary import glossary

    return scoutline.Answer("", glossary(), headline=("metric", "label", "meaning"))
