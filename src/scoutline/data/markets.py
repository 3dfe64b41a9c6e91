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

_FEWEST_PLAYERS = 150
# A country is familiar to a league once it supplies this share of its players.
_FAMILIAR_SHARE, _LEAST_SHARE = 0.03, 0.001
# Everyone watches a league of the first level, though few Englishmen play abroad.
_WATCHED_LEAGUES = (64.0, 58.0)


@derived.in_memory()
def unfamiliarity(data: View, competition: str | None) -> Array:
    """
    For each profile: 0 at home, and more the fewer players that league has from the country he plays in.
    Nations show this in a single season. Moves would show only the leagues of which the data has two.
    """
    origins = _origins(data)
    there = origins.filter(data.profiles["competition"].eq_missing(competition)).drop_nulls("nation")
    there = there.unique("person")
    if there.height < _FEWEST_PLAYERS or not (home := there["country"][0]):
        return np.zeros(origins.height)
    shares = dict(there["nation"].value_counts(normalize=True).rows())
    share = col("country").replace_strict(shares, default=0.0, return_dtype=pl.Float64)
    is_foreign = (col("country") != home) & col("nation").ne_missing(home)
    rarity = (_FAMILIAR_SHARE / (share + _LEAST_SHARE)).log().clip(0) * col("unwatched") * is_foreign
    return np.asarray(origins.select(rarity.fill_null(0)).to_series().to_numpy())


@derived.frame()
def _origins(data: View) -> pl.DataFrame:
    """Each profile's nation, and his league's country."""
    watched, unwatched = map(to_score, _WATCHED_LEAGUES)
    countries = dict(data.competitions["competition", "country"].rows())
    return data.profiles.select(
        person=col("player_id").rank("dense"),
        nation=each(data.profiles["nation"], nation_code),
        country=each(data.profiles["competition"], countries.get),
        unwatched=((watched - data.full_profiles["league_score"]) / (watched - unwatched)).clip(0, 1),
    )
