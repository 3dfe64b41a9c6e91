"""Whether a club can get a player, as a condition of a search."""

import numpy as np
import polars as pl

from scoutline.data.deals import reach_of
from scoutline.data.players import Players
from scoutline.data.projection import Destination
from scoutline.scouting.conditions import Condition
from scoutline.scouting.filters import Filters


def reach_of_each(players: Players, place: Destination, filters: Filters) -> pl.DataFrame:
    """For every profile, as he is now. A user who says where to look does not mind how far away it is."""
    anywhere = bool(filters.competition or filters.country or filters.club)
    return reach_of(players.data, place, anywhere)[players.basis(np.arange(players.data.profiles.height))]


def within_reach(option: str, reach: pl.DataFrame) -> Condition:
    return Condition(option, "within reach", pl.lit(reach["within_reach"]), "", reach["obstacle"])
