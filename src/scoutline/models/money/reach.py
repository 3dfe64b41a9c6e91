"""
Whether a club can get a player.

Each obstacle makes a move rarer, by a weight that is fitted on real moves. His `reach` is the product: 1 with
nothing in the way, and 0.1 if such a move is a tenth as common. A move is a row as in `fees.py`, with his
`level_score` and `peak_score`, each side's `_score`, and how `unfamiliar` his country is to the buyer's
league.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.models.money.weights import Weights, in_order, table_of

HARD_TO_GET = 0.5  # Of reach.
FAR_MARKET = "he plays in a country that this league seldom buys from"
_ahead, _is_regular = (
    col("level_score") - col("to_score"),
    (col("minutes_share") / 0.6).clip(0, 1).fill_null(1),
)
_step_down = (col("from_score") - col("to_score")).clip(0)
# Each is 0 where it is no obstacle.
OBSTACLES = {
    "better": ("he is far better than the club's usual regular", _ahead.clip(0) ** 2),
    "promise": (
        "bigger clubs will want a player of his potential",
        (col("peak_score") - col("to_score")).clip(0) ** 2 - _ahead.clip(0) ** 2,
    ),
    "bigger_club": ("he plays regularly for a bigger club", _step_down * _is_regular),
    "price": (
        "he is worth far more than the club's own players",
        (col("estimated_value").log() - col("to_price")).clip(0) ** 2,
    ),
    "far_market": (FAR_MARKET, col("unfamiliar")),
}


def reach_inputs(moves: pl.DataFrame) -> pl.DataFrame:
    return table_of(moves, {name: term for name, (_, term) in OBSTACLES.items()})


def reach(moves: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """His `reach`, whether he is `within_reach`, and his greatest `obstacle` if he is hard to get."""
    inputs = reach_inputs(moves)
    costs = inputs.to_numpy() * in_order(weights["reach"], inputs)
    reasons = pl.Series([reason for reason, _ in OBSTACLES.values()], dtype=pl.Categorical)
    odds = np.exp(-costs.sum(axis=1))
    return pl.DataFrame(
        {
            "reach": odds,
            "within_reach": odds >= weights["reach_limit"]["least"],
            "obstacle": reasons.gather(costs.argmax(axis=1)).set(pl.Series(odds >= HARD_TO_GET), None),
        }
    )
