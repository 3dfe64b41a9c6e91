"""A tier that a name gives is checked against the league's prices and against where its players came from."""

import polars as pl

from scoutline.domain.seasons import season_order
from scoutline.domain.series import each

_FEWEST_PRICES, _FEWEST_PLAYERS = 20, 50
# Each tier costs two or three times as much as the next, so no league is this much cheaper than one below it.
_TIMES_CHEAPER = 4


def with_checked_tiers(competitions: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    """Where the data says that a `tier` is too high it becomes unknown, and `tier_doubt` says why."""
    ranked = competitions.drop_nulls(["country", "tier"]).select("competition", "country", "gender", "tier")
    doubts = pl.concat([_too_cheap(ranked, spells), _staffed_from_below(ranked, spells)])
    doubt = pl.col("competition").replace_strict(dict(doubts.reverse().rows()), default=None)
    checked = competitions.with_columns(tier_doubt=doubt.cast(pl.String))
    return checked.with_columns(tier=pl.when(pl.col("tier_doubt").is_null()).then("tier"))


def _too_cheap(ranked: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    value = pl.col("value") if "value" in spells.columns else pl.lit(None, pl.Float64)
    prices = (
        spells.select("competition", value=value)
        .drop_nulls()
        .group_by("competition")
        .agg(price=pl.when(pl.len() >= _FEWEST_PRICES).then(pl.col("value").median()))
        .join(ranked, on="competition")
    )
    return (
        prices.join(prices, on=["country", "gender"])
        .filter(
            pl.col("tier") <= pl.col("tier_right"), _TIMES_CHEAPER * pl.col("price") < pl.col("price_right")
        )
        .sort("price_right", "competition_right", descending=True)
        .select(
            "competition", tier_doubt=pl.format("its prices are far below those of {}", "competition_right")
        )
    )


def _staffed_from_below(ranked: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    """Promoted clubs bring some players from lower tiers, but never most of a league."""
    played = spells.select(
        "player_id", "competition", end=each(spells["season"], season_order, pl.Date)
    ).join(ranked, on="competition")
    best_before = (
        played.join(played, on=["player_id", "country"])
        .filter(pl.col("end_right") < pl.col("end"))
        .group_by("competition", "player_id", "end")
        .agg(from_below=pl.col("tier_right").min() > pl.col("tier").first())
        .group_by("competition")
        .agg(pl.col("from_below").sum())
    )
    return (
        best_before.join(played.group_by("competition").len(), on="competition")
        .filter(pl.col("len") >= _FEWEST_PLAYERS, pl.col("from_below") > pl.col("len") / 2)
        .select("competition", tier_doubt=pl.lit("most of its players came from lower tiers"))
    )
