"""PlayeRank against the paper's rules, other libraries, and the real matches."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars import col
from sklearn.cluster import KMeans

from scoutline.data import ratings as models
from scoutline.domain import schema
from scoutline.domain.errors import InputError
from scoutline.models.ratings import features, playerank, roles


def test_features_count_outcomes_and_never_goals():
    events = pl.DataFrame(
        [
            {"type": "pass", "subtype": "cross", "success": True, "assist": True},
            {"type": "pass", "subtype": "cross", "set_piece": "corner", "success": False},
            {"type": "shot", "success": True, "goal": True},
            {"type": "shot", "success": True},
            {"type": "foul", "card": "yellow"},
        ]
    ).with_columns(match_id=pl.lit("1"), player_id=pl.lit("a"))
    counts = features.count_features(schema.conform(events, schema.EVENTS)).select(features.FEATURES)
    assert {name: count for name, count in counts.row(0, named=True).items() if count} == {
        "cross: accurate": 1,
        "cross: assist": 1,
        "corner: not accurate": 1,
        "shot: accurate": 2,
        "foul: yellow card": 1,
    }


def test_a_draw_is_a_win_for_neither_side(simulated):
    scores = playerank.classifier_scores(
        models.with_features(simulated.view, models.rating_lines(simulated.view).filter(season="2024/25"))
    )
    matches = simulated.match_table.filter(season="2024/25")
    wins = (matches["home_goals"] != matches["away_goals"]).sum()
    assert scores["accuracy"][-1] == pytest.approx(1 - wins / (2 * len(matches)))


def test_the_goal_weight_blends_in_his_share_of_the_goals(simulated):
    scorer = simulated.profiles.sort("goals").row(-1, named=True)
    plain, blended = (
        simulated.ratings.form(scorer["player_id"], scorer["season"], "playerank", goal_weight=weight).rows
        for weight in (0, 0.25)
    )
    share = (plain["goals"] / plain["team_goals"]).fill_nan(0)
    assert share.max() > 0
    np.testing.assert_allclose(blended["rating"], 0.25 * share + 0.75 * plain["rating"], rtol=1e-6)
    assert plain["rating"].is_between(0, 1).all()


def test_form_halves_a_matchs_weight_every_five(simulated):
    matches = simulated.ratings.form("simulated:21").rows
    weights = 0.5 ** (np.arange(len(matches))[::-1] / 5)
    assert matches["date"].is_sorted()
    assert matches["form"][-1] == pytest.approx(np.average(matches["rating"], weights=weights))


def test_a_place_between_two_centres_is_a_hybrid():
    centres = np.array([[30.0, 34], [50, 34], *[[100, 0]] * 6])
    held = roles.assign_roles(np.array([[39.6, 34], [39.0, 34]]), centres)
    assert held.select(roles.ROLES[:2]).rows() == [(True, True), (True, False)]
    assert held["role"].to_list() == [roles.ROLES[0]] * 2


@given(st.lists(st.integers(0, 7), min_size=1, max_size=30))
def test_versatility_is_the_entropy_of_his_roles(played):
    from scipy.stats import entropy

    lines = pl.DataFrame(np.eye(8, dtype=bool)[played], schema=roles.ROLES, orient="row")
    summary = roles.role_summary(lines.with_columns(role=pl.lit("any"), man=1), ["man"]).row(0, named=True)
    counts = np.bincount(played, minlength=8)
    assert summary["versatility"] == pytest.approx(entropy(counts, base=8), abs=1e-9)
    assert summary["roles"] == [
        role for role, n in zip(roles.ROLES, counts, strict=True) if n / len(played) >= 0.4
    ]


def test_roles_match_the_true_positions(simulated):
    rows = simulated.ratings(role="Left Full-Back").rows
    assert len(rows) > 20
    assert (rows["position"] == "LB").mean() > 0.8


def test_zone_search_weighs_the_rating_by_presence(simulated):
    best = simulated.ratings(zones=["H1:J2"], season="2024/25", top=5).rows
    assert set(best["position"]) <= {"LW", "LB", "CM"}
    matches = simulated.match_table.filter(season="2024/25")["match_id"]
    his = simulated.events_of(matches, [best["player_id"][0]])
    share = his.select(((col("x") >= 73.5) & (col("y") >= 54.4)).mean()).item()
    assert best["zone_score"][0] == pytest.approx(share * best["rating"][0], rel=0.01)


@pytest.mark.parametrize("zone", ["K1", "A0", "A1:B2:C3", "", "100"])
def test_a_bad_zone_is_refused(zone):
    with pytest.raises(InputError, match="not a zone"):
        roles.parse_zones([zone])


def test_real_roles_are_as_tight_as_scikit_learns(wyscout):
    places = models.role_lines(wyscout.view).select("mean_x", "mean_y").to_numpy() / [105, 68]
    ours = (
        ((places[:, None] - models.role_centres(wyscout.view)["centres"] / [105, 68]) ** 2)
        .sum(axis=2)
        .min(axis=1)
        .sum()
    )
    assert ours < 1.01 * KMeans(8, n_init=3, random_state=0).fit(places).inertia_


def test_the_real_top_ten(wyscout):
    best = wyscout.ratings("playerank", season="2017/18", top=10).rows
    assert {"L. Messi", "Neymar", "Mohamed Salah"} <= set(best["player"])
