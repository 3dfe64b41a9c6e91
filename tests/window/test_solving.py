"""The best side and the best signings, against SciPy's assignment and against trying every combination."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from scoutline.models.ability.verdicts import chances_of_being_best
from scoutline.models.squads.formations import FORMATIONS, PLACES, misfits, usual_formation
from scoutline.models.squads.side import Slots, gains, total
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


@pytest.mark.parametrize("seed", range(40))
def test_the_plan_equals_trying_every_combination(seed):
    rng = np.random.default_rng(seed)
    own, for_sale, targets, most = 12, 2, 14, rng.integers(1, 4)
    # With few positions many targets compete for a place, so that the solver's shortcuts are used.
    worth = squad(rng, own + for_sale + targets, PLACES if seed % 2 else ("CM", "ST"))
    number = np.arange(len(worth))
    certain, is_target = number < own, number >= own + for_sale
    uses = np.column_stack(
        [rng.integers(1, 9, (len(worth), 2)), is_target & (rng.random(len(worth)) < 0.5), is_target]
    )
    uses, sellers = uses * ~certain[:, None] * 1.0, np.where(is_target, rng.integers(0, 8, len(worth)), -1)
    limits = np.array([rng.integers(0, 25), rng.integers(8, 30), rng.integers(0, 3), most], float)

    def allowed(rows):
        clubs = [seller for seller in sellers[rows] if seller >= 0]
        return (uses[rows].sum(axis=0) <= limits).all() and len(set(clubs)) == len(clubs)

    every = (
        [*range(own), *kept, *bought]
        for kept in ([], [own], [own + 1], [own, own + 1])
        for count in range(most + 1)
        for bought in combinations(number[is_target], count)
    )
    chosen = Window(worth, uses, certain, sellers).best(limits)
    assert allowed(chosen) and set(range(own)) <= set(chosen)
    assert best_total(worth[chosen]) == pytest.approx(max(best_total(worth[r]) for r in every if allowed(r)))


@pytest.mark.parametrize("formation", FORMATIONS)
def test_a_formation_is_told_from_its_minutes(formation):
    assert usual_formation([place.position for place in FORMATIONS[formation]], [900] * 11) == formation


def test_the_chance_of_being_best_agrees_with_drawing_lots():
    scores, errors = np.array([0.0, 0.4, 0.3]), np.array([0.3, 0.5, 1.0])
    drawn = np.random.default_rng(0).normal(scores, errors, (200_000, 3)).argmax(axis=1)
    assert chances_of_being_best(scores, errors) == pytest.approx(np.bincount(drawn) / len(drawn), abs=0.005)
