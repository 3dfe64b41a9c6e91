"""What prices say about a league. They say nothing about one player: see `Strengths.own_price_effect`."""

from statistics import NormalDist

import numpy as np
import polars as pl
from polars import col

from scoutline.models.ability.constants import Constants
from scoutline.models.ability.qualities import EDITION, REGULAR_SHARE

_FEWEST_PRICES = 40
_LEAST_PRICED_SHARE = 0.4
# Leagues of one strength differ this much in price, because some are rich and some sell.
_MARKET_ERROR = 0.3
# Where prices are missing, it is mostly the lesser players who lack one.
_SELECTION = 0.4
AGES = (17, 38)


def priced_scores(values: pl.Series, ages: pl.Series, constants: Constants) -> pl.Series:
    """The score that goes with each price at that age."""
    usual = np.polyval(constants.price_by_age, ages.clip(*AGES).fill_null(26).to_numpy())
    return values.replace(0, None).log() - pl.Series(usual)


def league_prices(spells: pl.DataFrame, constants: Constants) -> tuple[pl.DataFrame, pl.DataFrame]:
    """
    From spells with `value` and the `age` at that price: each league's `score`, `error` and `prices`, in its
    best-priced season; and each player's `pull` on that score.
    """
    regulars = spells.filter(col("share") >= REGULAR_SHARE, col("competition") != "").unique(
        ["player_id", *EDITION], keep="first", maintain_order=True
    )
    regulars = regulars.with_columns(priced=priced_scores(regulars["value"], regulars["age"], constants))
    editions = regulars.group_by(EDITION, maintain_order=True).agg(
        col("time").first(),
        mean=col("priced").mean(),
        prices=col("priced").count(),
        covered=col("priced").is_not_null().mean(),
    )
    best = (
        editions.filter(col("prices") >= _FEWEST_PRICES, col("covered") >= _LEAST_PRICED_SHARE)
        .sort((col("covered") * 5).round(), "time", "competition")
        .unique("competition", keep="last", maintain_order=True)
    )
    lift = pl.Series([_mean_of_the_top(share) for share in best["covered"]], dtype=pl.Float64)
    leagues = best.select(
        "competition",
        "prices",
        score=col("mean") - _SELECTION * lift,
        error=((_MARKET_ERROR + 0.5 * (1 - col("covered"))) ** 2 + 1 / col("prices")).sqrt(),
    )
    counted = regulars.drop_nulls("priced").join(best, on=EDITION, maintain_order="left")
    pull = (col("priced") - col("mean")) / (col("prices") - 1)
    return leagues, counted.select("player_id", "competition", pull=pull)


def _mean_of_the_top(share: float) -> float:
    """Of a standard normal law."""
    return NormalDist().pdf(NormalDist().inv_cdf(share)) / share if share < 1 else 0.0
