"""What a similarity method is fitted on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import Catalogue
from scoutline.profiles.percentiles import regular_minutes_by_season
from scoutline.similarity.features import Tallies, minutes_of


@dataclass(frozen=True)
class Samples:
    profiles: pl.DataFrame
    metrics: Catalogue
    # From events: one row a player and match, with `player_id`, `season`, `minutes`, the counts and `habits`.
    lines: pl.DataFrame | None = None

    def subset(self, rows: Array) -> "Samples":
        return Samples(self.profiles[rows], self.metrics, self.lines)

    def codes(self, *columns: str) -> Array:
        """A number from 0 for each combination of these columns' values."""
        return (
            self.profiles.select(pl.struct(columns).rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()
        )

    @cached_property
    def regular(self) -> Array:
        """Those with enough minutes to learn from. Everyone, if hardly anyone has."""
        least = regular_minutes_by_season(self.profiles)
        enough: Array = minutes_of(self.profiles) >= self.profiles["season"].replace_strict(least).to_numpy()
        return enough if enough.sum() >= 5 else np.ones(len(enough), bool)

    def tallies(self, keys: list[str]) -> Tallies:
        totals = self.profiles.select(keys).cast(pl.Float64).to_numpy()
        if self.lines is None:
            return Tallies(totals, minutes_of(self.profiles))
        rows, owners = self.line_owners
        habits = summed(self.lines["habits"].to_numpy(), rows, owners, len(totals))
        return Tallies(totals, minutes_of(self.profiles), habits)

    @cached_property
    def line_owners(self) -> tuple[Array, Array]:
        """The lines that belong to these profiles and the profile of each, profile by profile."""
        assert self.lines is not None
        key = ["player_id", "season"]
        owned = (
            self.lines.select(key)
            .with_row_index("row")
            .join(self.profiles.select(key).with_row_index("owner"), on=key)
        )
        rows, owners = owned.sort("owner", "row").select("row", "owner").cast(pl.Int64).to_numpy().T
        return rows, owners


def summed(values: Array, rows: Array, groups: Array, size: int, weights: Array | None = None) -> Array:
    """For each of `size` groups, the sum of its `rows` of `values`."""
    from scipy.sparse import csr_array

    total = np.zeros((size, values.shape[1]), np.float32)
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    # In slices, because the product copies small integers into floats.
    for start in range(0, len(rows), 20_000):
        part = slice(start, start + 20_000)
        first, last = groups[part].min(), groups[part].max() + 1
        members = csr_array((weights[part], (groups[part] - first, np.arange(len(rows[part])))))
        total[first:last] += members @ values[rows[part]].astype(np.float32)
    return total
