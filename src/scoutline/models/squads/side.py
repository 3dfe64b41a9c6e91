"""
The best side that a squad can field: a first choice and a cover for each of eleven places.

Its strength is the mean level of those 22, by the share of the minutes that each is expected to play.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.squads.formations import FORMATIONS, PLACES

_FIRST_CHOICE_SHARE, _KEEPER_SHARE = 0.8, 0.9
# A club can always find a stand-in this many points under its usual regular: a youth, or a free agent.
STAND_IN_BELOW = 10.0
# More than any players can add to a side.
FILLED = 20.0


@dataclass(frozen=True)
class Slots:
    """The eleven first choices, and then their covers."""

    formation: str
    stand_in: float

    @cached_property
    def positions(self) -> Array:
        return np.array([place.position for place in FORMATIONS[self.formation]] * 2)

    @cached_property
    def columns(self) -> list[int]:
        return [PLACES.index(position) for position in self.positions]

    @cached_property
    def shares(self) -> Array:
        first = np.where(self.positions[:11] == "GK", _KEEPER_SHARE, _FIRST_CHOICE_SHARE)
        return np.asarray(np.concatenate([first, 1 - first]) / 11)

    def worth(self, levels: Array, misfits: Array) -> Array:
        """What each player in each slot adds to the side's strength, over a stand-in."""
        above = np.nan_to_num(levels, nan=-np.inf)[:, None] - misfits[:, self.columns] - self.stand_in
        return np.asarray(above.clip(0) * self.shares)

    @cached_property
    def essential(self) -> Array:
        """The slots that must not be empty: the eleven, and a second keeper."""
        return np.asarray((np.arange(22) < 11) | (self.positions == "GK"))

    def filling(self, worth: Array) -> Array:
        """The worth to pick a side by, in which filling the essential slots comes before all else."""
        return np.asarray(worth + FILLED * (worth > 0) * self.essential)


def best_side(worth: Array) -> Array:
    """For each slot, the row of the player who fills it, or -1. The Hungarian method, with stand-ins."""
    players, slots = worth.shape
    costs = -np.hstack([worth.T, np.zeros((slots, slots))])
    slot_of = np.full(players + slots, -1)
    slot_prices, prices = np.zeros(slots), np.zeros(players + slots)
    for new in range(slots):
        nearest, before = np.full(len(prices), np.inf), np.full(len(prices), -1)
        reached, last, slot = np.zeros(len(prices), bool), -1, new
        while slot >= 0:
            distances = costs[slot] - slot_prices[slot] - prices
            nearer = ~reached & (distances < nearest)
            nearest[nearer], before[nearer] = distances[nearer], last
            last = int(np.where(reached, np.inf, nearest).argmin())
            step = nearest[last]
            slot_prices[[new, *slot_of[reached]]] += step
            prices[reached] -= step
            nearest[~reached] -= step
            reached[last], slot = True, slot_of[last]
        while last >= 0:
            slot_of[last], last = (slot_of[before[last]] if before[last] >= 0 else new), before[last]
    filled = np.full(slots, -1)
    for player, slot in enumerate(slot_of[:players]):
        if slot >= 0 and worth[player, slot] > 0:
            filled[slot] = player
    return filled


def total(worth: Array) -> float:
    """The best side's strength over one of stand-ins."""
    filled = best_side(worth)
    return float(worth[filled[filled >= 0], np.flatnonzero(filled >= 0)].sum())


def slot_prices(worth: Array) -> Array:
    """What the side loses when a slot is taken from it. A newcomer must be worth more there to improve it."""
    holders = np.vstack([worth, np.zeros(worth.shape[1])])[best_side(worth)]
    own = prices = holders.diagonal()
    # Its man may move to another slot, whose man may move in turn.
    for _ in own:
        prices = np.minimum(prices, own - (holders - prices).max(axis=1))
    return np.asarray(prices.clip(0))


def losses(worth: Array) -> Array:
    """What the side loses without each of its players."""
    filled = best_side(worth)
    holders = np.vstack([worth, np.zeros(worth.shape[1])])[filled]
    own, refills = holders.diagonal(), np.delete(worth, filled[filled >= 0], axis=0).max(axis=0, initial=0)
    # His slot may go to the man of another, which is refilled in turn.
    for _ in own:
        refills = np.maximum(refills, (holders + (refills - own)[:, None]).max(axis=0))
    return np.bincount(filled[filled >= 0], (own - refills)[filled >= 0].clip(0), len(worth))


def ousting(worth: Array, held: Array, newcomers: Array) -> Array:
    """Whether each of the newcomers, alone, would push one of the `held` players out of the eleven."""
    starts = held & np.isin(np.arange(len(worth)), best_side(worth)[:11])
    holding = worth + FILLED * (worth > 0) * np.outer(starts, np.arange(worth.shape[1]) < 11)
    return np.asarray(gains(worth, newcomers) > gains(holding, newcomers) + 1e-9)


def gains(worth: Array, newcomers: Array) -> Array:
    """What each of the newcomers, alone, would add to the side."""
    return np.asarray((newcomers - slot_prices(worth)).max(axis=1).clip(0))
