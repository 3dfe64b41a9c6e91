"""
How old each known price is, and what it has probably become since.

An export does not say when its prices were set, but they show it. Prices fall with age, so in an old list
the older players of a club look dear, and the younger ones cheap.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.domain.prices import EXPORT, FRESH_YEARS, OWN
from scoutline.models.money.weights import Weights, weighed

SPANS = ("change_in_the_last_year", "change_in_earlier_years")
_DELAYS = np.arange(0.25, 4.01, 0.25)
# Before its prices are seen, an export is taken to be a year behind, give or take this much in logs.
_SPREAD_OF_DELAYS, _ERROR_OF_A_PRICE = 0.5, 0.6
# A younger man has an old price only if he was noticed early.
_TELLS_THE_AGE = 24
_DAYS_BETWEEN_EXPORTS = 180


def spans(years: Array) -> Array:
    """How much of so many years falls in each of SPANS."""
    return np.column_stack([years.clip(0, 1), (years - 1).clip(0, 3)])


class OldPrices:
    def __init__(self, rows: pl.DataFrame, inputs: pl.DataFrame, prior: Weights) -> None:
        self.yearly_changes = np.column_stack([weighed(inputs, prior[span]) for span in SPANS])
        self._logs = rows["value"].replace(0, None).log().to_numpy()
        is_exported = rows["value_source"].eq_missing(EXPORT)
        days = rows["value_date"].filter(is_exported).drop_nulls().unique().sort()
        new_exports = days.filter(days.diff().dt.total_days() > _DAYS_BETWEEN_EXPORTS)
        # Exports are numbered from 1, in the order in which they were saved.
        self._export = ((1 + new_exports.search_sorted(rows["value_date"], "right")) * is_exported).to_numpy()
        years = ((col("day") - col("value_date")).dt.total_days() / 365.25).clip(0).fill_null(0)
        self._dated = rows.select(years * (col("value_source") != OWN)).to_series().to_numpy()
        self.is_fresh = (self._export == 0) & (self._dated <= FRESH_YEARS) & np.isfinite(self._logs)
        self._tells = (rows["age"] >= _TELLS_THE_AGE).fill_null(False).to_numpy()
        self._squads = group_numbers(rows, "competition", "club_id", "season")

    def probable_ages(self, taught_by: Array, fair: Array) -> Array:
        """In years, for every row. `fair` need only be right within each squad."""
        delays = np.zeros(self._export.max() + 1)
        for export in range(1, len(delays)):
            rows = taught_by[(self._export[taught_by] == export) & self._tells[taught_by]]
            squads = self._squads[rows]
            sizes, misfits = np.bincount(squads).clip(1), []
            for delay in _DELAYS:
                left = self._logs[rows] - fair[rows] + self._change(self._dated[rows] + delay, rows)
                misfits.append(left @ left - np.sum(np.bincount(squads, left) ** 2 / sizes))
            doubts = np.array(misfits) / _ERROR_OF_A_PRICE**2 + (np.log(_DELAYS) / _SPREAD_OF_DELAYS) ** 2
            delays[export] = np.average(_DELAYS, weights=np.exp((doubts.min() - doubts) / 2))
        return np.where(np.isnan(self._logs), np.nan, self._dated + delays[self._export])

    def updated(self, years: Array) -> Array:
        """The log of each price, after the change that is usual for a player of his age and progress."""
        return np.asarray(self._logs + self._change(years, slice(None)))

    def _change(self, years: Array, rows: Array | slice) -> Array:
        return np.asarray((self.yearly_changes[rows] * spans(years)).sum(axis=1))
