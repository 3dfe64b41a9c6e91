"""Lines: one row a player and match, with everything he did in it."""

import numpy as np
import polars as pl

from scoutline.domain import pitch
from scoutline.domain.schema import MatchData
from scoutline.profiles.counts import OWN_COUNTS, RECEIVED_COUNTS, described

_CLEAN_SHEET_MINUTES = 60
# For an event joined to an appearance. The events' clock is the coarser, and a goal can be the last event.
WHILE_ON_THE_PITCH = pl.col("clock").is_between(pl.col("clock_on"), pl.col("clock_off") + 0.01)

_foot = pl.col("body_part")
_placed = pl.col("open_play") & pl.col("x").is_not_null()
# Not metrics: the evidence for positions and the stronger foot.
_EVIDENCE = {
    "placed": _placed,
    "mean_x": pl.when(_placed).then("x"),
    "mean_y": pl.when(_placed).then("y"),
    "width": pl.when(_placed).then((pl.col("y") - pitch.WIDTH / 2).abs()),
    "left_foot": _foot == "left_foot",
    "right_foot": _foot == "right_foot",
}


def match_lines(data: MatchData) -> pl.DataFrame:
    events = described(data.events)
    lines = data.appearances
    lines = lines.with_columns(
        *_totals(events, lines, "player_id", OWN_COUNTS | _EVIDENCE),
        *_totals(events, lines, "recipient_id", RECEIVED_COUNTS),
    )
    placed, passes = pl.col("placed"), pl.col("passes").sum()
    lines = lines.with_columns(
        pl.when(placed > 0).then(pl.col("mean_x", "mean_y", "width") / placed),
        possession=(passes.over("match_id", "team") / passes.over("match_id")).fill_nan(None),
        goals_conceded=_goals_conceded(data),
    )
    clean = (pl.col("goals_conceded") == 0) & (pl.col("minutes") >= _CLEAN_SHEET_MINUTES)
    return lines.with_columns(clean_sheets=clean.cast(pl.Float32))


def line_numbers(events: pl.DataFrame, appearances: pl.DataFrame, who: str = "player_id") -> pl.Series:
    """For each event, the row of `appearances` that it belongs to. Null where the player is unknown."""
    # A table of matches by players is several times quicker than a join on two texts.
    matches, players = (pl.Enum(appearances[name].unique().sort()) for name in ("match_id", "player_id"))
    width = len(players.categories)

    def cell(rows: pl.DataFrame, player: str) -> pl.Series:
        runs = rows["match_id"].rle().struct
        match = runs["value"].cast(matches, strict=False).to_physical().cast(pl.Int64)
        starts = (match * width).gather(np.repeat(np.arange(len(match)), runs["len"]))
        return starts + rows[player].cast(players, strict=False).to_physical()

    table = pl.repeat(None, len(matches.categories) * width, dtype=pl.UInt32, eager=True)
    table.scatter(cell(appearances, "player_id"), np.arange(appearances.height))
    return table.gather(cell(events, who)).alias("line")


def _totals(
    events: pl.DataFrame, appearances: pl.DataFrame, who: str, counts: dict[str, pl.Expr]
) -> list[pl.Series]:
    # Most counts touch few events, so picking those and tallying them beats a group-by several times over.
    nobody = appearances.height
    line = line_numbers(events, appearances, who).fill_null(nobody).cast(pl.Int64)
    totals = []
    for values in events.lazy().select(**counts).collect():
        if values.dtype == pl.Boolean:
            total = np.bincount(line.filter(values).to_numpy(), minlength=nobody)
        else:
            total = np.bincount(line.to_numpy(), values.fill_null(0).to_numpy(), minlength=nobody)
        totals.append(pl.Series(values.name, total[:nobody].astype(np.float32)))
    return totals


def _goals_conceded(data: MatchData) -> pl.Series:
    goals = data.events.select("match_id", "clock", "goal", "own_goal", by="team")
    goals = goals.filter(pl.col("goal") | pl.col("own_goal"))
    against = (pl.col("by") == pl.col("team")) == pl.col("own_goal")
    conceded = (
        data.appearances.with_row_index("line")
        .join(goals, on="match_id")
        .filter(against & WHILE_ON_THE_PITCH)
    )
    return pl.Series(
        np.bincount(conceded["line"].to_numpy(), minlength=data.appearances.height), dtype=pl.Float32
    )
