"""
Fair values: a regression of the log price, with an effect for each league, club and nation.

Players are dealt into folds, and each fold is valued by a model of the others. So no price of a man's own,
from any season, enters his fair value. The weights start from shipped ones, which serve where prices are few.
"""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.models.money.inputs import GROUPS, inputs, with_bands
from scoutline.models.projection.regression import fit_interval, usual_error

FOLDS = 10
ESTIMATES = ("fair_value", "low", "high")
# A shipped weight counts for as much as this many prices. The price level itself gives way sooner.
_STRENGTH, _STRENGTH_OF_THE_LEVEL = 20.0, 1.0
# The shipped weights are of men's prices.
_FEWEST_WOMEN = 50
# The error of a whole league's prices, in logs, when none of them is known; and the prices that halve its
# square.
_UNPRICED_LEAGUE, _LEAGUE_PRICES = 0.35, 3
_STARS, _STRAIGHT = 0.01, 3.0  # Their share of the prices, and the weight of no bend at all.
_DOUBTS = (
    "one",
    "doubt",
    "minutes",
    "league",
    "years_since",
    "young_doubt",
    "old_doubt",
    "no_club",
    "is_new",
)


@dataclass(frozen=True)
class Weights:
    price: dict[str, float]  # By input.
    interval: list[float]


@cache
def shipped() -> Weights:
    return Weights(**json.loads((resources.files(__package__) / "shipped.json").read_text("utf-8")))


def fair_values(rows: pl.DataFrame, prior: Weights | None = None) -> pl.DataFrame:
    """`ESTIMATES` for each row. Rows are as in `inputs.py`, with `gender`, `value` and `value_date`."""
    estimates = np.full((rows.height, 3), np.nan)
    women = rows["gender"].eq_missing("women").to_numpy()
    rated = rows["level_score"].is_not_null().to_numpy()
    for theirs, fewest in ((rated & ~women, 0), (rated & women, _FEWEST_WOMEN)):
        if theirs.any() and rows["value"].filter(theirs).count() >= fewest:
            estimates[theirs] = Market(rows.filter(theirs), prior or shipped()).estimates()
    table = pl.DataFrame(np.exp(estimates), list(ESTIMATES), orient="row", nan_to_null=True)
    return table.select(pl.all().fill_nan(None).round_sig_figs(2).round())


def bent_at_the_top(fair: Array, fitted: Array, logs: Array) -> Array:
    """A star has every advantage at once, and the few clubs that can buy him do not pay for their sum."""
    if not len(fitted):
        return fair
    knot = np.quantile(fitted, 1 - _STARS)
    above = (fitted - knot).clip(0)
    return np.asarray(fair + (fair - knot).clip(0) * (above @ (logs - fitted)) / (above @ above + _STRAIGHT))


class Market:
    """The rows of one market, and those of them whose prices teach it."""

    def __init__(self, rows: pl.DataFrame, prior: Weights) -> None:
        self._rows, self._prior = with_bands(rows), prior
        self._inputs = inputs(self._rows)
        # One price may stand on several of a man's seasons. It counts once, for the first.
        prices = (
            rows.select(
                "player_id", "time", "value", day=pl.coalesce(col("value_date").cast(pl.Int32), "time")
            )
            .with_row_index("row")
            .filter(col("value") > 0)
            .sort("time")
            .unique(["player_id", "value", "day"], keep="first")
            .sort("row")
        )
        self._priced, self._logs = prices["row"].cast(pl.Int64).to_numpy(), prices["value"].log().to_numpy()
        numbers = [group_numbers(self._rows, *columns) for columns in GROUPS]
        sizes = [group.max() + 1 for group in numbers]
        self._groups = np.column_stack(numbers) + np.cumsum([0, *sizes[:-1]])
        self._shrinkage = np.repeat(list(GROUPS.values()), sizes).astype(float)
        self._start = np.array([prior.price.get(name, 0.0) for name in self._inputs.columns])
        self._known = self._inputs[self._priced].to_numpy().astype(float)

    def estimates(self) -> Array:
        """In logs."""
        fair = self._cross_fitted()
        interval = self._interval(fair)
        unseen = self._league_doubt()
        size = usual_error(self._doubts(), interval[:-2])
        low, high = (np.hypot(size * z, 1.28 * unseen) for z in interval[-2:])
        return np.column_stack([fair, fair - low, fair + high])

    def weights(self) -> Weights:
        """From all the prices, to be shipped."""
        weights, _ = self._fitted(np.ones(len(self._priced), bool))
        price = dict(zip(self._inputs.columns, weights.round(4).tolist(), strict=True))
        return Weights(price, self._interval(self._cross_fitted()).round(4).tolist())

    def _cross_fitted(self) -> Array:
        folds = np.array([zlib.crc32(his.encode()) % FOLDS for his in self._rows["player_id"]])
        fair = np.empty(len(folds))
        for fold in range(FOLDS):
            others, own = folds[self._priced] != fold, folds == fold
            weights, effects = self._fitted(others)
            fair[own] = self._inputs.filter(own).to_numpy() @ weights + effects[self._groups[own]].sum(axis=1)
            fitted = self._known @ weights + effects[self._groups[self._priced]].sum(axis=1)
            fair[own] = bent_at_the_top(fair[own], fitted[others], self._logs[others])
        return fair

    def _fitted(self, chosen: Array) -> tuple[Array, Array]:
        """
        The inputs' weights and the groups' effects. The few weights are eliminated, which leaves sparse
        equations.
        """
        if not chosen.any():
            return self._start, np.zeros(len(self._shrinkage))
        from scipy.sparse import csr_array, diags_array
        from scipy.sparse.linalg import LinearOperator, cg

        known, groups = self._known[chosen], self._groups[self._priced[chosen]]
        seen, places = np.unique(groups, return_inverse=True)
        members = csr_array(
            (np.ones(groups.size), (places.ravel(), np.repeat(np.arange(len(groups)), groups.shape[1])))
        )
        left = self._logs[chosen] - known @ self._start
        strengths = np.array([_STRENGTH_OF_THE_LEVEL] + [_STRENGTH] * (known.shape[1] - 1))
        inverse, sums = np.linalg.inv(known.T @ known + np.diag(strengths)), members @ known
        among_groups = members @ members.T + diags_array(self._shrinkage[seen])
        equations = LinearOperator(
            among_groups.shape, lambda x: among_groups @ x - sums @ (inverse @ (x @ sums))
        )
        right = members @ left - sums @ (inverse @ (left @ known))
        effects = np.zeros(len(self._shrinkage))
        effects[seen], _ = cg(equations, right, rtol=1e-3, M=diags_array(1 / among_groups.diagonal()))
        return self._start + inverse @ (left @ known - effects[seen] @ sums), effects

    def _interval(self, fair: Array) -> Array:
        errors = self._logs - fair[self._priced]
        return fit_interval(self._doubts()[self._priced], errors, np.array(self._prior.interval))

    def _doubts(self) -> Array:
        return self._inputs.select(_DOUBTS).to_numpy().astype(float)

    def _league_doubt(self) -> Array:
        leagues = group_numbers(self._rows, "competition")
        prices = np.bincount(leagues[self._priced], minlength=leagues.max() + 1)[leagues]
        unpriced = np.hypot(_UNPRICED_LEAGUE, self._rows["league_error"].fill_null(0).to_numpy())
        return np.asarray(unpriced * np.sqrt(_LEAGUE_PRICES / (_LEAGUE_PRICES + prices)))
