"""
The fixed scale. A score of 0 is a typical regular of the five big leagues. One unit is about a standard
deviation among a league's regulars, and goes with a price 2.7 times as high at the same age.
"""

from typing import Any, TypeVar, cast

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array

Number = TypeVar("Number", float, Array, pl.Expr)

BIG_LEAGUE_REGULAR = 68.0
POINTS = 7.0  # Of level, for one unit of score.
INTERVAL_WIDTH = 1.2816  # Standard deviations on each side of an 80% interval.
MEANING = (
    f"Level: 0 to 100, the same in every league. A regular in the five big leagues is about "
    f"{BIG_LEAGUE_REGULAR:.0f}, and the world's best are near 90."
)
LANDMARKS = {
    90: "the best few players in the world",
    80: "a regular at a club that can win a big league",
    73: "a Premier League regular",
    68: "a regular in the five big leagues",
    58: "a regular in the Championship, Portugal or Belgium",
    50: "a regular in Sweden, Poland or England's third tier",
    42: "a regular in Finland, Ireland or a fourth tier",
    33: "a regular in a youth or semi-professional league",
}


def to_level(score: Number) -> Number:
    """Round it only where it is shown. Rounded twice, 79.46 is 79 on one page and 80 on another."""
    level = BIG_LEAGUE_REGULAR + POINTS * score
    clipped: Any = level.clip(0, 100) if isinstance(level, pl.Expr) else np.clip(level, 0, 100)
    return cast(Number, clipped)


def to_score(level: Number) -> Number:
    return (level - BIG_LEAGUE_REGULAR) / POINTS
