"""Formations, and how well a player fits each place."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.positions import LINE, SIDELESS


class Place(NamedTuple):
    position: str
    across: float  # From 0 at the left touchline to 100.
    up: float  # From 0 at our goal to 100.


def _line(up: float, positions: str) -> list[Place]:
    names = positions.split()
    width = {1: 0, 2: 36, 3: 66, 4: 75}[len(names)]
    return [Place(name, 50 + width * (n / max(len(names) - 1, 1) - 0.5), up) for n, name in enumerate(names)]


_KEEPER = _line(8, "GK")
_BACK_FOUR, _BACK_THREE = _KEEPER + _line(26, "LB CB CB RB"), _KEEPER + _line(26, "CB CB CB")
FORMATIONS = {
    "4-3-3": [*_BACK_FOUR, *_line(45, "DM"), *_line(64, "CM CM"), *_line(86, "LW ST RW")],
    "4-2-3-1": [*_BACK_FOUR, *_line(47, "DM DM"), *_line(68, "LW AM RW"), *_line(89, "ST")],
    "4-4-2": [*_BACK_FOUR, *_line(56, "LW CM CM RW"), *_line(86, "ST ST")],
    "4-3-1-2": [*_BACK_FOUR, *_line(47, "CM DM CM"), *_line(68, "AM"), *_line(89, "ST ST")],
    "3-5-2": [*_BACK_THREE, *_line(47, "LB DM RB"), *_line(68, "CM CM"), *_line(89, "ST ST")],
    "3-4-3": [*_BACK_THREE, *_line(56, "LB CM CM RB"), *_line(86, "LW ST RW")],
    "3-4-2-1": [*_BACK_THREE, *_line(47, "LB CM CM RB"), *_line(68, "AM AM"), *_line(89, "ST")],
}
PLACES = ("GK", "CB", "LB", "RB", "DM", "CM", "AM", "LW", "RW", "ST")

# The points of level that a man loses away from his main position. They are a judgement.
_SECOND, _SECOND_IN_ANOTHER_LINE, _THIRD = 1.0, 2.0, 2.5
_NEXT_TO = {"DM CM": 1.0, "LW RW": 1.5, "CM AM": 2.5, "AM LW": 3.0, "AM RW": 3.0, "LB RB": 4.0, "AM ST": 4.0}
_NEXT_TO |= {"LW ST": 4.0, "RW ST": 4.0, "CB DM": 6.0, "CB LB": 6.0, "CB RB": 6.0, "LB LW": 6.0, "RB RW": 6.0}
# A man is signed only for a place that he fits this well.
AT_HOME = 1.5


def misfits(positions: Sequence[Sequence[str] | None]) -> Array:
    """A row for each player, whose main position comes first, and a column for each of `PLACES`."""
    return np.array([_misfit(tuple(held or ())) for held in positions]).reshape(-1, len(PLACES))


def usual_formation(positions: Sequence[str | None], minutes: Sequence[float]) -> str:
    """The one whose places are most like the team's minutes in each position."""
    played = np.zeros(len(PLACES))
    for position, time in zip(positions, minutes, strict=True):
        if places := _meant(position):
            played[[PLACES.index(place) for place in places]] += time / len(places)
    played *= 10 / max(played[1:].sum(), 1e-9)
    # Sources tell the three central roles apart badly, so their sum counts most.
    sums = np.array(
        [[place in group.split() for place in PLACES] for group in ("CB", "DM CM AM", "LW RW", "ST")]
    )

    def distance(name: str) -> float:
        gaps = played - [sum(place.position == p for place in FORMATIONS[name]) for p in PLACES]
        return float(2 * np.square(sums @ gaps).sum() + np.square(gaps[1:]).sum())

    return min(FORMATIONS, key=distance) if played.any() else next(iter(FORMATIONS))


def _meant(position: str | None) -> list[str]:
    return [place for place in PLACES if position and position in (place, SIDELESS.get(place), LINE[place])]


@cache
def _misfit(positions: tuple[str, ...]) -> tuple[float, ...]:
    lost = dict.fromkeys(PLACES, np.inf)
    for number, position in enumerate(positions):
        second = _SECOND if LINE[position] == LINE[positions[0]] else _SECOND_IN_ANOTHER_LINE
        own = (0.0, second, _THIRD)[min(number, 2)]
        for place in _meant(position):
            lost[place] = min(lost[place], own)
            # A striker who has been a number ten is no central midfielder for that.
            for pair, more in () if number else _NEXT_TO.items():
                for other in set(pair.split()) - {place} if place in pair.split() else ():
                    lost[other] = min(lost[other], more)
    return tuple(lost.values())
