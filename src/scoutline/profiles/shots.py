"""Spells and profiles from a table of shots, which knows neither minutes nor positions."""

import polars as pl

from scoutline.domain import schema
from scoutline.domain.competitions import describe
from scoutline.domain.metrics import METRICS
from scoutline.domain.pitch import distance_to_goal, in_attacking_box
from scoutline.domain.series import each
from scoutline.domain.text import fold
from scoutline.profiles.competitions import Corrections, by_shown_name
from scoutline.profiles.spells import SPELL


def shot_spells(shots: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """Within a profile, the spell with most shots comes first."""
    penalty = (pl.col("situation") == "penalty").fill_null(False)
    x, y, goal = pl.col("x"), pl.col("y"), pl.col("goal")
    counts = {
        "goals": goal,
        "non_penalty_goals": goal & ~penalty,
        "shots": ~penalty,
        "shots_in_box": in_attacking_box(x, y) & ~penalty,
        "shots_outside_box": ~in_attacking_box(x, y) & ~penalty,
        "shot_metres": distance_to_goal(x, y) * ~penalty,
    }
    if shots["header"].is_not_null().any():
        counts |= {"headed_shots": pl.col("header"), "headed_goals": pl.col("header") & goal}
    spells = (
        shots.drop_nulls("player_id")
        .group_by(SPELL)
        .agg(*(count.cast(pl.Float64).sum().alias(name) for name, count in counts.items()), taken=pl.len())
        .sort(
            "player_id",
            "season",
            "taken",
            "team",
            "competition",
            descending=[False, False, True, False, False],
        )
    )
    said = by_shown_name(corrections)
    gender = each(
        spells["competition"], lambda name: said.get(fold(name), {}).get("gender", describe(name).gender)
    )
    return spells.with_columns(
        gender=gender.fill_null("men"),
        gender_assumed=gender.is_null(),
        tournament=False,
        nation=pl.lit(None, pl.String),
    )


def shot_profiles(spells: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Everyone who shot. `rows` have the names."""
    names = rows.group_by("player_id").agg(pl.col("player").last(), full_name=pl.col("player").last())
    counts = [key for key in spells.columns if key in METRICS]
    table = (
        spells.group_by("player_id", "season")
        .agg(
            pl.col(counts).sum(),
            pl.col("team", "competition", "gender").first(ignore_nulls=True),
            teams=pl.col("team").drop_nulls().unique(maintain_order=True),
        )
        .join(names, "player_id")
        .with_columns(tournament=False, positions=[])
        .sort("player_id", "season")
    )
    return schema.conform(table, schema.PROFILES).hstack(table.select(counts))
