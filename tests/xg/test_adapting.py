"""The shipped model, adapted to a provider whose shots go in less often than Wyscout's."""

import numpy as np
import polars as pl
import pytest

from scoutline.data.xg import shot_table
from scoutline.models.xg.adapting import adapted_xg, can_adapt
from scoutline.models.xg.shipped import ShippedModel

SHIPPED = ShippedModel("another provider")


@pytest.fixture(scope="module")
def shots(simulated):
    table = shot_table(simulated.view).filter(pl.col("situation") != "penalty")
    chances = 0.75 * SHIPPED.predict(table).to_numpy()
    return table.with_columns(goal=np.random.default_rng(0).random(len(table)) < chances)


def test_the_total_comes_close_to_the_goals(shots):
    goals = shots["goal"].sum()
    assert SHIPPED.predict(shots).sum() > 1.2 * goals
    assert adapted_xg(SHIPPED, shots).sum() == pytest.approx(goals, rel=0.03)


def test_no_shot_learns_from_its_own_match(shots):
    in_match = shots["match_id"] == shots["match_id"][0]
    before, after = (
        adapted_xg(SHIPPED, some) for some in (shots, shots.with_columns(pl.col("goal") | in_match))
    )
    assert before.filter(in_match).equals(after.filter(in_match))
    assert after.sum() > before.sum()


def test_few_shots_move_it_less_and_very_few_not_at_all(shots):
    def shrinkage(some):
        return adapted_xg(SHIPPED, some).sum() / SHIPPED.predict(some).sum()

    some = shots.head(600)
    assert abs(shrinkage(some) - 1) < abs(some["goal"].sum() / SHIPPED.predict(some).sum() - 1)
    assert can_adapt(SHIPPED, some) and not can_adapt(SHIPPED, shots.head(100))
