"""`scoutline xg` and `scoutline evaluate xg`."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import (
    Command,
    app,
    evaluate,
    on_dataset,
    prints_rows,
    season_option,
    seed_option,
    workspace_option,
)

competition_option = click.option("--competition", help="A competition, by its name or part of it.")
team_option = click.option("--team", help="A team, by its name or part of it.")


def hold_out_options(command: Command) -> Command:
    seasons = click.option(
        "--hold-out", multiple=True, metavar="SEASON", help="A season not to train on. May be repeated."
    )
    competitions = click.option(
        "--hold-out-competition",
        multiple=True,
        metavar="NAME",
        help="A competition not to train on. May be repeated.",
    )
    return seasons(competitions(command))


@app.group()
@workspace_option
def xg() -> None:
    """Expected goals: shots, matches, tables and finishing."""


@xg.command()
@hold_out_options
@click.option(
    "--model",
    type=click.Choice(["ensemble", "network", "boosting", "original", "logistic", "count", "shipped"]),
    default="ensemble",
    show_default=True,
    help="What to fit. `shipped` drops the trained model.",
)
@seed_option
@prints_rows()
@on_dataset
def train(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Fit xG to your own shots, and use that model from now on."""
    return dataset.xg.train(**options)


@xg.command()
@season_option
@competition_option
@team_option
@click.option("--player", help="A player, by name or id.")
@click.option("--match", help="A match id.")
@prints_rows(plot="the shot map")
@on_dataset
def shots(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """List shots with their xG."""
    return dataset.xg.shots(**options)


@xg.command()
@click.argument("match_id", metavar="ID")
@prints_rows(plot="the running xG and the shots")
@on_dataset
def match(dataset: "scoutline.Dataset", match_id: str) -> "scoutline.Answer":
    """Show a match's xG, and the chances of a win, draw and loss."""
    return dataset.xg.match(match_id)


@xg.command()
@season_option
@competition_option
@prints_rows(plot="points against expected points")
@on_dataset
def table(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Rank teams by expected points."""
    return dataset.xg.table(**options)


@xg.command()
@season_option
@competition_option
@team_option
@click.option("--min-shots", type=click.IntRange(min=0), default=0, help="Only players with this many shots.")
@click.option("--career", is_flag=True, help="Add up each player's seasons.")
@prints_rows(plot="goals less xG with intervals")
@on_dataset
def players(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Compare players' goals with their xG: will the goals last?"""
    return dataset.xg.players(**options)


@evaluate.command("xg")
@hold_out_options
@seed_option
@prints_rows(plot="the reliability diagram")
@on_dataset
def evaluate_xg(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Compare xG models on held-out matches: by default, the latest quarter."""
    return dataset.xg.evaluate(**options)
