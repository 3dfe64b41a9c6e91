"""What a similarity method is fitted on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.groups import wide_group_sums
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
        habits = wide_group_sums(owners, self.lines["habits"].to_numpy(), len(totals), rows)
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
