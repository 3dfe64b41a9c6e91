"""
How much a club would want a successor.

The weights are those under which clubs' real choices were most likely: see `scripts/fit_successions.py`.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.positions import PEER_GROUP
from scoutline.models.ability.potential import Outlook

# In points of similarity, for one unit of each.
WEIGHTS = {"level": 69.9, "reach": 120.7}

SUCCESSOR_MINUTES, KNOWN_MINUTES = 1500, 900
# The middle of a usual contract. By then the young have grown and the old have declined.
_YEARS_AHEAD = 2


def terms(outlook: Outlook, club_score: Array, reach: Array) -> Array:
    """A column for each of `WEIGHTS`."""
    above_club = np.nan_to_num(outlook.after(_YEARS_AHEAD) - club_score, nan=-3)
    return np.column_stack([above_club, np.log(reach.clip(1e-3))])


def real_successions(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """
    Each outfield regular who left his club between two seasons' profiles, as `player_id`, with the
    `signings`: the newcomers who became regulars there in his position, and had played in it elsewhere.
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
