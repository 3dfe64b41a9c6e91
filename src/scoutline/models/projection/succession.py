"""
How much a club would want a successor.

The weights are those under which clubs' real choices were most likely: see `scripts/fit_successions.py`.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.positions import PEER_GROUP
from scoutline.models.projection.seasons import Moves, Seasons

# In points of similarity, for one unit of each.
WEIGHTS = {"weaker": -10.0, "years_over": -3.2, "reach": 10.0}
SUCCESSOR_MINUTES, KNOWN_MINUTES = 1500, 900
_PRIME_ENDS = 28


def terms(seasons: Seasons, moves: Moves, outgoing: float, reach: Array) -> Array:
    """A column for each of `WEIGHTS`."""
    return np.column_stack(
        [
            np.nan_to_num(moves.club_score - seasons["next_score"][moves.rows], nan=3).clip(0),
            (seasons["age"][moves.rows] - _PRIME_ENDS).clip(0),
            np.log(reach.clip(1e-3)),
        ]
    )


def real_successions(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """
    Each outfield regular who left his club between two seasons' profiles, as `player_id`, with the
    `signings`:
    the newcomers who became regulars there in his position, and had played in it elsewhere.
    """
    job = col("position").replace_strict(PEER_GROUP, default=None).alias("job")
    before, after = (
        season.filter(col("position") != "GK").select(
            "player_id", "club_id", "team", "teams", "minutes", "position", job
        )
        for season in (before, after)
    )
    still_there = after.select("player_id", team="teams").explode("team", empty_as_null=True)
    left = before.filter(col("minutes") >= SUCCESSOR_MINUTES, col("teams").list.len() == 1).join(
        still_there, on=["player_id", "team"], how="anti"
    )
    known = before.filter(col("minutes") >= KNOWN_MINUTES).select("player_id", "job", had="teams")
    came = (
        after.filter(col("minutes") >= SUCCESSOR_MINUTES)
        .join(known, on=["player_id", "job"])
        .filter(~col("had").list.contains(col("team")))
        .group_by("club_id", "position")
        .agg(signings=col("player_id").sort())
    )
    return left.join(came, on=["club_id", "position"]).select("player_id", "signings").sort("player_id")
