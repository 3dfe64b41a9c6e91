"""
The figures of players, by the keys of their columns. Every list, page and pack reads them here.

A row is a profile. It gives the season's minutes and metrics. The club, age, level and price are today's,
unless the user has asked for an earlier season.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.today import players_now, state
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.columns import COLUMNS, SEASON
from scoutline.models.ability.columns import COLUMNS as OF_LEVEL

PRICES = ("value", "estimated_value")


@dataclass(frozen=True)
class Players:
    data: View
    today: bool = True

    @classmethod
    def for_profile(cls, data: View, profile: dict[str, Any]) -> "Players":
        """A season before the one that he is shown in by default can only have been asked for."""
        return cls(data, not state(data)["is_past"][data.row_of(profile)])

    def basis(self, rows: Array) -> Array:
        """The profiles that models start from."""
        return np.asarray(_latest(self.data)[rows] if self.today else rows)

    def column(self, key: str, rows: Array | None = None) -> pl.Series:
        """A declared column or a metric, for some profiles or for all."""
        if rows is None:
            return _whole_column(self.data, key, self.today)
        if key == "played_for":
            then = self.data.profiles["team"][rows].alias(key)
            return then.set(then.eq_missing(self.column("team", rows)), None)
        if key not in COLUMNS:
            return self.data.full_profiles[rows].select(self.data.catalogue[key].comparable()).to_series()
        module, _, function = (source := COLUMNS[key].source).partition(".")
        table: pl.DataFrame = getattr(import_module(f"scoutline.data.{module}"), function)(self.data)
        return table[key][rows if source == SEASON else self.basis(rows)]

    def table(self, keys: Iterable[str], rows: Array) -> pl.DataFrame:
        """His value and his known price always come together."""
        paired = (name for key in keys for name in (PRICES if key in PRICES else [key]))
        return pl.DataFrame([self.column(key, rows) for key in dict.fromkeys(paired)])

    def people(self, rows: Array) -> list[dict[str, Any]]:
        """Whole profiles, with the state and level of their basis. `played_in` is the season's league."""
        full, basis = self.data.full_profiles, self.basis(rows)
        shown = self.table(["played_for", "estimated_value"], rows).drop("value")
        now = state(self.data).drop("latest", "is_past").hstack(full[list(OF_LEVEL)])[basis].hstack(shown)
        return [
            season | today | {"played_in": season["competition"], "is_today": self.today, "basis": row}
            for season, today, row in zip(full[rows].to_dicts(), now.to_dicts(), basis.tolist(), strict=True)
        ]


def find_player(data: View, name: str, season: str | None = None) -> dict[str, Any]:
    """As `data.find`, with the figures that every list shows of him."""
    profile = data.find(name, season)
    return Players.for_profile(data, profile).people(np.array([data.row_of(profile)]))[0]


def latest_row(data: View, name: str) -> int:
    """The profile that advice about his future starts from: his latest with a club."""
    return int(players_now(data).filter(player_id=data.find(name)["player_id"])["row"][0])


@derived.in_memory()
def _latest(data: View) -> Array:
    return state(data)["latest"].cast(pl.Int64).to_numpy()


@derived.in_memory()
def _whole_column(data: View, key: str, today: bool) -> pl.Series:
    if key not in COLUMNS:
        return data.full_profiles.select(data.catalogue[key].comparable()).to_series()
    if COLUMNS[key].source == SEASON:
        return data.profiles[key]
    return Players(data, today).column(key, np.arange(data.profiles.height))
