"""From shots to results, tables and finishing."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scoutline.models.xg import outcomes
from scoutline.models.xg.finishing import finishing

CHANCES = st.lists(st.floats(0, 1), max_size=12)


def sides(home, away):
    match = pl.DataFrame(
        {
            "match_id": "m",
            "season": "2020",
            "competition": "C",
            "home": "H",
            "away": "A",
            "home_goals": 1,
            "away_goals": 1,
        }
    )
    shots = pl.DataFrame(
        {"team": ["H"] * len(home) + ["A"] * len(away), "xg": home + away},
        {"team": pl.String, "xg": pl.Float64},
    )
    return outcomes.sides(match, shots.with_row_index("move").with_columns(match_id=pl.lit("m")))


def test_one_even_chance_each_is_worth_a_point_and_a_quarter():
    assert sides([0.5], [0.5]).select("expected_points", "points").rows() == [(1.25, 1), (1.25, 1)]


@given(CHANCES, CHANCES)
def test_exact_chances_agree_with_simulation(home, away):
    random = np.random.default_rng(0)
    margin = np.subtract(*((random.random((40_000, len(side))) < side).sum(axis=1) for side in (home, away)))
    exact = sides(home, away).select("win", "draw", "loss")
    assert exact.row(0) == pytest.approx(
        [np.mean(margin > 0), np.mean(margin == 0), np.mean(margin < 0)], abs=0.01
    )
    assert exact.row(1) == pytest.approx(exact.row(0)[::-1])
    assert sum(exact.row(0)) == pytest.approx(1)


def test_a_long_career_follows_the_binomial_law():
    (law,) = outcomes.goal_laws(pl.Series([[0.12] * 1500]))
    assert law == pytest.approx(stats.binom.pmf(np.arange(len(law)), 1500, 0.12), abs=1e-12)


def shooters(skill):
    random = np.random.default_rng(0)
    xg = random.beta(1, 8, (len(skill), 120))
    return pl.DataFrame(
        {
            "player_id": np.repeat([f"p{number:03}" for number in range(len(skill))], 120),
            "xg": xg.ravel(),
            "goal": (random.random(xg.shape) < xg * skill[:, None]).ravel(),
        }
    ).with_columns(penalty=False, assist_player_id=pl.lit(None, pl.String))


def test_average_finishers_rarely_fall_outside_their_interval_and_are_not_told_apart():
    players = finishing(shooters(np.ones(600)), ["player_id"])
    assert 0.94 <= ((players["low"] <= 0) & (players["high"] >= 0)).mean() <= 0.99
    assert players["finishing"].std() < 0.03


def test_shrunk_finishing_is_nearer_the_truth_than_either_extreme():
    skill = np.random.default_rng(1).normal(1, 0.2, 600)
    players = finishing(shooters(skill), ["player_id"])
    raw, shrunk = (players["non_penalty_goals"] / players["npxg"]).to_numpy(), players["finishing"].to_numpy()
    assert np.std(shrunk - skill) < 0.9 * min(np.std(raw - skill), np.std(skill))
