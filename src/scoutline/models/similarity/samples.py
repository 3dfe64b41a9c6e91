"""What a similarity method is fitted on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.groups import wide_group_sums
from scoutline.domain.metrics import Catalogue
from scoutline.domain.seasons import season_order
from scoutline.models.similarity.features import STANDARD_MINUTES, Tallies, minutes_of
from scoutline.profiles.percentiles import regular_minutes_by_season

_LEAST_PAIRED_MINUTES = 450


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

    @cached_property
    def season_pairs(self) -> tuple[Array, Array, Array]:
        """The rows of each player's consecutive league seasons, and how far each pair can be trusted."""
        profiles = self.profiles
        order = {season: season_order(season) for season in profiles["season"].unique()}
        seasons = profiles.select(
            "player_id",
            "tournament",
            when=pl.col("season").replace_strict(order),
            minutes=minutes_of(profiles),
        )
        first, second = (
            seasons.with_row_index("row")
            .filter(~pl.col("tournament").fill_null(False), pl.col("minutes") >= _LEAST_PAIRED_MINUTES)
            .sort("player_id", "when")
            .select(
                "row",
                next=pl.when(pl.col("player_id") == pl.col("player_id").shift(-1)).then(
                    pl.col("row").shift(-1)
                ),
            )
            .drop_nulls()
            .cast(pl.Int64)
        )
        thinness = STANDARD_MINUTES / seasons["minutes"].to_numpy()
        return first.to_numpy(), second.to_numpy(), 1 / (1 + thinness[first] + thinness[second])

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
