"""Who played where and when. The events say so more reliably than the lineups files do."""

from typing import Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers.assembly import STINTS
from scoutline.readers.statsbomb.events import seconds_of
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
    """Gathers the teams and players of one match after another."""

    def __init__(self) -> None:
        self.sides: list[tuple[str, str, str]] = []
        self.names: dict[str, str] = {}
        self._stints: list[dict[str, Any]] = []

    def add(self, match_id: str, events: list[Event], label: str) -> None:
        stints: dict[int, dict[str, Any]] = {}

        def enter(player: Named, team: str, position: int, **times: int | str) -> None:
            self.names[f"statsbomb:{player.id}"] = player.name
            identity = {"match_id": match_id, "player_id": f"statsbomb:{player.id}", "team": team}
            stints.setdefault(player.id, {**identity, "position": _POSITIONS.get(position), **times})

        teams = []
        changes = [e for e in events if e.tactics or e.substitution or e.player_off]
        for event in sorted(changes, key=lambda e: (e.period, e.timestamp.zfill(12), e.index)):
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
                    on_second=event.timestamp,
                )
            gone = replacement or (event.player_off and event.player_off.permanent)
            if gone and event.player and event.player.id in stints:
                stints[event.player.id].update(off_period=event.period, off_second=event.timestamp)
        if len(teams) != 2 or teams[0] == teams[1]:
            raise InputError(f"{label}: a match needs a Starting XI event for each of two teams.")

        self.sides.append((match_id, teams[0], teams[1]))
        self._stints += stints.values()

    def stints(self, raw: pl.DataFrame) -> pl.DataFrame:
        """Formations shift, so a man's position is the one in which he did most of the `raw` events."""
        times = ["on_second", "off_second"]
        stints = pl.DataFrame(self._stints, {**STINTS, **dict.fromkeys(times, pl.String)})
        played = (
            raw.select("match_id", "player", "position")
            .filter(pl.col("position").is_in(list(_POSITIONS)))
            .group_by("match_id", "player", "position", maintain_order=True)
            .len()
            .sort("len", descending=True, maintain_order=True)
            .unique(["match_id", "player"], keep="first")
            .select(
                "match_id",
                pl.col("position").replace_strict(_POSITIONS, return_dtype=pl.String),
                player_id="statsbomb:" + pl.col("player").cast(pl.String),
            )
        )
        stints = stints.with_columns(seconds_of(stints[name]).alias(name) for name in times)
        return stints.update(played, on=["match_id", "player_id"])
