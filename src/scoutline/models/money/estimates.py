"""
What each player is worth today: his fair value, moved toward his own price by as much as that deserves.

The estimate is the mean of what is likely, given all that a search can sort by. So those whom a search picks
for their low estimates are not dearer than they look.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.domain.prices import OWN
from scoutline.models.money.market import DEAR, Market
from scoutline.models.money.resale import resale_inputs
from scoutline.models.money.weights import Weights, in_euros, in_order, shipped, table_of, weighed
from scoutline.models.projection.regression import fit_interval, usual_error

ESTIMATES = pl.Schema(
    dict.fromkeys(
        [
            *("estimated_value", "estimated_low", "estimated_high", "fair_value", "low", "high"),
            *("price_age", "updated_price", "next_valuation", "resale_value"),
        ],
        pl.Float64(),
    )
)
# The shipped weights are of men's prices.
_FEWEST_WOMEN = 50
# The error of a whole league's prices, in logs, when none of them is known; and the prices that halve its
# square.
_UNPRICED_LEAGUE, _LEAGUE_PRICES = 0.3, 3
_MOST_LEAGUE_MOVE = 0.4  # No league moved further in the data that the weights were fitted on.
DOUBTS = ("one", "doubt", "minutes", "league", "years_since", "young", "old", "no_club", "is_new", "star")
_WHEN_MISSING = ("one", "league", "own", "minutes", "is_new", "young", "young_own", "young_league", "star")


def estimates(rows: pl.DataFrame, weights: Weights | None = None) -> pl.DataFrame:
    """`ESTIMATES` for each row. Rows are as in `inputs.py`. Without a market, his price stands as it is."""
    rows, weights = rows.with_row_index("row"), weights or shipped()
    parts = [rows.select("row", estimated_value="value", estimated_low="value", estimated_high="value")]
    is_woman = col("gender").eq_missing("women")
    for theirs, fewest in ((~is_woman, 0), (is_woman, _FEWEST_WOMEN)):
        some = rows.filter(theirs, col("level_score").is_not_null())
        if some.height and some["value"].count() >= fewest:
            parts.append(_of_one_market(evidence(Market(some, weights), weights), weights))
    table = pl.concat([ESTIMATES.to_frame(), *parts], how="diagonal")
    return table.unique("row", keep="last").sort("row").drop("row")


def evidence(market: Market, weights: Weights) -> pl.DataFrame:
    """The market's rows, with its findings in logs and the inputs that the later steps need."""
    valued, doubts = market.valued(), market.inputs.select(DOUBTS)
    errors = (valued.updated - valued.fair)[market.priced]
    start = np.append(in_order(weights["fair_error"], doubts), list(weights["fair_tails"].values()))
    interval = fit_interval(doubts[market.priced].to_numpy().astype(float), errors, start)
    size, unseen = usual_error(doubts.to_numpy(), interval[:-2]), 1.28 * _league_doubt(market)
    below, above = (np.hypot(size * tail, unseen) for tail in interval[-2:])
    found = {"fair": valued.fair, "updated": valued.updated, "years": valued.years, "below": below}
    found |= {"above": above, "change": market.prices.yearly_changes[:, 0]}
    return market.rows.with_columns(
        *market.inputs.select(col({*DOUBTS, *_WHEN_MISSING}).name.prefix("input_")),
        **{name: pl.Series(values).fill_nan(None) for name, values in found.items()},
        is_fresh=pl.Series(market.prices.is_fresh),
    )


