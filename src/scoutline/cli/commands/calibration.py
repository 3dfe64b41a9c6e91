"""`scoutline calibration`."""

from pathlib import Path
from typing import Any

import click

import scoutline
from scoutline.cli.app import FILE, app, prints_rows, workspace_option


@app.command(topic="analysis", example="calibration forecasts.csv --prob xg --outcome goal")
@click.argument("file", type=FILE)
@click.option("--prob", required=True, help="The column of forecasts, from 0 to 1.")
@click.option(
    "--outcome", required=True, help="The column of outcomes: 0 and 1, true and false, or yes and no."
)
@click.option("--positive", help="The outcome that was forecast, when the column holds other words.")
@click.option(
    "--norm",
    type=click.IntRange(1, 2),
    default=2,
    show_default=True,
    help="1: mean gap. 2: root mean square.",
)
@click.option(
    "--bins", type=click.IntRange(1, 1_000_000), default=15, show_default=True, help="Number of bins."
)
@click.option(
    "--bias", is_flag=True, help="Add each estimator's bias at this sample size, and its best bin count."
)
@click.option("--compare", is_flag=True, help="Rank the ways to recalibrate, on held-out forecasts.")
@click.option(
    "--recalibrate",
    type=click.Choice(["logistic", "beta", "isotonic"]),
    help="Print the forecasts as this method corrects them, in place of the errors.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Seed of whatever is random.")
@workspace_option
@prints_rows(plot="the reliability diagram")
def calibration(file: Path, prob: str, outcome: str, **options: Any) -> "scoutline.Answer":
    """Measure how far any binary forecasts can be believed."""
    from scoutline.scouting.calibration import check_file

    return check_file(file, prob, outcome, **options)
