"""A dataset as every question sees it: its profiles, and who a name stands for."""

from functools import cached_property
from typing import Any

import polars as pl

from scoutline.data import derived, names, prices, profiles
from scoutline.data.stored import Stored
from scoutline.domain.errors import NotFoundError
from scoutline.domain.seasons import season_order
from scoutline.domain.text import listed


class View(Stored):
    @property
    def profiles(self) -> pl.DataFrame:
        """One row a player and season, with any linked prices. Metrics are totals."""
        return prices.priced_profiles(self)

    @property
    def full_profiles(self) -> pl.DataFrame:
        """The profiles with what models add: xG and level. The first use fits those models."""
        return profiles.full_profiles(self)

    @cached_property
    def positions(self) -> set[str]:
        return set(self.profiles["position"].drop_nulls().unique())

    @cached_property
    def names(self) -> names.NameIndex:
        return names.NameIndex(_people(self))

    def current_id(self, player_id: str) -> str:
        """An id that was merged into another still finds its player."""
        return self.aliases.get(player_id, player_id)

    def find(
        self, player: str, season: str | None = None, *, prefer: str | None = None, full: bool = False
    ) -> dict[str, Any]:
        """
        The profile of an id or a name in `season`. Without one: in `prefer` if he played it, else his latest
        season of 900 minutes, else his longest. `full` takes it from `full_profiles`.
        """
        self.require("players")
        season = self.season(season) if season else None
        person = self.names.one(self.current_id(player), self.imported_profiles, season or prefer)
        rows = _rows_by_season(self, person["player_id"])
        if season and season not in rows:
            played = listed(sorted(rows, key=season_order))
            raise NotFoundError(f"{person['player']} has no profile in {season}. He has {played}.")
        row = rows.get(season or prefer or "", rows[person["season"]])
        return (self.full_profiles if full else self.profiles).row(row, named=True)

    def row_of(self, profile: dict[str, Any]) -> int:
        """A profile's row, which is the same in every profile table of the view."""
        return _rows_by_season(self, profile["player_id"])[profile["season"]]


@derived.in_memory(reads=())
def _rows_by_season(data: Stored, player_id: str) -> dict[str, int]:
    rows = (data.imported_profiles["player_id"] == player_id).arg_true()
    return dict(zip(data.imported_profiles["season"][rows], rows, strict=True))


@derived.frame(reads=[prices.PRICES])
def _people(data: Stored) -> pl.DataFrame:
    return names.people(prices.priced_profiles(data))
