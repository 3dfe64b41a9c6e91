"""The signings and sales that raise a side most within some limits, found exactly by SciPy's MILP solver."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.squads.side import slot_prices

_CHUNK = 256
# Of two plans that are as good, the cheaper one. In strength, for the whole budget.
_THRIFT = 1e-5


@dataclass(frozen=True)
class Window:
    """
    A row for each player whom the club has or could have. `uses` has a column for each limit, such as fees,
    wages and foreigners: what it takes of that limit to have him. The first is money, and the last counts
    signings.
    """

    worth: Array  # By slot.
    uses: Array
    certain: Array  # Those who are in the squad whatever is chosen.
    sellers: Array  # A number for his club, of which only one man is chosen; or -1.

    def best(self, limits: Array) -> Array | None:
        """The rows of the best squad, or None if not even the certain ones keep the limits."""
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import coo_array, diags_array, hstack, vstack

        left = limits - self.uses[self.certain].sum(axis=0)
        if (left < -1e-9).any():
            return None
        kinds, room = self._kinds
        fits = self.certain | (self.uses <= left + 1e-9).all(axis=1)
        players, slots = np.nonzero(self._worth_trying(int(left[-1])) & fits[:, None])
        if not len(players):
            return np.flatnonzero(self.certain)
        people, who = np.unique(players, return_inverse=True)
        pairs, scale = np.arange(len(players)), np.maximum(left, 1)
        uses = np.where(self.certain[people, None], 0, self.uses[people]) / scale
        # The variables: whether each pair of a man and a slot is used, and whether each man is had.
        one_slot = hstack(
            [coo_array((np.ones(len(pairs)), (who, pairs))), -diags_array(np.ones(len(people)))]
        )
        size = len(pairs) + len(people)
        one_man = coo_array((np.ones(len(pairs)), (slots, pairs)), (len(kinds), size))
        within = coo_array(np.hstack([np.zeros((len(left), len(pairs))), 1e4 * uses.T]))
        sellers = self.sellers[people]
        clubs = np.unique(sellers[sellers >= 0])[:, None] == sellers
        one_a_club = hstack([coo_array((len(clubs), len(pairs))), coo_array(clubs * 1.0)])
        most = np.concatenate([np.zeros(len(people)), room, 1e4 * left / scale, np.ones(len(clubs))])
        solved = milp(
            1e3 * np.concatenate([-self.worth[players, kinds[slots]], _THRIFT * (uses[:, 0] + uses[:, -1])]),
            integrality=np.arange(size) >= len(pairs),
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(vstack([one_slot, one_man, within, one_a_club]), ub=most),
            options={"mip_rel_gap": 0},
        )
        return np.union1d(np.flatnonzero(self.certain), people[solved.x[len(pairs) :] > 0.5])

    @cached_property
    def _kinds(self) -> tuple[Array, Array]:
        """
        Slots that are alike for everyone, such as two centre-backs', are one kind: a column, and how many.
        """
        alike: dict[bytes, list[int]] = {}
        for slot, column in enumerate(self.worth.T):
            alike.setdefault(column.tobytes(), []).append(slot)
        return np.array([s[0] for s in alike.values()]), np.array([len(s) for s in alike.values()])

    @cached_property
    def _prices(self) -> Array:
        return slot_prices(self.worth[self.certain])

    def _worth_trying(self, signings: int) -> Array:
        """
        The pairs of a man and a kind of slot that a best squad may need. Left out are those in which he is no
        better than what the club has, and those in which so many are better and cheaper that one is always
        free.
        """
        kinds, _ = self._kinds
        worth = self.worth[:, kinds]
        pairs = worth > np.where(self.certain[:, None], 0, self._prices[kinds])
        for_signing = self.sellers >= 0
        for kind, column in enumerate(worth.T):
            rivals = np.flatnonzero(pairs[:, kind] & for_signing)
            pairs[rivals, kind] = False
            rivals = rivals[np.lexsort((self.uses[rivals, 0], -column[rivals]))]
            pairs[rivals[_seldom_beaten(self.uses[rivals], self.sellers[rivals], signings)], kind] = True
        return np.asarray(pairs)


def _seldom_beaten(uses: Array, sellers: Array, times: int) -> Array:
    """
    Rows are best first. Those for which fewer than `times` clubs have an earlier row that uses no more of
    anything.
    """
    kept = np.array([], int)
    for start in range(0, len(uses), _CHUNK):
        new = np.arange(start, min(start + _CHUNK, len(uses)))
        others = np.concatenate([kept, new])
        others = others[np.argsort(sellers[others])]
        firsts = np.unique(sellers[others], return_index=True)[1]
        beaten = (others < new[:, None]) & (uses[others] <= uses[new, None]).all(axis=2)
        kept = np.concatenate([kept, new[np.logical_or.reduceat(beaten, firsts, axis=1).sum(axis=1) < times]])
    return kept
