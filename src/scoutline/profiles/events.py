"""Profiles from match lines."""

from collections.abc import Collection

import polars as pl

from scoutline.domain import schema
from scoutline.domain.metrics import METRICS
from scoutline.domain.nations import nation_code
from scoutline.domain.series import each
from scoutline.profiles.ages import age_at_season_end
from scoutline.profiles.positions import with_positions

_SECOND_POSITION_SHARE = 0.2
_KEY = ["player_id", "season"]


def season_lines(
    lines: pl.DataFrame, matches: pl.DataFrame, players: pl.DataFrame, unrecorded: Collection[str]
) -> pl.DataFrame:
    """Lines with their match's season and competition, a position each, and nulls for what is unknown."""
    context = matches.select("match_id", "date", "season", "competition", "tournament", "gender")
    lines = lines.drop(unrecorded).join(context, on="match_id").sort("date", "match_id", "team", "player_id")
    lines = lines.join(players.select("player_id", "line"), on="player_id", how="left", maintain_order="left")
    lines = with_positions(lines).drop("line")
    keeping = [metric.key for metric in METRICS if metric.group == "goalkeeping" and metric.key in lines]
    return lines.with_columns(pl.when(pl.col("position") == "GK").then(pl.col(keeping)))


def event_profiles(lines: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    counts = [key for key in lines.columns if key in METRICS]
    keeping = [key for key in counts if METRICS[key].group == "goalkeeping"]
    minutes = pl.col("minutes")
    totals = lines.group_by(_KEY).agg(
        pl.col(*counts, "left_foot", "right_foot").sum().cast(pl.Float64),
        minutes.sum(),
        pl.col("gender").first(),
        pl.col("tournament").all(),
        matches=pl.len(),
        possession=((pl.col("possession") * minutes).sum() / minutes.sum()).fill_nan(None),
    )
    for column, least_share in (("team", 0), ("competition", 0), ("position", _SECOND_POSITION_SHARE)):
        totals = totals.join(_by_minutes(lines, column, least_share), on=_KEY, how="left")
    profiles = totals.join(players, on="player_id", how="left").with_columns(
        pl.col("player").fill_null(pl.col("player_id")),
        pl.col("foot").fill_null(_stronger_foot()),
        pl.when(pl.col("position") == "GK").then(pl.col(keeping)),
        birth_year=pl.col("birth_date").dt.year(),
        age=age_at_season_end(lines["season"].unique()),
    )
    profiles = profiles.with_columns(passports=each(profiles["nation"], nation_code).str.split(",")).sort(
        _KEY
    )
    return schema.conform(profiles, schema.PROFILES).hstack(profiles.select(counts))


def _by_minutes(lines: pl.DataFrame, column: str, least_share: float) -> pl.DataFrame:
    """His main team, competition or position, and the list of them all."""
    minutes = pl.col("minutes")
    return (
        lines.select(*_KEY, column, "minutes")
        .drop_nulls(column)
        .group_by(*_KEY, column)
        .agg(minutes.sum().round(3))
        .filter((minutes >= least_share * minutes.sum().over(_KEY)) | (minutes == minutes.max().over(_KEY)))
        .sort("minutes", column, descending=[True, False])
        .group_by(_KEY)
        .agg(pl.col(column).first(), pl.col(column).alias(f"{column}s"))
    )


def _stronger_foot() -> pl.Expr:
    kicks = pl.col("left_foot") + pl.col("right_foot")
    left = pl.col("left_foot") / kicks
    foot = (
        pl.when(left > 0.6)
        .then(pl.lit("left"))
        .when(left < 0.4)
        .then(pl.lit("right"))
        .otherwise(pl.lit("both"))
    )
    return pl.when(kicks >= 20).then(foot)
