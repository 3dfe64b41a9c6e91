"""The depth chart of a squad: who plays where, and at what level."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.positions import NAMES
from scoutline.models.squads.formations import FORMATIONS, misfits
from scoutline.models.squads.side import best_side
from scoutline.scouting.squads.roster import Roster


class Side:
    """The best one that some people make, with those levels. NaN stands for a man who is not there."""

    def __init__(self, roster: Roster, people: pl.DataFrame, levels: Array) -> None:
        self._slots, self._people = roster.slots, people
        self.worth = roster.worth(people, levels)
        self.filled = best_side(self._slots.filling(self.worth))
        taken = np.flatnonzero(self.filled >= 0)
        self.strength = self._slots.stand_in + float(self.worth[self.filled[taken], taken].sum())
        # Each man's part of the side's minutes.
        self.shares = np.bincount(self.filled[taken], self._slots.shares[taken], people.height)
        there = np.append(levels, np.nan)[self.filled]
        lost = np.vstack([misfits(people["positions"].to_list())[:, self._slots.columns], np.zeros(22)])
        self.misfit = lost[self.filled, np.arange(22)]
        self.levels = np.nan_to_num(there - self.misfit, nan=self._slots.stand_in)
        # Of two like places, the better man has the first, so that one year's chart lines up with the next.
        for position in set(self._slots.positions):
            for half in (slice(0, 11), slice(11, 22)):
                alike = half.start + np.flatnonzero(self._slots.positions[half] == position)
                order = alike[np.argsort(-self.levels[alike], kind="stable")]
                for values in (self.filled, self.misfit, self.levels):
                    values[alike] = values[order]

    def man(self, slot: int) -> dict[str, Any] | None:
        return None if self.filled[slot] < 0 else self._people.row(int(self.filled[slot]), named=True)

    def slot_of(self, number: int) -> int | None:
        return next(iter(np.flatnonzero(self.filled == number).tolist()), None)

    def place_of(self, number: int) -> str | None:
        slot = self.slot_of(number)
        return (
            None
            if slot is None
            else f"{self._slots.positions[slot]} {'cover' if slot >= 11 else 'first choice'}"
        )

    @property
    def empty(self) -> list[str]:
        """The essential places that nobody fills."""
        slots = np.flatnonzero(self._slots.essential & (self.filled < 0))
        return ["second keeper" if slot >= 11 else NAMES[self._slots.positions[slot]] for slot in slots]

    def chart(self) -> list[dict[str, Any]]:
        """For each place, where it is drawn and its two men."""
        return [
            place._asdict()
            | {
                "men": [
                    (self.man(slot) or {"player": None}) | {"shown": self.levels[slot]}
                    for slot in (n, n + 11)
                ]
            }
            for n, place in enumerate(FORMATIONS[self._slots.formation])
        ]
