"""The metrics on the scale where they are modelled: the root of a rate, and anything else as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.models.similarity.features import KEEPER_GROUPS, size_of_one

_OFFSET = 0.05  # Under the root, which would otherwise magnify the difference between never and once.
_LEAST_KNOWN_SHARE = 0.2
_FULL_MATCH = 90


def projected_metrics(regulars: pl.DataFrame, catalogue: Catalogue, keepers: bool) -> list[Metric]:
    """Those that enough of these players have, and that differ among them."""
    usable = [
        m
        for m in catalogue.known_in(regulars.columns)
        if m.shown and (m.group in KEEPER_GROUPS if keepers else m.group != "goalkeeping")
    ]
    if not usable or regulars.is_empty():
        return []
    values = Measures(usable).rates(regulars)
    known = np.isfinite(values)
    varies = values.max(0, where=known, initial=-np.inf) > values.min(0, where=known, initial=np.inf)
    return [m for m, keep in zip(usable, varies & (known.mean(0) >= _LEAST_KNOWN_SHARE), strict=True) if keep]


@dataclass(frozen=True)
class Measures:
    metrics: Sequence[Metric]

    @cached_property
    def keys(self) -> list[str]:
        return [metric.key for metric in self.metrics]

    @cached_property
    def rooted(self) -> Array:
        """Counts that cannot be negative, which goals prevented can."""
        return np.array([m.kind == "count" and m.key != "goals_prevented" for m in self.metrics], bool)

    @cached_property
    def shares(self) -> Array:
        return np.array([metric.unit == "%" for metric in self.metrics], bool)

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        """A measure of the user's own may be anything."""
        is_signed = [m.key == "goals_prevented" or m.key not in METRICS for m in self.metrics]
        return np.where(is_signed & ~self.shares, -np.inf, 0), np.where(self.shares, 100, np.inf)

    def rates(self, profiles: pl.DataFrame) -> Array:
        """As a reader sees them, with NaN for unknown."""
        return self._table(profiles, [metric.comparable() for metric in self.metrics])

    def exposures(self, profiles: pl.DataFrame) -> Array:
        """What each figure rests on: attempts for a ratio, else whole matches."""
        matches = pl.col("minutes") / _FULL_MATCH
        each = [pl.col(m.denominator) if m.kind == "ratio" else matches for m in self.metrics]
        return np.asarray(np.nan_to_num(self._table(profiles, each)).clip(0))

    def modelled(self, rates: Array) -> Array:
        return np.where(self.rooted, np.sqrt(rates.clip(0) + _OFFSET), rates)

    def readable(self, values: Array, variance: Array | float = 0.0) -> Array:
        """The way back. With a `variance`, the mean of the rate and not its median."""
        rates = (values.clip(0) ** 2 + variance - _OFFSET).clip(0)
        return np.where(self.rooted, rates, values.clip(*self._bounds))

    def size(self, values: Array) -> Array:
        """How far a setting can move a figure: a count in proportion to itself, anything else evenly."""
        return np.where(self.rooted, (values - _OFFSET**0.5).clip(0), 1).astype(np.float32)

    def chance(self, typical: Array, spread: Array) -> Array:
        """The variance that chance gives to one unit of exposure, when the typical rate is as given."""
        one_event = [size_of_one(metric) for metric in self.metrics]
        of_a_count = one_event * typical.clip(0) / (4 * (typical.clip(0) + _OFFSET))
        of_a_ratio = np.where(self.shares, typical * (100 - typical), 0.4 * typical**2).clip(0)
        is_ratio = [metric.kind == "ratio" for metric in self.metrics]
        return np.asarray(np.where(self.rooted, of_a_count, np.where(is_ratio, of_a_ratio, 5 * spread**2)))

    def _table(self, profiles: pl.DataFrame, columns: list[pl.Expr]) -> Array:
        if not columns:
            return np.empty((profiles.height, 0), np.float32)
        named = (column.cast(pl.Float32).alias(str(number)) for number, column in enumerate(columns))
        return np.asarray(profiles.select(named).to_numpy(order="c"))
