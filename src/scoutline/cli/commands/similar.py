"""Similar players, comparisons and clusters."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import app, evaluate, on_dataset, prints_rows, season_option, seed_option
from scoutline.cli.options import classic_options, context_option, search_options, why_not_option


@app.command()
@click.argument("players", metavar="[PLAYER]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="List the nearest players of everyone.")
@click.option("--explain", is_flag=True, help="With --all: add confidence and reasons, which takes longer.")
@search_options
@why_not_option
@prints_rows(plot="his radar against each match")
@on_dataset
def similar(
    dataset: "scoutline.Dataset",
    players: tuple[str, ...],
    everyone: bool,
    explain: bool,
    why_not: str | None,
    **options: Any,
) -> "scoutline.Answer":
    """Find the players who play most like one.

    PLAYER is a name or an id; put a name of several words in quotes. Several players are blended.
    With none, --where searches by thresholds alone.
    """
    if everyone and (players or why_not):
        raise click.UsageError("--all takes no PLAYER and no --why-not.")
    if everyone:
        return dataset.similar.all(explain=explain, **options)
    if not players:
        filters = {name: options[name] for name in scoutline.Filters.__annotations__}
        filters["in_season"] = options["in_season"] or options["season"]
        return dataset.search(options["top"], **filters)
    if why_not:
        return dataset.similar.why_not(players, why_not, **options)
    return dataset.similar(players, **options)


@app.command()
@click.argument("players", metavar="A B [C [D]]", nargs=-1, required=True)
@click.option("--season", multiple=True, help="One season for all, or one for each player.")
@prints_rows(plot="their radars, one on another")
@on_dataset
def compare(
    dataset: "scoutline.Dataset", players: tuple[str, ...], season: tuple[str, ...]
) -> "scoutline.Answer":
    """Set players side by side: likenesses and gaps."""
    return dataset.compare(*players, season=season)


@app.command()
@click.option(
    "--method",
    type=click.Choice(["som", "kmeans"], case_sensitive=False),
    default="kmeans",
    show_default=True,
)
@season_option
@click.option("--keepers", is_flag=True, help="Group the keepers, not the outfield players.")
@classic_options
@prints_rows(plot="the explained variance, the elbow or the map's errors, and the groups")
@on_dataset
def clusters(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Group the players, and describe each group."""
    return dataset.clusters(**options)


@evaluate.command()
@click.option(
    "--method", "methods", multiple=True, help="style, som, kmeans, cosine or player-vectors. Default: all."
)
@click.option("--season", help="The season to split in halves; for tables, the later of the two.")
@click.option(
    "--competition", multiple=True, help="Test only this competition's players, against the whole pool."
)
@click.option("--pairs/--no-pairs", default=True, help="Tables: learn from earlier pairs of seasons, or not.")
@context_option
@seed_option
@prints_rows()
@on_dataset
def similarity(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Can each method find a player again from another sample of him?"""
    return dataset.similar.evaluate(**options)
