"""What usually becomes of a price in two years."""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array

RESALE_YEARS = 2
# Of the change in the log price. From Transfermarkt's valuations: see `scripts/fit_resale.py`.
WEIGHTS = {"one": -0.399, "age": -0.131, "keeper": 0.05, "under_fair": 0.415}
# Past the oldest, those who lose most retire and are no longer valued.
_AGES = (17, 31)


def terms(players: pl.DataFrame) -> Array:
    """A column for each of `WEIGHTS`, from `age`, `position`, `value` and `fair_value`."""
    age = col("age").fill_null(26).clip(*_AGES)
    return players.select(
        one=pl.repeat(1.0, pl.len()),
        age=age - 26,
        keeper=col("position").eq_missing("GK") * (age - 24).clip(0),
        under_fair=(col("fair_value") / col("value")).log().fill_null(0),
    ).to_numpy()


def resale_values(players: pl.DataFrame) -> pl.Series:
    return players["value"] * pl.Series(np.exp(terms(players) @ list(WEIGHTS.values()))).fill_nan(None)
