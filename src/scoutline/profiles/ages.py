"""Age: whole years at the season's end."""

from collections.abc import Iterable

import polars as pl

from scoutline.domain.seasons import season_end


def age_at_season_end(seasons: Iterable[str]) -> pl.Expr:
    """From the `birth_date` and `season` columns. Null where either is unknown."""
    end = pl.col("season").replace_strict(
        {s: season_end(s) for s in seasons}, default=None, return_dtype=pl.Date
    )
    born = pl.col("birth_date")
    return end.dt.year() - born.dt.year() - (end.dt.strftime("%m%d") < born.dt.strftime("%m%d"))
