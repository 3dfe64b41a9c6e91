"""A player's seasons up to one of them, pooled, with the settings that they were played in."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.projection.measures import Measures
from scoutline.models.projection.seasons import Moves, Seasons
from scoutline.models.projection.settings import Setting, Settings

_IN_ANOTHER_POSITION = 0.6


@dataclass(frozen=True)
class Past:
    """
    What is known of some players before a move. Arrays have a row for each, and a column for each metric.
    """

    pooled: Array  # NaN where unknown.
    last: Array
    luck: Array  # The variance of chance in `pooled`, in the metric's spreads.
    setting: Setting  # Pooled in the same way.
    last_setting: Setting


def past_of(
    profiles: pl.DataFrame, moves: Moves, seasons: Seasons, settings: Settings, measures: Measures
) -> Past:
    rows = moves.rows
    owners, earlier, weights = seasons.careers(rows)
    weights *= np.where(seasons["job"][earlier] == moves.job[owners], 1, _IN_ANOTHER_POSITION)
    starts, latest = np.searchsorted(owners, np.arange(len(rows))), np.flatnonzero(earlier == rows[owners])
    theirs = profiles[earlier]
    rates = measures.rates(theirs)
    values = measures.modelled(rates)
    around = settings.around(seasons, earlier, values, measures)

    def total(of: Array) -> Array:
        return np.add.reduceat(of, starts)

    exposures = np.isfinite(rates) * measures.exposures(theirs) * weights[:, None].astype(np.float32)
    seen = total(exposures)
    pooled = np.where(seen > 0, total(exposures * np.nan_to_num(rates)) / seen.clip(1e-9), np.nan)
    minutes = (weights * seasons["minutes"][earlier].clip(1)).astype(np.float32)
    minutes /= total(minutes)[owners]
    return Past(
        measures.modelled(pooled),
        values[latest],
        settings.chance / seen.clip(1e-3),
        Setting(*(total(minutes[:, None] * part) for part in vars(around).values())),
        Setting(*(part[latest] for part in vars(around).values())),
    )
