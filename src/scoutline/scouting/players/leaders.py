"""Who leads in a metric."""

from typing import cast

import numpy as np
import polars as pl

from scoutline.domain.metrics import Metric

FEWEST_ATTEMPTS = 5
_LEADERS_ATTEMPTS = (10, 200)


def has_attempts(metric: Metric, least: float = FEWEST_ATTEMPTS) -> pl.Expr:
    """One goal from one shot is no conversion rate."""
    return pl.col(metric.denominator) >= least if metric.kind == "ratio" else pl.lit(True)


def enough_attempts(attempts: pl.Series) -> int:
    """What a ratio needs to lead a list: the median player's attempts, within limits."""
    return round(float(np.clip(cast(float, attempts.median() or 0), *_LEADERS_ATTEMPTS)))


def leaders(profiles: pl.DataFrame, metric: Metric, top: int) -> tuple[pl.DataFrame, int]:
    """The best, with their `figure`, and the attempts that a ratio needs."""
    least = enough_attempts(profiles[metric.denominator]) if metric.kind == "ratio" else 0
    rows = profiles.filter(has_attempts(metric, least)).with_columns(figure=metric.comparable())
    best = rows.drop_nulls("figure").sort("figure", "player_id", descending=[metric.better >= 0, False])
    return best.head(top), least
