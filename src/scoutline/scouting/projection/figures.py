"""Projections as tables: a row for each move, metric and year."""

import numpy as np
import polars as pl

from scoutline.data.projection import output_of, prospects_of, seasons_of
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.models.ability.scale import to_level
from scoutline.models.projection.model import CAUSES, Forecast, stages
from scoutline.models.projection.seasons import Moves
from scoutline.profiles.highlights import highlights

LEVEL_AND_MINUTES = {"level": "Level", "minutes_share": "Share of the minutes"}
CHANCE_MEANING = "Chance: that he plays 40% of that club's league minutes next season."


def figures(data: View, moves: Moves, years: int = 1) -> pl.DataFrame:
    """`move` is the move's number. A metric that is unknown for him has no row."""
    keeper = seasons_of(data)["keeper"][moves.rows]
    tables = [
        _figures(data, moves[numbers], bool(keepers), years).with_columns(
            move=pl.lit(pl.Series(numbers)).gather("move")
        )
        for keepers in np.unique(keeper)
        for numbers in [np.flatnonzero(keeper == keepers)]
    ]
    return pl.concat(tables).drop_nulls("projected").sort("move", "year", maintain_order=True)


def central(data: View, table: pl.DataFrame, position: str | None) -> pl.DataFrame:
    """One player's rows for level, minutes, and the metrics that his position is judged by."""
    keys = [key for key in table["metric"].unique(maintain_order=True) if key in data.catalogue]
    return table.filter(pl.col("metric").is_in([*LEVEL_AND_MINUTES, *highlights(position, keys)]))


def _figures(data: View, moves: Moves, keepers: bool, years: int) -> pl.DataFrame:
    prospects, output = prospects_of(data, keepers), output_of(data, keepers)
    past = output and output.past(moves)
    labels = LEVEL_AND_MINUTES | {
        metric.key: metric.label for metric in (output.measures.metrics if output else ())
    }

    def forecast(of: Moves, age: Array | None = None, year: int = 1) -> Forecast:
        own = vars(prospects.forecast(of, year, age)).values()
        parts = [[np.column_stack([to_level(values[:, 0]), values[:, 1]]) for values in own]]
        if output and past:
            parts.append(list(vars(output.forecast(past, of, year, age)).values()))
        return Forecast(*map(np.hstack, zip(*parts, strict=True)))

    profiles = data.full_profiles[moves.rows]
    last = profiles.select(*LEVEL_AND_MINUTES).to_numpy()
    last = np.hstack([last, output.measures.rates(profiles)]) if output else last
    steps = np.diff(
        [last, *(forecast(*stage).projected for stage in stages(prospects.seasons, moves))], axis=0
    )
    tables = []
    for year in range(1, years + 1):
        ahead = forecast(moves, year=year)
        causes = dict(zip(CAUSES, steps, strict=True))
        causes["age"] = causes["age"] + ahead.projected - last - steps.sum(axis=0)
        numbers = {"last": last, **vars(ahead), **{f"from_{cause}": part for cause, part in causes.items()}}
        columns = {
            "move": np.repeat(np.arange(len(moves)), len(labels)),
            "year": np.full(last.size, year),
            "metric": list(labels) * len(moves),
            "label": list(labels.values()) * len(moves),
            **{name: values.ravel().astype(float).round(4) + 0.0 for name, values in numbers.items()},
            "chance": np.repeat(prospects.chance(moves), len(labels)).round(3),
        }
        tables.append(pl.DataFrame(columns, nan_to_null=True))
    return pl.concat(tables)
