"""Options that several searches share. They arrive under the names that the library takes."""

import re
from collections.abc import Callable
from typing import Any

import click

from scoutline.cli.app import Command, seed_option


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _weights(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        return {group: float(weight) for group, weight in (text.split("=") for text in given)}
    except ValueError:
        raise click.BadParameter("write it as GROUP=NUMBER, such as passing=2.") from None


def _grid(_context: click.Context, _option: click.Parameter, given: str | None) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d+)\s*[xX×]\s*(\d+)", given or "")
    if given and not found:
        raise click.BadParameter("write it as ROWSxCOLUMNS, such as 2x3.")
    return (int(found[1]), int(found[2])) if found else None


def _comma_list(_context: click.Context, _option: click.Parameter, given: str | None) -> Any:
    return None if given is None else [part.strip().lower() for part in given.split(",")]


top_option = click.option(
    "--top", type=click.IntRange(min=1), default=10, show_default=True, help="How many to list."
)
context_option = click.option(
    "--context",
    callback=_comma_list,
    help="style: what to take out, of season, league, team and possession, or none. Default: season,team.",
)
filter_options = together(
    click.option("--in-season", help="The candidates' season. Default: his."),
    click.option("--min-minutes", type=click.FloatRange(min=0), help="Default: 450, less in a short season."),
    click.option(
        "--position", multiple=True, help="GK CB LB RB DM CM AM LW RW ST DF MF FW, or any. Default: like his."
    ),
    click.option("--min-age", type=int, help="Inclusive."),
    click.option("--max-age", type=int, help="Inclusive."),
    click.option("--max-value", help="Such as 15m. An unknown price never passes as free."),
    click.option("--max-wage", help="A week, such as 80k."),
    click.option("--contract-ends-by", metavar="DATE", help="Such as 2025-06-30."),
    click.option("--competition", multiple=True, help="Only this competition. May be repeated."),
    click.option("--foot", help="left, right or both. Two-footed players pass for either."),
    click.option("--gender", help="men, women or any. Default: his."),
    click.option("--not-team", multiple=True, help="Leave out this team's players. May be repeated."),
    click.option("--where", multiple=True, help="A threshold such as 'crosses>=3', per 90. May be repeated."),
)
classic_options = together(
    click.option(
        "--k", type=click.IntRange(1, 100), help="kmeans: the number of clusters. Default: the elbow."
    ),
    click.option(
        "--scale/--no-scale", default=None, help="kmeans: standardise. Default: all but game ratings."
    ),
    click.option("--grid", callback=_grid, help="som: the map's size. Default: 2x3."),
    click.option("--columns", callback=_comma_list, help="som and kmeans: the metrics to use, with commas."),
    seed_option,
)
search_options = together(
    click.option("--season", help="His season. Default: his latest of 900 minutes, else his longest."),
    top_option,
    filter_options,
    click.option(
        "--method",
        type=click.Choice(["style", "som", "kmeans"], case_sensitive=False),
        default="style",
        show_default=True,
    ),
    click.option(
        "--weight",
        "weights",
        multiple=True,
        callback=_weights,
        metavar="GROUP=N",
        help="Stress or mute a group of metrics: passing=2, set-pieces=0.",
    ),
    click.option("--mirror", is_flag=True, help="Look for the same player on the other flank."),
    context_option,
    classic_options,
)
why_not_option = click.option("--why-not", metavar="PLAYER", help="Say why this player is not in the list.")
