"""The countries in which a league buys."""

import numpy as np
import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.nations import nation_code
from scoutline.domain.series import each
from scoutline.models.ability.scale import to_score

FAR_MARKET = "in a country that this league seldom buys from"
_FEWEST_PLAYERS, _FEWEST_OF_A_NATION, _SHARE_OF_A_NATION = 150, 3, 0.005
_BIG_LEAGUE = 62.0  # Everyone watches these, though few Englishmen play abroad.


@derived.in_memory()
def far_from(data: View, competition: str | None) -> Array:
    """
    For each profile: whether he is a foreigner in a country that has few of its players in that league.
    Nations show this in a single season. Moves would show only the leagues of which the data has two.
    """
    origins = _origins(data)
    there = origins.filter(data.profiles["competition"].eq_missing(competition)).drop_nulls("nation")
    there = there.unique("person")
    if there.height < _FEWEST_PLAYERS or not (home := there["country"][0]):
        return np.zeros(origins.height, bool)
    least = max(_FEWEST_OF_A_NATION, _SHARE_OF_A_NATION * there.height)
    usual = there["nation"].value_counts().filter(col("count") >= least)["nation"]
    is_far = ~col("country").is_in([home, *usual]) & col("nation").ne_missing(home) & ~col("is_big")
    return np.asarray(origins.select(is_far.fill_null(False)).to_series().to_numpy())


@derived.frame()
def _origins(data: View) -> pl.DataFrame:
    """Each profile's nation, and his league's country."""
    countries = dict(data.competitions["competition", "country"].rows())
    return data.profiles.select(
        person=col("player_id").rank("dense"),
        nation=each(data.profiles["nation"], nation_code),
        country=each(data.profiles["competition"], countries.get),
        is_big=data.full_profiles["league_score"] >= to_score(_BIG_LEAGUE),
    )
