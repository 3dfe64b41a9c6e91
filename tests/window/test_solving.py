"""The best side and the best signings, against SciPy's assignment and against trying every combination."""

from itertools import combinations, product

import numpy as np
import pytest
import scipy.optimize
from scipy.optimize import linear_sum_assignment

from scoutline import InputError
from scoutline.models.ability.verdicts import chances_of_being_best
from scoutline.models.squads.formations import FORMATIONS, PLACES, misfits, usual_formation
from scoutline.models.squads.side import Slots, gains, losses, total
from scoutline.models.squads.signings import Window


def best_total(worth):
    return worth[linear_sum_assignment(worth, maximize=True)].sum()


def squad(rng, size, positions=PLACES):
    his = [rng.choice(positions, rng.integers(1, 3), replace=False).tolist() for _ in range(size)]
    return Slots(rng.choice(list(FORMATIONS)), 50).worth(rng.normal(60, 5, size).round(), misfits(his))


@pytest.mark.parametrize("size", [0, 1, 8, 22, 40])
def test_the_side_is_the_best_assignment(size):
    rng = np.random.default_rng(size)
    for _ in range(8):
        worth = squad(rng, size + 3)
        own, new = worth[:size], worth[size:]
        assert total(own) == pytest.approx(best_total(own))
        added = [best_total(np.vstack([own, him])) - best_total(own) for him in new]
        assert gains(own, new) == pytest.approx(added)
        lost = [best_total(own) - best_total(np.delete(own, n, axis=0)) for n in range(size)]
        assert losses(own) == pytest.approx(lost)


def window_at_random(seed):
    """Ours are certain, for sale or out of contract. Some of the others can be bought or borrowed."""
    rng = np.random.default_rng(seed)
    own, optional, players, lent = 11, 3, 9, 3
    # With few positions many targets compete for a place, so that the solver's shortcuts are used.
    worth = squad(rng, own + optional + players, PLACES if seed % 2 else ("CM", "ST"))
    worth = np.vstack([worth, worth[-lent:]])
    number = np.arange(len(worth))
    certain, is_new, is_loan = number < own, number >= own + optional, number >= len(worth) - lent
    fees = rng.integers(0, 9, len(worth)) * ~is_loan * (number != own)
    foreign, home_grown = rng.random(len(worth)) < 0.4, rng.random(len(worth)) < 0.2
    uses = np.column_stack([fees, rng.integers(1, 9, len(worth)), foreign, -1 * home_grown, is_loan, is_new])
    sellers = np.where(is_new, rng.integers(0, 7, len(worth)), -1)
    sellers[-lent:] = sellers[-2 * lent : -lent]
    bonus = np.where(is_new, -0.07, 0.002) + (seed % 3 == 0) * rng.normal(0, 0.2, len(worth))
    limits = [*rng.integers((0, 5, 0, -2, 0, 1), (25, 30, 4, 1, 3, 4))]
    return Window(worth, uses * ~certain[:, None] * 1.0, certain, sellers, bonus), np.array(limits, float)


def every_squad(window, limits):
    ours, new = (np.flatnonzero(~window.certain & test) for test in (window.sellers < 0, window.sellers >= 0))
    for count, signed in product(range(len(ours) + 1), range(int(limits[-1]) + 1)):
        for kept, bought in product(combinations(ours, count), combinations(new, signed)):
            rows = [*np.flatnonzero(window.certain), *kept, *bought]
            if (
                len(set(window.sellers[list(bought)])) == signed
                and (window.uses[rows].sum(axis=0) <= limits).all()
            ):
                yield rows


@pytest.mark.parametrize("seed", range(60))
def test_the_plan_equals_trying_every_combination(seed):
    window, limits = window_at_random(seed)
    values = {
        tuple(rows): best_total(window.worth[rows]) + window.bonus[rows].sum()
        for rows in every_squad(window, limits)
    }
    found = window.best(limits)
    assert (found is None) == (not values)
    if found:
        assert found.is_proven and values[tuple(found.rows)] == pytest.approx(max(values.values()), abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_least_of_a_limit_equals_trying_every_combination(seed):
    window, limits = window_at_random(seed)
    limits[0], limits[3] = np.inf, -2
    least = min((window.uses[rows, 0].sum() for rows in every_squad(window, limits)), default=None)
    assert window.least_use(limits, 0) == least


@pytest.mark.parametrize("status", [1, 4])
def test_the_solvers_status_is_checked(monkeypatch, status):
    window, limits = window_at_random(1)
    solve, asked = scipy.optimize.milp, []

    def stopped(*arguments, options, **more):
        asked.append(options["time_limit"])
        return scipy.optimize.OptimizeResult(solve(*arguments, options=options, **more), status=status)

    monkeypatch.setattr(scipy.optimize, "milp", stopped)
    if status == 1:
        assert not window.best(limits + 9).is_proven
    else:
        with pytest.raises(InputError, match="solver found no plan"):
            window.best(limits + 9)
    assert asked == [window.seconds]


@pytest.mark.parametrize("formation", FORMATIONS)
def test_a_formation_is_told_from_its_minutes(formation):
    assert usual_formation([place.position for place in FORMATIONS[formation]], [900] * 11) == formation


def test_the_chance_of_being_best_agrees_with_drawing_lots():
    scores, errors = np.array([0.0, 0.4, 0.3]), np.array([0.3, 0.5, 1.0])
    drawn = np.random.default_rng(0).normal(scores, errors, (200_000, 3)).argmax(axis=1)
    assert chances_of_being_best(scores, errors) == pytest.approx(np.bincount(drawn) / len(drawn), abs=0.005)


@pytest.mark.parametrize(("ours", "bought"), [((5, 1), 1), ((5, 6), 0)])
def test_signings_together_do_not_push_out_a_man_who_is_held(ours, bought):
    """Two centre-backs, of whom the first is held, and three better ones for sale."""
    slots = Slots("4-4-2", 0)
    worth = slots.filling(slots.worth(np.array([*ours, 9, 8, 7.0]), misfits([["CB"]] * 5)))
    worth *= slots.positions == "CB"
    is_ours = np.arange(5) < 2
    sellers = np.where(is_ours, -1, np.arange(5))
    window = Window(worth, np.outer(~is_ours, [1.0, 1]), is_ours, sellers, -0.01 * ~is_ours)
    assert {2, 3} < set(window.best(np.array([3.0, 3])).rows)
    assert window.best_keeping(np.array([3.0, 3]), np.arange(5) == 0).rows.tolist() == [0, 1, 2][: 2 + bought]
