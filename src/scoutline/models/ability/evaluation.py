"""Tests of a level against judges that it never read."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers, group_sums
from scoutline.models.ability.leagues import rung
from scoutline.models.ability.qualities import JOB
from scoutline.models.ability.scale import POINTS

_BANDS_OF_MINUTES = 10
_STEPS = ("far down", "down", "sideways", "up", "far up")
_STEP_LIMITS = (-10, -3, 3, 10)  # In points of level.


def position_and_age(players: pl.DataFrame) -> Array:
    """What a price depends on that is not how good he is, as columns to regress on."""
    age = (players["age"].to_numpy() - 26) / 5
    return np.column_stack([players.select(JOB).to_dummies().to_numpy(), age, age**2, age**3])


def residuals(values: Array, controls: Array) -> Array:
    return np.asarray(values - controls @ np.linalg.lstsq(controls, values, rcond=None)[0])


def within(groups: Array, values: Array) -> Array:
    """Each row less its group's mean."""
    return np.asarray(values - (group_sums(groups, values) / np.bincount(groups)[:, None])[groups])


def agreement(players: pl.DataFrame, rating: str, judge: str) -> dict[str, float | None]:
    """
    Spearman's correlation of a rating's rank within position with a judge, once position and age are taken
    out of both: `overall`, among `team_mates`, and among players of `equal_minutes`, overall and at one club.
    """
    players = players.drop_nulls([rating, judge, "age"])
    controls = position_and_age(players)
    rank = players.select((col(rating).rank() / pl.len()).over(JOB)).to_series().to_numpy()
    both = np.column_stack([rank, players[judge].to_numpy()])
    band = (col("minutes").rank() * _BANDS_OF_MINUTES / (pl.len() + 1)).floor()
    bands = players.select(band).to_dummies().to_numpy()

    clubs, with_minutes = group_numbers(players, "club_id"), np.hstack([controls, bands])
    return {
        "overall": _spearman(residuals(both, controls)),
        "team_mates": _spearman(within(clubs, residuals(both, controls))),
        "equal_minutes": _spearman(residuals(both, with_minutes)),
        "team_mates_of_equal_minutes": _spearman(residuals(within(clubs, both), within(clubs, with_minutes))),
    }


def _spearman(pairs: Array) -> float | None:
    value: float | None = (
        pl.DataFrame(pairs, ["a", "b"], orient="row")
        .select(pl.corr("a", "b", method="spearman").fill_nan(None))
        .item()
    )
    return value


def tiers_in_order(
    players: pl.DataFrame, leagues: Mapping[str, Competition], rating: str
) -> tuple[float | None, int]:
    """How often a lower tier or youth league has a lower mean than each league of the tier above it."""
    means = dict(players.group_by("competition").agg(col(rating).mean()).drop_nulls().iter_rows())
    pyramids: dict[tuple[str | None, ...], dict[int, list[float]]] = {}
    for name, league in leagues.items():
        if name in means and league.country and (place := rung(league)):
            pyramids.setdefault((league.country, league.gender), {}).setdefault(place, []).append(means[name])
    below = [
        lower < upper
        for tiers in pyramids.values()
        for higher, place in pairwise(sorted(tiers))
        for upper, lower in product(tiers[higher], tiers[place])
    ]
    return (sum(below) / len(below) if below else None), len(below)


def movers(players: pl.DataFrame) -> pl.DataFrame:
    """Each season at a new club, with the `before` columns of his last and the `step` between the clubs."""
    before = ("level", "season_score", "minutes", "club_id")
    table = players.sort("player_id", "end").with_columns(
        *(col(name).shift().over("player_id").alias(f"{name} before") for name in before),
        step=col("club_score").diff().over("player_id"),
        days=col("end").diff().over("player_id").dt.total_days(),
    )
    return table.filter(col("club_id") != col("club_id before"), col("days") < 600)


def change_by_step(moved: pl.DataFrame) -> pl.DataFrame:
    """The mean change of level by how much stronger the new club is, both in points."""
    step = POINTS * col("step")
    size = pl.sum_horizontal(step > limit for limit in _STEP_LIMITS).cast(pl.Int64)
    table = moved.group_by(size.alias("size")).agg(
        players=pl.len(),
        club_stronger_by=step.mean(),
        level_change=(col("level") - col("level before")).mean(),
    )
    words = col("size").replace_strict(dict(enumerate(_STEPS)), return_dtype=pl.String)
    return table.sort("size").select(words.alias("move"), pl.exclude("size"))
