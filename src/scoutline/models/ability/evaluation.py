"""Tests of a level against judges that it never read."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers, group_sums
from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.models.ability.leagues import rung
from scoutline.models.ability.qualities import CLUB, EDITION, JOB
from scoutline.models.ability.scale import POINTS

_OF_KEEPERS = ("goals_conceded", "xg_faced")
RESULT_METRICS = (
    "goals",
    "xg",
    *_OF_KEEPERS,
    "team_goals",
    "team_goals_against",
    "team_xg",
    "team_xg_against",
)
_MOSTLY, _FEWEST_CLUBS = 0.6, 6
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


def linear_rival(players: pl.DataFrame, judge: str) -> Array:
    """
    What an analyst would build in an hour: a regression on league, the club's goals, minutes, goals and
    assists. It is fitted to the judge itself, for each fifth of the clubs on the other four.
    """
    goals, assists = (pl.coalesce(col(f"^{key}$"), 0.0) for key in ("goals", "assists"))
    club_goals = (goals.sum() / col("minutes").sum()).over("club_id")
    terms = players.select(
        club=club_goals * 1000, minutes=col("minutes") / 1000, goals=goals / 10, assists=assists / 10
    )
    leagues, controls = players.select("competition").to_dummies(), position_and_age(players)
    inputs, truth = np.hstack([terms.hstack(leagues).to_numpy(), controls]), players[judge].to_numpy()
    folds, said = group_numbers(players, "club_id") % 5, np.zeros(len(truth))
    for fold in range(5):
        known = inputs[folds != fold]
        weights = np.linalg.solve(
            known.T @ known + 0.1 * np.eye(known.shape[1]), known.T @ truth[folds != fold]
        )
        # Age and position are controls, and no part of the rating.
        said[folds == fold] = inputs[folds == fold, : -controls.shape[1]] @ weights[: -controls.shape[1]]
    return said


def _spearman(pairs: Array) -> float | None:
    value: float | None = (
        pl.DataFrame(pairs, ["a", "b"], orient="row")
        .select(pl.corr("a", "b", method="spearman").fill_nan(None))
        .item()
    )
    return value


def next_squads(players: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    """
    The `players` at their next season's club, each with the `weight` of his minutes, for clubs that stay in
    their league and are mostly known. A club has its `goal_difference` a match, and its `goals_before` and
    `xg_before`: the differences of the season before. `spells` have the RESULT_METRICS.
    """

    def a_match(key: str) -> pl.Expr:
        total = pl.coalesce(col(f"^{key}$"), pl.lit(None, pl.Float64))
        counted = pl.when(col("position").eq("GK") | (key not in _OF_KEEPERS)).then(total)
        return (90 * counted.sum() / pl.when(counted.is_not_null()).then("minutes").sum()).fill_nan(None)

    spells = spells.filter(col("minutes") > 0, ~col("tournament")).drop_nulls("club_id")
    spells = spells.with_columns(end=each(spells["season"], season_order, pl.Date))
    clubs = spells.group_by("club_id", "competition", "end").agg(
        goal_difference=pl.coalesce(
            a_match("team_goals") - a_match("team_goals_against"),
            11 * a_match("goals") - a_match("goals_conceded"),
        ),
        xg=pl.coalesce(
            a_match("team_xg") - a_match("team_xg_against"), 11 * a_match("xg") - a_match("xg_faced")
        ),
    )
    a_year_on = col("end").dt.offset_by("1y")
    before = clubs.select(
        "club_id", "competition", end=a_year_on, goals_before="goal_difference", xg_before="xg"
    )
    known = players.drop(*CLUB, "minutes").with_columns(end=a_year_on, is_known=True)
    squads = spells.select("player_id", *CLUB, "minutes", "end").join(known, ["player_id", "end"], "left")
    squads = squads.join(
        clubs.join(before, ["club_id", "competition", "end"]).drop_nulls(), ["club_id", "competition", "end"]
    )
    minutes = col("minutes")
    squads = squads.filter(
        (minutes.filter("is_known").sum() / minutes.sum()).over(CLUB) >= _MOSTLY, "is_known"
    )
    squads = squads.filter(col("club_id").n_unique().over(EDITION) >= _FEWEST_CLUBS)
    return squads.with_columns(weight=minutes / minutes.sum().over(CLUB)).rename({"end": "next_end"})


def explained_results(squads: pl.DataFrame, *ratings: str) -> tuple[float, int]:
    """The share of the variance in `goal_difference`, within leagues, that those columns explain together."""
    means = ((col(rating) * col("weight")).sum() for rating in ratings)
    clubs = squads.group_by(CLUB).agg(col("goal_difference").first(), *means)
    table = within(group_numbers(clubs, *EDITION), clubs.drop(CLUB).to_numpy())
    return float(1 - residuals(table[:, 0], table[:, 1:]).var() / table[:, 0].var()), clubs.height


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
    before = ("level", "league_score", "minutes", "club_id")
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
