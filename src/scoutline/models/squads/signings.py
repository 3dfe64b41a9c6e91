"""The squad that makes the best side within some limits, found exactly by SciPy's MILP solver."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError
from scoutline.models.squads.side import ousting, slot_prices

SECONDS = 10.0  # For one solve.
_CHUNK = 256
# Of two plans that are as good, the cheaper one. In strength, for the whole budget.
_THRIFT = 1e-5
_OPTIMAL, _OUT_OF_TIME, _INFEASIBLE = 0, 1, 2


class Solution(NamedTuple):
    rows: Array
    is_proven: bool  # If not, it is the best that was found in the time.


@dataclass(frozen=True)
class Window:
    """
    A row for each player whom the club has, and for each way in which it could sign another. `uses` has a
    column for each limit, such as fees, wages and foreigners: what it takes of that limit to have him. The
    first is money, and the last counts signings. A least number is a limit with its signs turned round.
    """

    worth: Array  # By slot.
    uses: Array
    certain: Array  # Those who are in the squad whatever is chosen.
    sellers: Array  # For a signing, a number for his club, of which only one row is chosen. Else -1.
    bonus: Array  # What having him is worth besides his slot. A signing's is as a rule a charge.
    seconds: float = SECONDS

    def best(self, limits: Array) -> Solution | None:
        """None if no squad keeps the limits."""
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import coo_array, diags_array, hstack, vstack

        left = limits - self.uses[self.certain].sum(axis=0)
        uses = np.where(self.certain[:, None], 0, self.uses)
        kinds, room = self._kinds
        signings = int(np.clip(left[-1], 0, (self.sellers >= 0).sum()))
        fits = (uses <= left - uses.clip(max=0).sum(axis=0) + 1e-9).all(axis=1) | (self.sellers < 0)
        tried = self._worth_trying(signings) & fits[:, None]
        players, slots = np.nonzero(tried[:, :-1])
        people = np.flatnonzero(tried.any(axis=1))
        if not len(people):
            return Solution(people, True) if (left >= 0).all() else None
        pairs, scale = np.arange(len(players)), np.abs(np.nan_to_num(left, posinf=1e9)).clip(1)
        uses, size = uses[people] / scale, len(pairs) + len(people)
        # The variables: whether each pair of a man and a slot is used, and whether each man is had.
        his_pairs = coo_array(
            (np.ones(len(pairs)), (np.searchsorted(people, players), pairs)), (len(people), len(pairs))
        )
        one_slot = hstack([his_pairs, -diags_array(np.ones(len(people)))])
        one_man = coo_array((np.ones(len(pairs)), (slots, pairs)), (len(kinds), size))
        within = coo_array(np.hstack([np.zeros((len(left), len(pairs))), 1e4 * uses.T]))
        new = np.flatnonzero(self.sellers[people] >= 0)
        clubs, club = np.unique(self.sellers[people[new]], return_inverse=True)
        one_a_club = coo_array((np.ones(len(new)), (club, len(pairs) + new)), (len(clubs), size))
        most = np.concatenate([np.zeros(len(people)), room, 1e4 * left / scale, np.ones(len(clubs))])
        thrift = _THRIFT * uses[:, 0] / max(np.abs(uses[:, 0]).max(), 1)
        solved = milp(
            1e3 * np.concatenate([-self.worth[players, kinds[slots]], thrift - self.bonus[people]]),
            integrality=np.arange(size) >= len(pairs),
            bounds=Bounds(np.concatenate([np.zeros(len(pairs)), self.certain[people]]), 1),
            constraints=LinearConstraint(vstack([one_slot, one_man, within, one_a_club]), ub=most),
            options={"mip_rel_gap": 0, "time_limit": self.seconds},
        )
        if solved.status == _INFEASIBLE:
            return None
        if solved.x is None or solved.status not in (_OPTIMAL, _OUT_OF_TIME):
            why = f"in {self.seconds:g} seconds" if solved.status == _OUT_OF_TIME else f"({solved.message})"
            raise UnsupportedError(f"The solver found no plan {why}. Ask for fewer signings, or add filters.")
        return Solution(people[solved.x[len(pairs) :] > 0.5], solved.status == _OPTIMAL)

    def best_keeping(self, limits: Array, held: Array) -> Solution | None:
        """
        The best squad in which no signing takes the first-choice place of one of the `held`. When one does,
        all who would do so in his stead are struck off, and it is solved again.
        """
        window = self
        while (found := window.best(limits)) and held.any():
            is_new = self.sellers[found.rows] >= 0
            squad, new = found.rows[~is_new], found.rows[is_new]
            for row in new[np.argsort(-self.worth[new].max(axis=1), kind="stable")]:
                struck = ousting(self.worth[squad], held[squad], window.worth) & (self.sellers >= 0)
                struck[squad] = False
                if struck[row]:
                    break
                squad = np.append(squad, row)
            else:
                break
            window = replace(
                window, worth=window.worth * ~struck[:, None], bonus=np.where(struck, -1, window.bonus)
            )
        return found

    def least_use(self, limits: Array, which: int) -> float | None:
        """The least of one limit that a squad needs if it keeps all the others. None if none keeps those."""
        free, uses = np.where(np.arange(len(limits)) == which, np.inf, limits), self.uses[:, which]
        sparing = replace(self, worth=0 * self.worth, bonus=-uses / np.abs(uses).max(initial=1))
        found = sparing.best(free)
        return None if found is None else float(uses[found.rows].sum())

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
    def _tried(self) -> dict[int, Array]:
        return {}

    def _worth_trying(self, signings: int) -> Array:
        """
        The pairs of a man and a kind of slot that a best squad may need, with a last column for no slot at
        all. Left out are those in which he is no better than what the club has, and those in which so many
        are better and cheaper that one is always free.
        """
        if signings not in self._tried:
            kinds, _ = self._kinds
            worth = np.column_stack([self.worth[:, kinds], np.zeros(len(self.worth))])
            prices = np.append(slot_prices(self.worth[self.certain])[kinds], 0)
            pairs, for_signing = worth > np.where(self.certain[:, None], 0, prices), self.sellers >= 0
            pairs[:, -1] = ~for_signing | (self.bonus > 0) | (self.uses < 0).any(axis=1)
            for kind, column in enumerate(worth.T):
                rivals = np.flatnonzero(pairs[:, kind] & for_signing)
                pairs[rivals, kind] = False
                rivals = rivals[np.lexsort((self.uses[rivals, 0], -(column + self.bonus)[rivals]))]
                pairs[rivals[_seldom_beaten(self.uses[rivals], self.sellers[rivals], signings)], kind] = True
            self._tried[signings] = pairs
        return self._tried[signings]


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
        beaten = others < new[:, None]
        for use in uses.T:
            beaten &= use[others] <= use[new, None]
        kept = np.concatenate([kept, new[np.logical_or.reduceat(beaten, firsts, axis=1).sum(axis=1) < times]])
    return kept
