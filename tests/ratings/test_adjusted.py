"""The adjusted rating against known truth, and both ratings' tests on the real matches."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars import col

from scoutline import Workspace
from scoutline.data.ratings import rating_lines
from scoutline.data.xg import scored_shots
from scoutline.models.ratings import actions, adjusted, evaluation, threat
from scoutline.scouting.ratings.evaluation import CLASSIFIER
from scoutline.simulation import League


def made_up_lines(seed=0, teams=20, rounds=30, generosity=0.0, home=0.0):
    """Midfielders whose one part is their known ability plus noise. Team 0 is generous to its opponents."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(0.5, 0.1, (teams, 10))
    rows = [
        (f"{number}-{min(team, other)}", f"{team:02}-{man}", str(team), str(other), venue, value)
        for number in range(rounds)
        for pair in rng.permutation(teams).reshape(-1, 2)
        for team, other, venue in ((*pair, 0.5), (*pair[::-1], -0.5))
        for man, value in enumerate(
            rng.normal(ability[team] + generosity * (other == 0) + home * venue, 0.25)
        )
    ]
    lines = pl.DataFrame(
        rows, ["match_id", "player_id", "team", "opponent", "venue", "shooting"], orient="row"
    )
    same = {"season": "2020", "competition": "A", "position": "CM", "minutes": 90.0, "possession": 0.5}
    others = {name: 0.0 for name in (*actions.PARTS, "xg_against") if name != "shooting"}
    return lines.with_columns(
        **{name: pl.lit(value) for name, value in (same | others).items()}
    ), ability.ravel()


def test_the_interval_holds_the_truth_nine_times_in_ten():
    lines, ability = made_up_lines(teams=60)
    rated = adjusted.rate(lines).players
    truth = ability + rated["team_mates"].to_numpy()
    assert 0.86 < ((rated["low"] < truth) & (rated["high"] > truth)).mean() < 0.95


def test_easy_opponents_and_home_matches_are_discounted():
    lines, _ = made_up_lines(generosity=0.5, home=0.2)
    rated = lines.with_columns(adjusted.rate(lines).match_ratings)
    for easy in (col("opponent") == "0", col("venue") > 0):
        gaps = rated.select(
            col("shooting", "rating").filter(easy).mean() - col("shooting", "rating").filter(~easy).mean()
        )
        assert abs(gaps["rating"].item()) < 0.25 * gaps["shooting"].item()


def test_one_brilliant_match_is_shrunk_and_uncertain():
    lines, _ = made_up_lines()
    cameo = lines.head(1).with_columns(player_id=pl.lit("newcomer"), shooting=1.5)
    rated = adjusted.rate(pl.concat([lines, cameo])).players.with_columns(width=col("high") - col("low"))
    newcomer = rated.filter(player_id="newcomer").row(0, named=True)
    assert 0.5 < newcomer["rating"] < 0.65  # The mean is 0.5, and the best regulars reach 0.7.
    assert newcomer["width"] > 2 * rated["width"].median()


def test_the_parts_add_up_to_the_rating(simulated):
    rows = simulated.ratings.table()
    np.testing.assert_allclose(
        rows.select(pl.sum_horizontal(*actions.PARTS, *adjusted.TEAM_PARTS)).to_series(), rows["rating"]
    )
    assert len(rows) == len(simulated.profiles)


def test_outfield_ratings_do_not_know_which_shots_went_in(simulated):
    lines, shots = rating_lines(simulated.view), scored_shots(simulated.view)
    values = simulated.per_part("action-values", actions.action_values)
    on_target = simulated.per_part("shots-on-target", actions.shots_on_target)
    real, shuffled = (
        adjusted.rate(actions.with_parts(lines, values, some, on_target)).players
        for some in (shots, shots.with_columns(col("goal").shuffle(0)))
    )
    keeper = real["shot_stopping"].abs() > 1e-6
    assert not np.allclose(real.filter(keeper)["rating"], shuffled.filter(keeper)["rating"])
    np.testing.assert_allclose(real.filter(~keeper)["rating"], shuffled.filter(~keeper)["rating"], atol=1e-6)

    data = League(teams=2).play()
    unmarked = replace(data, events=data.events.with_columns(goal=False, assist=False, key_pass=False))
    assert actions.action_values(data).equals(actions.action_values(unmarked))


def test_stars_inflate_team_mates_half_as_much_and_ability_shows(tmp_path):
    plain = starred = League(seed=11)
    for team, position in enumerate(["ST", "CM", "AM", "ST", "RW", "ST"]):
        starred = starred.with_star(team, position)
    workspace = Workspace(tmp_path)
    workspace.import_plan(plain.plan(), "plain")
    workspace.import_plan(starred.plan(), "starred")
    ours, theirs = (
        evaluation.against_truth(
            *(workspace.dataset(name).ratings.table(method) for name in ("plain", "starred")),
            starred.true_players(),
        )
        for method in ("adjusted", "playerank")
    )
    assert abs(ours["inflation"]) < theirs["inflation"] / 2
    assert ours["ability"] > max(theirs["ability"], 0.5)


def test_the_real_matches_meet_the_published_and_promised_figures(wyscout):
    answer = wyscout.ratings.evaluate()
    expected = [(0.871, 0.799), (0.838, 0.770), (0.932, 0.851), (0.888, 0.817)]
    np.testing.assert_allclose(
        answer.details[CLASSIFIER].select("auc", "accuracy").head(4), expected, atol=0.015
    )
    repeats, within_team, forecast, travels = answer.rows.head(4).iter_rows(named=True)
    assert repeats["adjusted"] >= 0.8
    assert within_team["adjusted"] > max(within_team["playerank"], 0.6)
    assert forecast["adjusted"] < min(forecast["playerank"], forecast["goal difference"])
    assert travels["adjusted"] > travels["playerank"]


def test_the_shipped_coefficients_are_those_of_the_three_design_leagues(wyscout):
    matches = wyscout.match_table.filter(
        col("competition").is_in(["Premier League", "Bundesliga", "Serie A"])
    )
    events = wyscout.events_of(matches["match_id"])
    assert threat.fit_threat(events) == pytest.approx(threat.THREAT, abs=0.05)
    assert threat.fit_completion(events) == pytest.approx(threat.COMPLETION, abs=0.05)


def test_statsbomb_is_rated_too(statsbomb):
    assert "Lionel Messi" in statsbomb.ratings(season="2022", top=10).rows["player"]
    assert len(statsbomb.ratings("playerank", season="2021/22").rows) > 100
