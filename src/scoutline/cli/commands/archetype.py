"""Generated player types."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

import scoutline
from scoutline.cli.app import Command, app, evaluate, on_dataset, prints_rows, seed_option
from scoutline.cli.options import filter_options, top_option

_METHOD = click.Choice(["mixture", "gan", "concat-input", "concat-hidden"], case_sensitive=False)
steps_option = click.option("--steps", type=click.IntRange(min=1), help="The GANs' training steps.")


def _table_option(*names: str) -> Callable[[Command], Command]:
    return click.option(
        "--table", type=click.Choice(names, case_sensitive=False), help="Print or save only this table."
    )


def _only(answer: "scoutline.Answer", title: str | None) -> "scoutline.Answer":
    """One of the details as the rows, which is what --format and --output take."""
    if title is None or not answer.details:
        return answer
    if title not in answer.details:
        raise click.UsageError("--table odds needs a dataset of match events.")
    return replace(answer, rows=answer.details[title], headline=(), details={})


@app.command()
@click.argument("blend", metavar="POSITION[=WEIGHT]...", nargs=-1, required=True)
@click.option("--level", help="world-class, elite, good, average, weak, or 0 to 100. Default: any.")
@click.option(
    "--method",
    type=_METHOD,
    default="mixture",
    show_default=True,
    help="gan is the projection GAN, and the concats its baselines. Each trains on first use.",
)
@top_option
@filter_options
@steps_option
@seed_option
@_table_option("profile", "subtypes", "odds")
@prints_rows(plot="the type's profile, sub-types and odds")
@on_dataset
def archetype(
    dataset: "scoutline.Dataset", blend: tuple[str, ...], table: str, **options: Any
) -> "scoutline.Answer":
    """Describe a kind of player, and find the real ones nearest to it.

    Give a position, ST, or a blend, LB=0.7 LW=0.3. --where shapes the type as well as filtering the real
    players, who by default come from the blend's positions in the latest season.
    """
    from scoutline.scouting.archetypes.portrait import ODDS, PROFILE, SUBTYPES

    titles = {"profile": PROFILE, "subtypes": SUBTYPES, "odds": ODDS}
    return _only(dataset.archetype(blend, **options), titles.get(table))


@evaluate.command()
@click.option("--method", "methods", type=_METHOD, multiple=True, help="May be repeated. Default: all four.")
@click.option("--grid", is_flag=True, help="Test on the 25-Gaussian grid, and not on the dataset's rows.")
@click.option("--gender", help="men, women or any. Default: whichever the dataset has more of.")
@click.option(
    "--seeds", type=click.IntRange(min=1), default=5, show_default=True, help="Runs of each method."
)
@steps_option
@seed_option
@_table_option("positions", "odds")
@prints_rows(plot="the comparison")
@on_dataset
def archetypes(dataset: "scoutline.Dataset", table: str, **options: Any) -> "scoutline.Answer":
    """Are generated players like real ones? The GAN against its baselines and the mixture.

    Trains every method for every seed, which takes minutes. For a first look: --seeds 1.
    """
    from scoutline.scouting.archetypes.evaluation import BY_POSITION, ODDS

    if table and options["grid"]:
        raise click.UsageError("--grid takes no --table.")
    return _only(dataset.archetype.evaluate(**options), {"positions": BY_POSITION, "odds": ODDS}.get(table))
