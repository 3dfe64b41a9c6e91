"""How a match's goals went in. Own goals and passes that went straight in are goals, but no shots."""

from typing import Any

import polars as pl

from scoutline.data.view import View
from scoutline.domain.notices import tagged
from scoutline.domain.shots import KICK_OFF_MINUTE, minute_of
from scoutline.domain.text import plural

_KICK_OFF_OF_EXTRA_TIME = 3  # As a period.


def goals_of(data: View, match: dict[str, Any]) -> tuple[pl.DataFrame, list[str]]:
    """A row a goal, with the `team` that it counts for. The notes say what the data does not show."""
    if data.kind == "events":
        events = data.events_of([match["match_id"]])
        rows = events.with_columns(minute=minute_of(), is_shot=pl.col("type") == "shot")
    else:
        every = data.table("shot_rows")
        assert every is not None
        rows = every.filter(match_id=match["match_id"]).with_columns(is_shot=True).sort("minute")
    other = (
        pl.when(pl.col("team") == match["home"]).then(pl.lit(match["away"])).otherwise(pl.lit(match["home"]))
    )
    how = pl.when("own_goal").then(pl.lit("own goal")).when("is_shot").then(pl.lit("shot"))
    goals = rows.filter(pl.col("goal") | pl.col("own_goal")).select(
        "period",
        pl.col("minute").cast(pl.Int32),
        pl.when("own_goal").then(other).otherwise("team").alias("team"),
        "player_id",
        how=how.otherwise(pl.lit("straight in from a pass")),
    )
    notes = []
    if (missing := (match["home_goals"] or 0) + (match["away_goals"] or 0) - goals.height) > 0:
        notes.append(f"{plural(missing, 'goal')} of the official score cannot be found in the data.")
    had_extra_time = (rows["period"] >= _KICK_OFF_OF_EXTRA_TIME).any()
    if had_extra_time and match["home_goals"] == match["away_goals"]:
        notes.append("It was level after extra time. A penalty shoot-out is not part of the score or of xG.")
    return goals, [tagged("result", note) for note in notes]


def as_announced(period: int | None, minute: int) -> str:
    """Football counts the first minute as 1, and stoppage time as `45+2`."""
    end = KICK_OFF_MINUTE.get((period or 0) + 1, 120) if period else None
    return f"{end}+{minute + 1 - end}" if end and minute >= end else str(minute + 1)
