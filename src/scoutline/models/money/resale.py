"""What usually becomes of a value in two years."""

import polars as pl
from polars import col

from scoutline.models.money.weights import table_of

RESALE_YEARS = 2
# Past the oldest, those who lose most retire and are no longer valued.
_AGES = (17, 33)


def resale_inputs(players: pl.DataFrame) -> pl.DataFrame:
    """What the change in the log value rests on."""
    age, value = col("age").fill_null(26).clip(*_AGES), col("estimated_value").log()
    young, under_fair = (24 - age).clip(0) / 4, (col("fair_value").log() - value).clip(-2, 2)
    terms = {
        "one": pl.lit(1),
        "age": (age - 26) / 4,
        "young": young,
        "old": (age - 29).clip(0) / 4,
        "keeper": col("position").eq_missing("GK") * (age - 24).clip(0) / 4,
        "under_fair": under_fair,
        "young_under_fair": young * under_fair,
        "value": (value.clip(12, 19) - 15) / 2,
        "to_grow": col("peak_score") - col("level_score"),
        "share": col("minutes_share") - 0.5,
    }
    return table_of(players, terms)
