"""A dataset's profiles with what prices and models add. A profile has the same row in all of them."""

import polars as pl

from scoutline.data import ability, derived, prices, xg
from scoutline.data.stored import Stored
from scoutline.models.ability.columns import KEY


@derived.in_memory()
def full_profiles(data: Stored) -> pl.DataFrame:
    return xg.with_xg(data, prices.priced_profiles(data)).with_columns(levels(data))


@derived.frame()
def levels(data: Stored) -> pl.DataFrame:
    return ability.with_level(data, data.imported_profiles.select(KEY)).drop(KEY)
