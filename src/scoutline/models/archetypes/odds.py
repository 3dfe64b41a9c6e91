"""The match events whose odds are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from scoutline.domain.arrays import Array


@dataclass(frozen=True)
class Event:
    label: str
    key: str
    least: float
    most: float = inf

    def happened(self, keys: Sequence[str], matches: Array) -> Array:
        counts = matches[:, keys.index(self.key)]
        return (counts >= self.least) & (counts <= self.most)


_OUTFIELD = (
    Event("Scores, penalties aside", "non_penalty_goals", 1),
    Event("Assists", "assists", 1),
    Event("2 or more shots", "shots", 2),
    Event("4 or more shots", "shots", 4),
    Event("2 or more key passes", "key_passes", 2),
    Event("3 or more crosses", "crosses", 3),
    Event("2 or more successful take-ons", "take_ons_won", 2),
    Event("5 or more progressive passes", "progressive_passes", 5),
    Event("50 or more completed passes", "passes_completed", 50),
    Event("3 or more tackles", "tackles", 3),
    Event("3 or more aerial duels won", "aerials_won", 3),
    Event("Is booked", "yellow_cards", 1),
)
_KEEPERS = (
    Event("Concedes nothing", "goals_conceded", 0, 0),
    Event("Concedes 3 or more", "goals_conceded", 3),
    Event("4 or more saves", "saves", 4),
    Event("2 or more claims, punches and sweeps", "keeper_exits", 2),
    Event("10 or more launches", "launches", 10),
    Event("25 or more completed passes", "passes_completed", 25),
)


def events_in(keys: Sequence[str], keepers: bool) -> list[Event]:
    return [event for event in (_KEEPERS if keepers else _OUTFIELD) if event.key in keys]
