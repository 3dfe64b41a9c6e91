"""Who played where and when. The events say so more reliably than the lineups files do."""

from collections import Counter
from typing import Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers.assembly import STINTS
from scoutline.readers.statsbomb.shapes import Event, Named

_STARTING_XI = 35
_POSITIONS = {
    number: position
    for position, numbers in {
        "GK": [1],
        "RB": [2, 7],
        "CB": [3, 4, 5],
        "LB": [6, 8],
        "DM": [9, 10, 11],
        "RW": [12, 17],
        "CM": [13, 14, 15],
        "LW": [16, 21],
        "AM": [18, 19, 20, 25],
        "ST": [22, 23, 24],
    }.items()
    for number in numbers
}


class Squads:
    """Gathers the teams, players and period lengths of one match after another."""

    def __init__(self) -> None:
        self.sides: list[tuple[str, str, str]] = []
        self.names: dict[str, str] = {}
        self._stints: list[dict[str, Any]] = []
        self._period_ends: list[tuple[str, int, float]] = []

    def add(self, match_id: str, events: list[Event], label: str) -> None:
        stints: dict[int, dict[str, Any]] = {}

        def enter(player: Named, team: str, position: int, **times: float) -> None:
            self.names[f"statsbomb:{player.id}"] = player.name
            identity = {"match_id": match_id, "player_id": f"statsbomb:{player.id}", "team": team}
            stints.setdefault(player.id, {**identity, "position": _POSITIONS.get(position), **times})

        teams = []
        for event in [e for e in events if e.tactics or e.substitution or e.player_off]:
            if event.tactics and event.type.id == _STARTING_XI:
                teams.append(event.team.name)
                for slot in event.tactics.lineup:
                    enter(slot.player, event.team.name, slot.position.id)
            replacement = event.substitution.replacement if event.substitution else None
            if replacement:
                enter(
                    replacement,
                    event.team.name,
                    event.position.id,
                    on_period=event.period,
                    on_second=event.second,
                )
            gone = replacement or (event.player_off and event.player_off.permanent)
            if gone and event.player and event.player.id in stints:
                stints[event.player.id].update(off_period=event.period, off_second=event.second)
        if len(teams) != 2 or teams[0] == teams[1]:
            raise InputError(f"{label}: a match needs a Starting XI event for each of two teams.")

        # Formations shift, so a man's position is the one in which he did most.
        played = Counter([(event.player.id, event.position.id) for event in events if event.player])
        for (player, position), _ in reversed(played.most_common()):
            if player in stints and position in _POSITIONS:
                stints[player]["position"] = _POSITIONS[position]

        self.sides.append((match_id, teams[0], teams[1]))
        self._stints += stints.values()
        last_seconds = {event.period: event.second for event in events}
        self._period_ends += [(match_id, period, second) for period, second in last_seconds.items()]

    def stints(self) -> pl.DataFrame:
        return pl.DataFrame(self._stints, STINTS)

    def period_ends(self) -> pl.DataFrame:
        columns = {"match_id": pl.String, "period": pl.Int8, "second": pl.Float64}
        return pl.DataFrame(self._period_ends, columns, orient="row")
