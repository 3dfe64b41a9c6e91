"""How good players are."""

from typing import Any

import click

import scoutline
from scoutline.cli.app import FILE, app, evaluate, on_dataset, prints_rows, season_option, seed_option

method_option = click.option(
    "--method",
    type=click.Choice(["adjusted", "playerank"], case_sensitive=False),
    default="adjusted",
    show_default=True,
    help="The rating.",
)
goal_weight_option = click.option(
    "--goal-weight",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="For playerank: how much his share of the team's goals counts, from 0 (the default) to 1.",
)


@app.command()
@method_option
@click.option("--role", help="Only players of one role, such as left-forward. `scoutline roles` lists them.")
@click.option("--position", help="Only one position, such as CB, or one line, such as DF.")
@season_option
@click.option("--min-minutes", type=click.FloatRange(min=0), help="Default: 450, less in a short season.")
@click.option("--top", type=click.IntRange(min=1), help="Only the best so many of each season.")
@click.option(
    "--zones",
    multiple=True,
    help="Rank by rating times presence in these cells of a 10 by 10 pitch, such as H1:J3,J4. "
    "A to J run from his own goal line, and 1 to 10 from the left touchline.",
)
@goal_weight_option
@seed_option
@prints_rows(plot="the top of the table")
@on_dataset
def ratings(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Rank players by how good they are."""
    return dataset.ratings(**options)


@app.command()
@click.argument("player")
@method_option
@season_option
@goal_weight_option
@seed_option
@prints_rows(plot="his form, his rating's parts and where he played")
@on_dataset
def form(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Show a player's rating match by match, with its parts and his roles."""
    return dataset.ratings.form(**options)


@app.command()
@prints_rows(plot="the roles on a pitch")
@on_dataset
def roles(dataset: "scoutline.Dataset") -> "scoutline.Answer":
    """List the eight roles, found from where players act."""
    return dataset.ratings.roles()


@app.command()
@seed_option
@prints_rows(plot="the weights")
@on_dataset
def weights(dataset: "scoutline.Dataset", seed: int) -> "scoutline.Answer":
    """List the weights that PlayeRank learns from your results."""
    return dataset.ratings.weights(seed)


def _strengths(
    _context: click.Context, _option: click.Parameter, settings: tuple[str, ...]
) -> dict[str, float]:
    strengths = {}
    for setting in settings:
        name, _, number = setting.rpartition("=")
        try:
            strengths[name] = float(number)
        except ValueError:
            raise click.BadParameter(f"'{setting}' is not NAME=NUMBER, such as 'Ligue 1=-0.3'.") from None
    return strengths


@app.command()
@click.option(
    "--set",
    "strengths",
    multiple=True,
    metavar="NAME=NUMBER",
    callback=_strengths,
    help="Keep your own strength for a league, such as 'Ligue 1=-0.3'.",
)
@click.option("--reset", is_flag=True, help="Forget the strengths that you have set.")
@prints_rows()
@on_dataset
def leagues(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Show or set the league strengths that make levels comparable."""
    return dataset.ratings.leagues(**options)


@evaluate.command("ratings")
@click.option("--competition", "competitions", multiple=True, help="Only this competition. May be repeated.")
@click.option(
    "--judgements", type=FILE, help="Your scouts' verdicts: a table with the columns better and worse."
)
@seed_option
@prints_rows()
@on_dataset
def evaluate_ratings(dataset: "scoutline.Dataset", **options: Any) -> "scoutline.Answer":
    """Test whether the ratings repeat, forecast results, survive a move, and agree with your scouts."""
    return dataset.ratings.evaluate(**options)