def blend_inputs(evidence: pl.DataFrame) -> pl.DataFrame:
    """What moves the estimate off the fair value."""
    gap, priced = col("updated") - col("fair"), col("updated").is_not_null()
    years, young, old = col("years").clip(0.25).log(), col("input_young"), col("input_old")
    # Where his team-mates have prices, to have none says that he was unknown when they were set.
    missing = ~priced * priced.mean().over("club_id", "season")
    shapes = {"": pl.lit(1), "_years": years, "_young": young, "_old": old}
    terms = {f"gap{name}": gap * shape for name, shape in shapes.items()}
    terms |= {f"priced{name}": priced * shape for name, shape in shapes.items()}
    terms |= {f"missing_{name}": missing * col(f"input_{name}") for name in _WHEN_MISSING}
    terms |= {
        "gap_above": gap.clip(0),
        "gap_above_years": gap.clip(0) * years,
        "gap_far_below": (gap + 1).clip(None, 0),
        "gap_minutes": gap * col("input_minutes"),
        "gap_league": gap * col("input_league"),
        "priced_change": priced * col("change"),
        # Few clubs can pay for a star, so the dearest prices rise less.
        "dear": (pl.coalesce("updated", "fair") - DEAR).clip(0),
    }
    # Lists sort by the level that does read the prices of his league and his team-mates.
    # Prices move a league of unknown strength much further, but the fair value has learnt that already.
    moved = col("listed_league") - col("league_score")
    learnt = moved - (moved - moved.mean()).clip(-_MOST_LEAGUE_MOVE, _MOST_LEAGUE_MOVE)
    for name in ("level", "league"):
        listed = col(f"listed_{name}") - col(f"{name}_score") - learnt
        terms |= {f"listed_{name}": listed, f"unpriced_{name}": ~priced * listed}
    return table_of(evidence, terms)


def error_inputs(evidence: pl.DataFrame) -> pl.DataFrame:
    """What the log of the estimate's usual error rests on."""
    priced, years = col("updated").is_not_null(), col("years").clip(0.1).log()
    width = (col("below") + col("above")).log()
    terms = {name: col(f"input_{name}") for name in ("one", "young", "old", "star", "league")}
    terms |= {"priced": priced, "years": years, "young_years": years * col("input_young")}
    terms |= {"width": ~priced * width, "priced_width": priced * width, "fair": (col("fair") - 15) / 2}
    return table_of(evidence, terms | {"gap": (col("updated") - col("fair")).abs().clip(0, 3)})


def blended(evidence: pl.DataFrame, weights: Weights) -> Array:
    """The estimate in logs, were no price trusted as it stands."""
    return np.asarray(evidence["fair"].to_numpy() + weighed(blend_inputs(evidence), weights["blend"]))


def trusted(evidence: pl.DataFrame, blend: Array) -> Array:
    return np.where(evidence["is_fresh"], evidence["value"].log(), blend)


def _of_one_market(evidence: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    blend = blended(evidence, weights)
    logs, size = trusted(evidence, blend), np.exp(weighed(error_inputs(evidence), weights["error"]))
    fair, below, above = evidence.select("fair", "below", "above").to_numpy().T
    low, high = (in_euros(logs + tail * size) for tail in weights["tails"].values())
    is_own, estimate = col("value_source") == OWN, col("estimated_value")
    table = evidence.with_columns(
        estimated_value=pl.when("is_fresh").then("value").otherwise(in_euros(logs)), fair_value=in_euros(fair)
    )
    return table.select(
        *("row", estimate, "fair_value"),
        estimated_low=pl.when(is_own).then(estimate).otherwise(pl.min_horizontal(estimate, low)),
        estimated_high=pl.when(is_own).then(estimate).otherwise(pl.max_horizontal(estimate, high)),
        low=in_euros(fair - below),
        high=in_euros(fair + above),
        price_age=col("years").round(1),
        updated_price=col("updated").exp(),
        # What his play since a fresh valuation points to. A seller asks for that already.
        next_valuation=pl.when(~is_own, "is_fresh").then(pl.Series(np.exp(blend))),
        resale_value=in_euros(logs + weighed(resale_inputs(table), weights["resale"])),
    )


def _league_doubt(market: Market) -> Array:
    leagues = group_numbers(market.rows, "competition")
    prices = np.bincount(leagues[market.priced], minlength=leagues.max() + 1)[leagues]
    unpriced = np.hypot(_UNPRICED_LEAGUE, market.rows["league_error"].fill_null(0).to_numpy())
    return np.asarray(unpriced * np.sqrt(_LEAGUE_PRICES / (_LEAGUE_PRICES + prices)))
