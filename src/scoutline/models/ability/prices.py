"""What prices say about a league and a club. A player's own price says nothing about him."""

from statistics import NormalDist

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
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
    From spells with `value` and `price_age`: each league's `score`, `error` and `prices`, in its
    best-priced season; and each player's `pull` on that score.
    """
    regulars = spells.filter(col("share") >= REGULAR_SHARE, col("competition") != "").unique(
        ["player_id", *EDITION], keep="first", maintain_order=True
    )
    regulars = regulars.with_columns(
        priced=priced_scores(regulars["value"], regulars["price_age"], constants)
    )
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


def team_mates_prices(spells: pl.DataFrame, constants: Constants) -> tuple[Array, Array]:
    """For each spell: how far his team-mates' prices are above the league's, as a sum, and its weight."""
    table = spells.select("club", "person", "minutes", "available", edition=pl.struct(EDITION).rank("dense"))
    table = table.with_columns(score=priced_scores(spells["value"], spells["price_age"], constants))
    # Eleven regulars weigh about 1.
    weight = pl.when(col("score").is_not_null()).then((col("minutes") / col("available")).clip(0, 0.6) / 8)
    table = table.with_columns(weight=weight.otherwise(0), total=(weight * col("score")).fill_null(0))

    def of_others(name: str, group: str) -> pl.Expr:
        return col(name).sum().over(group) - col(name).sum().over(group, "person")

    weights = of_others("weight", "club").clip(0) * spells["club_id"].is_not_null()
    usual = of_others("total", "edition") / of_others("weight", "edition").clip(1e-6)
    above = pl.when(weights > 1e-9).then(of_others("total", "club") - weights * usual).otherwise(0)
    sums, sizes = table.select(above=above, weights=weights).to_numpy().T
    return sums, sizes


def _mean_of_the_top(share: float) -> float:
    """Of a standard normal law."""
    return NormalDist().pdf(NormalDist().inv_cdf(share)) / share if share < 1 else 0.0
