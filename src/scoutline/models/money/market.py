"""
Fair values: a regression of today's log price, with an effect for each league, club and nation.

Players are dealt into folds, and each fold is valued by a model of the others. So no price of a man's own,
from any season, enters his fair value. The weights start from shipped ones, which serve where prices are few.
An old price is brought up to date before it teaches anything.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.models.money.inputs import GROUPS, inputs, with_bands
from scoutline.models.money.old_prices import OldPrices
from scoutline.models.money.weights import Weights, in_order

FOLDS = 5
# A shipped weight counts for as much as this many prices. The price level itself gives way sooner.
_STRENGTH, _STRENGTH_OF_THE_LEVEL = 20.0, 1.0
# An old price shows what leagues and clubs cost, but says little of how today's prices follow age and form.
_WEIGHT_WHEN_OLD = 0.002
# Few clubs can pay more than this, so above it prices rise by only a share of the regression's sum.
DEAR = np.log(30e6)


@dataclass(frozen=True)
class Valued:
    """For each row. The last two are NaN where he has no price."""

    fair: Array  # In logs.
    updated: Array  # The log of his price, brought up to date.
    years: Array  # How old that price probably is.


class Market:
    """The rows of one market, and those of them whose prices teach it."""

    def __init__(self, rows: pl.DataFrame, prior: Weights) -> None:
        self.rows = rows = with_bands(rows)
        self.inputs = inputs(rows)
        self._terms = self.inputs.to_numpy()
        self._top = prior["top"]["slope"]
        self._start = in_order(prior["price"], self.inputs)
        self._at_start = self._terms @ self._start.astype(np.float32)
        self.prices = OldPrices(rows, self.inputs, prior)
        self._groups = [group_numbers(rows, *columns) for columns in GROUPS]
        # One price may stand on several of a man's seasons. It counts once, for the first.
        day = pl.coalesce(col("value_date").cast(pl.Int32), "time")
        prices = rows.select("player_id", "time", "value", day=day).with_row_index("row").sort("time")
        prices = prices.filter(col("value") > 0).unique(["player_id", "value", "day"], keep="first")
        self.priced = prices["row"].sort().cast(pl.Int64).to_numpy()

    def valued(self) -> Valued:
        folds = np.array([zlib.crc32(player_id.encode()) % FOLDS for player_id in self.rows["player_id"]])
        fair, years = np.empty(len(folds)), np.empty(len(folds))
        for fold in range(FOLDS):
            own, others = np.flatnonzero(folds == fold), self.priced[folds[self.priced] != fold]
            ages = self.prices.probable_ages(others, _bent(self._at_start, self._top))
            weights, effects = self.fitted(others, ages)
            of_groups = sum(effect[group[own]] for effect, group in zip(effects, self._groups, strict=True))
            fair[own], years[own] = self._terms[own] @ weights.astype(np.float32) + of_groups, ages[own]
        return Valued(_bent(fair, self._top), self.prices.updated(years), years)

    def fitted(self, taught_by: Array, ages: Array, sweeps: int = 4) -> tuple[Array, list[Array]]:
        """The inputs' weights and the groups' effects, each fitted in turn to what the others leave."""
        terms, groups = self._terms[taught_by], [numbers[taught_by] for numbers in self._groups]
        sizes = [
            np.bincount(group, minlength=numbers.max() + 1) + strength
            for group, numbers, strength in zip(groups, self._groups, GROUPS.values(), strict=True)
        ]
        effects = [np.zeros(len(size)) for size in sizes]
        weighted = terms * np.where(self.prices.is_fresh[taught_by], 1, _WEIGHT_WHEN_OLD).astype("f")[:, None]
        strengths = np.diag([_STRENGTH_OF_THE_LEVEL] + [_STRENGTH] * (terms.shape[1] - 1))
        inverse = np.linalg.inv((weighted.T @ terms).astype(float) + strengths)
        prices = self.prices.updated(np.where(self.prices.is_fresh, 0, ages))
        left = (_bent(prices, 1 / self._top) - self._at_start)[taught_by]
        moved = np.zeros(terms.shape[1], "f")
        for _ in range(sweeps):
            for group, size, effect in zip(groups, sizes, effects, strict=True):
                step = np.bincount(group, left + effect[group], len(size)) / size - effect
                effect += step
                left -= step[group]
            left += terms @ moved
            moved = (inverse @ (left.astype("f") @ weighted)).astype("f")
            left -= terms @ moved
        return self._start + moved, effects


def _bent(logs: Array, slope: float) -> Array:
    return np.asarray(logs + (slope - 1) * (logs - DEAR).clip(0))
