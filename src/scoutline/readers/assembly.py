"""The steps that every event reader ends with: one clock, true minutes, and a check of the score."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from scoutline.domain import pitch, schema
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed

LAST_PERIOD = 4  # A fifth is the shoot-out, which is no part of the match.

# One row a player who took part. The times are null for a starter and for a man who stayed on.
STINTS = pl.Schema(
    {
        "match_id": pl.String(),
        "player_id": pl.String(),
        "team": pl.String(),
        "position": pl.String(),
        "on_period": pl.Int8(),
        "on_second": pl.Float64(),
        "off_period": pl.Int8(),
        "off_second": pl.Float64(),
    }
)


def coded(column: pl.Expr, names: Mapping[Any, str | None], dtype: pl.DataType) -> pl.Expr:
    """A provider's codes as one of our enums. Codes that we have no word for become null."""
    return column.replace_strict(dict(names), default=None, return_dtype=dtype)


def numbered(events: pl.DataFrame) -> pl.DataFrame:
    """Adds `index` to events that are already in order, match by match."""
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    first_row = pl.when(pl.col("match_id").ne_missing(pl.col("match_id").shift())).then(row).forward_fill()
    return events.with_columns(index=row - first_row)


def period_lengths(events: pl.DataFrame) -> pl.DataFrame:
    """Each period lasts until its last event, and starts on the clock where the one before ended."""
    return (
        events.group_by("match_id", "period")
        .agg(length=pl.col("second").max().cast(pl.Float64))
        .sort("match_id", "period")
        .with_columns(start=(pl.col("length").cum_sum() - pl.col("length")).over("match_id"))
    )


def assemble(
    matches: pl.DataFrame,
    players: pl.DataFrame,
    stints: pl.DataFrame,
    events: pl.DataFrame,
    periods: pl.DataFrame,
    freeze_frames: pl.DataFrame | None = None,
    warnings: tuple[str, ...] = (),
) -> MatchData:
    """`events` are numbered and hold only matches of `matches`. A null score is taken from the events."""
    events = events.join(periods, on=["match_id", "period"], how="left", maintain_order="left")
    events = schema.conform(events.with_columns(clock=pl.col("start") + pl.col("second")), schema.EVENTS)
    events, turned = _facing_forward(events)
    lengths = periods.group_by("match_id").agg(minutes=pl.col("length").sum() / 60)
    matches = matches.drop("minutes", strict=False).join(lengths, on="match_id", maintain_order="left")
    matches, disagreements = _check_scores(schema.conform(matches, schema.MATCHES), events)
    appearances = _appearances(schema.conform(stints, STINTS), events, periods, lengths)
    players = players.unique("player_id", keep="last", maintain_order=True)
    players = players.join(appearances, on="player_id", how="semi", maintain_order="left")
    return MatchData(
        matches,
        schema.conform(players, schema.PLAYERS),
        appearances,
        events,
        schema.conform(pl.DataFrame() if freeze_frames is None else freeze_frames, schema.FREEZE_FRAMES),
        (*warnings, *turned, *disagreements, *_short_handed(matches, appearances, events)),
    )


