"""The club that a successor would join: whom it can get, and what each would give it."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.players import Players
from scoutline.data.projection import Destination, all_moving_to, outlook_of, prospects_of, seasons_of
from scoutline.domain.arrays import Array
from scoutline.models.ability.scale import to_level
from scoutline.models.projection import succession
from scoutline.models.projection.seasons import Moves
from scoutline.scouting.conditions import Condition
from scoutline.scouting.filters import Filters
from scoutline.scouting.money.reach import reach_of_each, within_reach

OUTLOOK = ("projected_level", "projected_low", "projected_high", "projected_minutes_share", "chance")


class Buyer:
    """The outgoing player's club, or another. With no club at all, everyone is projected where he is."""

    def __init__(
        self,
        players: Players,
        outgoing: dict[str, Any],
        place: Destination | None,
        position: str | None,
        filters: Filters,
    ) -> None:
        self.position = position
        data, self._players, self.place = players.data, players, place
        self._data, self._seasons, row = data, seasons_of(data), np.array([data.row_of(outgoing)])
        self._prospects = prospects_of(data, bool(self._seasons["keeper"][row[0]]))
        self._filters = filters

    @cached_property
    def reach(self) -> pl.DataFrame | None:
        return reach_of_each(self._players, self.place, self._filters) if self.place else None

    def within_reach(self) -> list[Condition]:
        return [] if self.reach is None else [within_reach("beyond_reach", self.reach)]

    def obstacles(self, rows: Array) -> list[str | None]:
        """Why each would be hard to get, if he would."""
        return [None] * len(rows) if self.reach is None else self.reach["obstacle"][rows].to_list()

    def moves(self, rows: Array) -> Moves:
        rows = self._players.basis(rows)
        moves = all_moving_to(self._data, rows, self.place) if self.place else self._seasons.staying(rows)
        return moves.playing([self.position])

    def terms(self, rows: Array) -> Array:
        reach = np.ones(len(rows)) if self.reach is None else self.reach["reach"].to_numpy()[rows]
        moves = self.moves(rows)
        return succession.terms(outlook_of(self._data)[moves.rows], moves.club_score, reach)

    def outlook(self, rows: Array) -> pl.DataFrame:
        """Each one's next season there."""
        moves = self.moves(rows)
        forecast = self._prospects.forecast(moves)
        levels = {
            "projected_level": forecast.projected,
            "projected_low": forecast.low,
            "projected_high": forecast.high,
        }
        columns = {name: to_level(values[:, 0]) for name, values in levels.items()}
        columns["projected_minutes_share"] = forecast.projected[:, 1].round(2)
        columns["chance"] = self._prospects.chance(moves).round(3)
        return pl.DataFrame(columns, nan_to_null=True)
