"""The club that a successor would join: whom it can get, and what each would give it."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.data.markets import FAR_MARKET, far_from
from scoutline.data.players import Players
from scoutline.data.projection import Destination, all_moving_to, moves_to, prospects_of, seasons_of
from scoutline.domain.arrays import Array
from scoutline.domain.text import format_money
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.ability.scale import to_level
from scoutline.models.projection import succession
from scoutline.models.projection.seasons import Moves
from scoutline.scouting.conditions import Condition

_AS_GOOD = 0.25  # In score.
_FEWEST_PRICES, _A_LITTLE_DEARER = 8, 1.05
OUTLOOK = ("projected_level", "projected_low", "projected_high", "projected_minutes_share", "chance")


class Buyer:
    """The outgoing player's club, or another. With no club at all, everyone is projected where he is."""

    def __init__(
        self, players: Players, outgoing: dict[str, Any], place: Destination | None, position: str | None
    ) -> None:
        self.position = position
        data, self._players, self.place = players.data, players, place
        self._data, self._seasons, row = data, seasons_of(data), np.array([data.row_of(outgoing)])
        self._prospects = prospects_of(data, bool(self._seasons["keeper"][row[0]]))
        self.reach, self.club_score = np.inf, np.inf
        if self.place:
            self.club_score = float(moves_to(data, row, [self.place]).club_score[0])
            self.reach = succession.reach_of(self.club_score)
            # A club that has had a man this good can have another, but need not hope for a stranger's level.
            if self.place.club_id == outgoing["club_id"]:
                self.reach = max(self.reach, outgoing["level_score"] + _AS_GOOD)

    def within_reach(self, *, anywhere: bool, has_budget: bool) -> list[Condition]:
        """Each leaves out few of the men whom clubs really sign."""
        if not self.place or self.reach == np.inf:
            return []
        basis = self._players.basis(np.arange(self._data.profiles.height))
        score, club, share = (self._seasons[name][basis] for name in ("score", "club_score", "share"))
        beyond = {
            (f"within reach (level up to {to_level(self.reach):.0f})", "level"): score > self.reach,
            ("no regular at a much bigger club", "team"): (club > self.club_score + succession.BIGGER_CLUB)
            & (share >= REGULAR_SHARE),
            (f"not {FAR_MARKET}", "competition"): far_from(self._data, self.place.competition)
            & (not anywhere),
        }
        if not has_budget and (most := self._most_to_pay()):
            is_dearer = (self._players.column("value") > most).fill_null(False).to_numpy()
            beyond[f"within reach (value up to {format_money(most)})", "value"] = is_dearer
        return [
            Condition("beyond_reach", wants, pl.lit(pl.Series(~out)), column)
            for (wants, column), out in beyond.items()
            if out.any()
        ]

    def _most_to_pay(self) -> float | None:
        """Clubs seldom sign a man who is dearer than the dearest that they have had."""
        profiles, club_id = self._data.profiles, self.place and self.place.club_id
        priced = profiles.select("club_id", "value").filter(pl.col("club_id").eq(club_id))
        if (priced := priced.drop_nulls("value")).height < _FEWEST_PRICES:
            return None
        return _A_LITTLE_DEARER * float(priced.select(pl.max("value")).item())

    def moves(self, rows: Array) -> Moves:
        rows = self._players.basis(rows)
        moves = all_moving_to(self._data, rows, self.place) if self.place else self._seasons.staying(rows)
        return moves.playing([self.position])

    def terms(self, rows: Array) -> Array:
        moves = self.moves(rows)
        return succession.terms(self._seasons, moves, self._prospects.chance(moves))

    def is_smaller(self, club_score: float | None) -> bool:
        """By enough to cost a candidate some places in the list."""
        return club_score is not None and club_score > self.club_score + _AS_GOOD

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
