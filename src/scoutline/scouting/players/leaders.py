"""Who leads in a metric."""

import polars as pl

from scoutline.domain.metrics import Metric

FEWEST_ATTEMPTS = 5
_LEADERS_ATTEMPTS = (10, 200)


def has_attempts(metric: Metric, least: float = FEWEST_ATTEMPTS) -> pl.Expr:
    """One goal from one shot is no conversion rate."""
    return pl.col(metric.denominator) >= least if metric.kind == "ratio" else pl.lit(True)


def leaders(profiles: pl.DataFrame, metric: Metric, top: int) -> tuple[pl.DataFrame, int]:
    """The best, with their `figure`, and the attempts that a ratio needs: the median, within limits."""
    least = 0
    if metric.kind == "ratio":
        usual = pl.col(metric.denominator).median().fill_null(0).clip(*_LEADERS_ATTEMPTS)
        least = round(profiles.select(usual).item())
    rows = profiles.filter(has_attempts(metric, least)).with_columns(figure=metric.comparable())
    best = rows.drop_nulls("figure").sort("figure", "player_id", descending=[metric.better >= 0, False])
    return best.head(top), least
