"""
Fit the shipped weights that turn a side's level into league points.

    python -m scripts.fit_points DATA SCRATCH

It reads the results of seasons up to 2022/23. `python -m accuracy points` tests on 2023/24.
"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from polars import col

from benchmarks.harness import Bench
from scoutline.data.ability import club_strengths
from scoutline.data.projection import outlook_of
from scoutline.data.today import players_now
from scoutline.models.ability.scale import to_level
from scoutline.models.squads import points
from scoutline.models.squads.formations import misfits, usual_formation
from scoutline.models.squads.side import STAND_IN_BELOW, Slots, total

FITTED = {"fbref": ("2018/19", "2019/20", "2020/21", "2021/22"), "world": ("2021/22",)}
_MOSTLY_KNOWN, _FEWEST_CLUBS, _FEWEST_MATCHES = 0.7, 6, 20


def following(season):
    year = int(season[:4]) + 1
    return f"{year}/{(year + 1) % 100:02d}"


def results(data, season):
    """Each club's `matches`, with its `goals` (the difference) and `points` a match where they are known."""
    spells = data.spells_with(
        ("goals", "goals_conceded", "team_goals", "team_goals_against", "points_per_match")
    )
    spells = spells.filter(col("minutes") > 0, ~col("tournament"), season=season).drop_nulls("club_id")

    def figure(key):
        return pl.coalesce(col(f"^{key}$"), pl.lit(None, pl.Float64))

    def a_match(total):
        return (90 * total.sum() / pl.when(total.is_not_null()).then("minutes").sum()).fill_nan(None)

    conceded = pl.when(col("position") == "GK").then(figure("goals_conceded"))
    clubs = spells.group_by("club_id", "competition").agg(
        goals=pl.coalesce(
            a_match(figure("team_goals") - figure("team_goals_against")),
            11 * a_match(figure("goals")) - a_match(conceded),
        ),
        points=a_match(figure("points_per_match") * col("minutes") / 90),
        matches=col("matches").max(),
    )
    # An export lacks own goals and some players, so the differences of a league do not add up to 0.
    return clubs.drop_nulls("goals").with_columns(col("goals") - col("goals").mean().over("competition"))


def seasons_ahead(data, season):
    """
    A row for each club of the season after: its results, and the `side` that its players of that season make,
    by what was known of them before it. Who played how much is not read.
    """
    then, after = data.as_of(season), following(season)
    now = players_now(then).select("player_id", "row")
    known = now.hstack(then.full_profiles.select("positions")[now["row"]]).with_columns(
        expected=pl.Series(to_level(outlook_of(then)[now["row"].to_numpy()].after(1))).fill_nan(None)
    )
    strengths = club_strengths(then).filter(season=season).drop_nulls(["club_id", "level"])
    clubs = (
        results(data, after)
        .join(strengths.group_by("club_id").agg(club=col("level").max()), on="club_id")
        .join(strengths.group_by("competition").agg(league=col("level").mean()), on="competition")
        .join(
            results(then, season).select(
                "club_id", "competition", goals_before="goals", points_before="points"
            ),
            on=["club_id", "competition"],
            how="left",
        )
        .filter(col("matches") >= _FEWEST_MATCHES)
        .sort("club_id", "competition")
    )
    squads = data.spells.filter(col("minutes") > 0, season=after).select("player_id", "club_id", "minutes")
    squads = squads.join(known, on="player_id", how="left").partition_by("club_id", as_dict=True)
    played = then.full_profiles.filter(season=season).select(
        "club_id", "position", col("minutes").fill_null(0)
    )
    played = played.partition_by("club_id", as_dict=True)
    sides = []
    for club_id, level in clubs["club_id", "club"].rows():
        squad, before = squads[(club_id,)], played.get((club_id,))
        men = squad.drop_nulls("expected").unique("player_id")
        if (
            before is None
            or squad.drop_nulls("expected")["minutes"].sum() < _MOSTLY_KNOWN * squad["minutes"].sum()
        ):
            sides.append(None)
            continue
        slots = Slots(usual_formation(before["position"], before["minutes"]), level - STAND_IN_BELOW)
        worth = slots.worth(men["expected"].to_numpy(), misfits(men["positions"].to_list()))
        sides.append(slots.stand_in + total(worth))
    clubs = clubs.with_columns(side=pl.Series(sides, dtype=pl.Float64)).drop_nulls("side")
    return clubs.filter(pl.len().over("competition") >= _FEWEST_CLUBS)


def fitted_clubs(bench):
    return pl.concat(
        [seasons_ahead(bench.dataset(name).view, season) for name, some in FITTED.items() for season in some],
        how="vertical_relaxed",
    )


def fit(clubs):
    lead, goals = (clubs["side"] - clubs["league"]).to_numpy(), clubs["goals"].to_numpy()
    one, league = np.ones(clubs.height), np.array([points.league_score(level) for level in clubs["league"]])
    inputs = np.column_stack([one, lead])
    line = np.linalg.lstsq(inputs, goals)[0]
    misses = goals - inputs @ line
    errors = np.polyfit(league, np.abs(misses) * np.sqrt(np.pi / 2), 1)
    real = clubs.drop_nulls("points")
    to_points = np.polyfit(real["goals"], real["points"], 1)
    # A club is in the data for several seasons, so it is the clubs that are counted.
    slope_error = misses.std() / lead.std() / np.sqrt(clubs["club_id"].n_unique()) / line[1]
    return {
        **dict(zip(("goals", "goals_a_level"), line, strict=True)),
        **dict(zip(("error_by_league", "goals_error"), errors, strict=True)),
        **dict(zip(("points_a_goal", "usual_points"), to_points, strict=True)),
        "points_error": (real["points"] - np.polyval(to_points, real["goals"])).std(),
        "slope_error": slope_error,
    }


if __name__ == "__main__":
    weights = fit(fitted_clubs(Bench(*map(Path, sys.argv[1:]))))
    text = json.dumps({name: round(float(weight), 4) for name, weight in weights.items()}, indent=1)
    Path(points.__file__).with_name("points.json").write_text(text + "\n")