def _facing_forward(events: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Now and then a team's half is logged the wrong way round. Its shots give it away."""
    half = ["match_id", "period", "team"]
    shots = events.select(*half, "type", "x").filter(type="shot").group_by(half).agg(pl.len(), pl.max("x"))
    backwards = shots.filter(pl.col("len") >= 2, pl.col("x") < pitch.LENGTH / 3).select(half).sort(half)
    if backwards.is_empty():
        return events, []
    marked = events.select(half).join(
        backwards.with_columns(turn=True), on=half, how="left", maintain_order="left"
    )
    message = "Match {}: period {} was logged the wrong way round for {}, and has been turned."
    return turned(events, pl.lit(marked["turn"])), [message.format(*row) for row in backwards.iter_rows()]


def turned(events: pl.DataFrame, which: pl.Expr) -> pl.DataFrame:
    """Those events as seen from the other side of the pitch."""
    sizes = {"x": pitch.LENGTH, "y": pitch.WIDTH, "end_x": pitch.LENGTH, "end_y": pitch.WIDTH}
    return events.with_columns(
        pl.when(which).then(size - pl.col(c)).otherwise(c).alias(c) for c, size in sizes.items()
    )


def _short_handed(matches: pl.DataFrame, appearances: pl.DataFrame, events: pl.DataFrame) -> list[str]:
    """Teams whose minutes do not come to eleven full matches, though nobody was sent off."""
    side = ["match_id", "team"]
    sent_off = events.select(*side, "card").filter(pl.col("card") != "yellow")
    played = appearances.group_by(side).agg(played=pl.sum("minutes")).join(sent_off, on=side, how="anti")
    odd = played.join(matches, on="match_id").filter((pl.col("played") - 11 * pl.col("minutes")).abs() > 1)
    teams = [f"{team} in {match}" for match, team in odd.select(side).sort(side).iter_rows()]
    return [f"The line-up does not account for eleven players throughout: {listed(teams)}."] if teams else []


def _appearances(
    stints: pl.DataFrame, events: pl.DataFrame, periods: pl.DataFrame, lengths: pl.DataFrame
) -> pl.DataFrame:
    stints = stints.drop_nulls("player_id").unique(
        ["match_id", "player_id"], keep="first", maintain_order=True
    )
    stints = stints.join(lengths, on="match_id", maintain_order="left")
    for side in ("on", "off"):
        timing = periods.select("match_id", pl.col("period").alias(f"{side}_period"), "start", "length")
        clock = pl.col("start") + pl.col(f"{side}_second").clip(0, pl.col("length"))
        stints = stints.join(timing, on=["match_id", f"{side}_period"], how="left", maintain_order="left")
        stints = stints.with_columns(clock.alias(f"clock_{side}")).drop("start", "length")
    sent_off = (
        events.select("match_id", "player_id", "card", "clock")
        .filter(pl.col("card") != "yellow")
        .group_by("match_id", "player_id")
        .agg(sent_off=pl.col("clock").min())
    )
    full_time = pl.col("minutes") * 60
    started = pl.col("on_period").is_null()
    clock_on = pl.when(started).then(0.0).otherwise(pl.col("clock_on").fill_null(full_time))
    clock_off = pl.max_horizontal(clock_on, pl.min_horizontal("clock_off", "sent_off", full_time))
    appearances = stints.join(sent_off, on=["match_id", "player_id"], how="left", maintain_order="left")
    appearances = appearances.with_columns(
        started=started, clock_on=clock_on, clock_off=clock_off, minutes=(clock_off - clock_on) / 60
    )
    return schema.conform(appearances, schema.APPEARANCES)


def _check_scores(matches: pl.DataFrame, events: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    goals = events.select("match_id", "team", "goal", "own_goal").filter(pl.col("goal") | pl.col("own_goal"))
    for_home = (pl.col("team") == pl.col("home")) != pl.col("own_goal")
    counted = (
        goals.join(matches.select("match_id", "home"), on="match_id")
        .group_by("match_id")
        .agg(home_counted=for_home.sum(), away_counted=(~for_home).sum())
    )
    matches = (
        matches.join(counted, on="match_id", how="left", maintain_order="left")
        .with_columns(pl.col("home_counted", "away_counted").fill_null(0))
        .with_columns(pl.coalesce(f"{side}_goals", f"{side}_counted") for side in ("home", "away"))
    )
    differs = (pl.col("home_goals") != pl.col("home_counted")) | (
        pl.col("away_goals") != pl.col("away_counted")
    )
    message = (
        "Match {match_id}, {home} v {away}: the events add up to {home_counted}-{away_counted}. "
        "The official score, {home_goals}-{away_goals}, stands."
    )
    warnings = [message.format(**row) for row in matches.filter(differs).iter_rows(named=True)]
    return schema.conform(matches, schema.MATCHES), warnings
