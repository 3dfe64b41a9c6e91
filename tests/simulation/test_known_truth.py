"""
Each model against the truth of the offline demo's world, and against a simple rival. No real data is needed.
"""

import shlex

import polars as pl
import pytest
from polars import col

from scoutline import Workspace
from scoutline.scouting.demo import demo_player, made_up_world

WORLD = made_up_world()
TRUTH = WORLD.true_seasons().select("player_id", "season", "ability", "worth", true_team="team")
LAST, LAST_BUT_ONE = "2025/26", "2024/25"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("demo")).demo(offline=True)


@pytest.fixture(scope="module")
def regulars(demo):
    return demo.full_profiles.filter(col("minutes") >= 600).join(TRUTH, on=["player_id", "season"])


def correlation(rows, one, other):
    return rows.select(pl.corr(one, other)).item()


def test_the_demo_answers_and_says_that_it_is_made_up(demo, cli, monkeypatch):
    monkeypatch.setattr("scoutline.cli.output._PIPE_WIDTH", 80)  # A terminal of 80 by 24.
    folder = str(demo.snapshot.storage.folder.parents[1])
    run = cli("demo", "--offline", "--workspace", folder)
    assert run.code == 0 and "Made-up data" in run.out and "Successors to" in run.out
    screen = (run.out + run.err.partition("Next, try:")[2]).splitlines()
    assert len(screen) <= 24 and max(len(line.rstrip()) for line in screen) <= 80
    suggested = [shlex.split(line)[1:] for line in screen if line.startswith("  scoutline ")]
    assert "simulated:" not in run.out + run.err and len(suggested) == 5
    assert [cli(*command, "--workspace", folder).code for command in suggested[:3]] == [0, 0, 0]
    assert "Made-up data" in cli("players", "--format", "csv", "--workspace", folder).err


def test_the_world_has_moves_prices_contracts_and_ageing(regulars):
    assert (regulars["team"] == regulars["true_team"]).all()
    assert regulars["value", "wage", "contract_until"].null_count().sum_horizontal().item() == 0
    steps = regulars.sort("season").with_columns(
        gain=col("ability").diff().over("player_id"),
        moved=col("team") != col("team").shift().over("player_id"),
    )
    assert 0.15 < steps["moved"].mean() < 0.35
    assert (
        steps.filter(col("age") < 23)["gain"].mean()
        > 0.1
        > -0.1
        > steps.filter(col("age") > 31)["gain"].mean()
    )


def test_level_follows_ability_across_leagues(regulars):
    assert correlation(regulars, "level", "ability") > max(
        0.6, 2 * correlation(regulars, "minutes", "ability")
    )
    leagues = regulars.group_by("competition").agg(pl.mean("level", "ability"))
    assert leagues.sort("level")["competition"].equals(leagues.sort("ability")["competition"])


def test_style_finds_a_player_again(demo):
    mrr = dict(demo.similar.evaluate(methods=["style", "cosine"]).rows["method", "mrr"].rows())
    assert mrr["style"] > max(0.8, 1.5 * mrr["cosine"])


def test_projection_beats_his_history_and_its_intervals_hold(demo):
    everyone = demo.project.evaluate().rows.filter(players="all").row(0, named=True)
    assert everyone["projection"] < everyone["weighted_history"] < 1
    assert 0.76 < everyone["inside"] < 0.85


def test_successors_turn_out_abler_than_those_picked_by_style_alone(demo):
    past = demo.as_of(LAST_BUT_ONE)
    outgoing = past.full_profiles.filter(col("position") != "GK", season=LAST_BUT_ONE).top_k(30, by="level")

    def ability_next_season(**options):
        picks = pl.concat(
            past.replace(player, season=LAST_BUT_ONE, top=3, **options).rows.select("player_id")
            for player in outgoing["player_id"]
        )
        return picks.join(TRUTH.filter(season=LAST), on="player_id")["ability"].mean()

    assert ability_next_season() > ability_next_season(level_weight=0) + 0.2


def test_expected_goals_are_near_the_true_chances(demo):
    shots = demo.xg.shots().rows
    assert correlation(shots, "xg", "provider_xg") > 0.85
    assert shots["xg"].sum() == pytest.approx(shots["provider_xg"].sum(), rel=0.08)


def test_the_demo_player_has_affordable_successors(demo):
    rows = demo.replace(demo_player(demo.view), top=5, max_value="20m").rows
    assert rows.height == 5 and rows["chance"].is_between(0.05, 0.95).all()


def test_fair_values_are_near_true_worth(demo):
    valued = (
        demo.values(all=True)
        .rows.join(TRUTH.filter(season=LAST), on="player_id")
        .filter(col("minutes") >= 600)
    )
    logs = valued.select(col("fair_value", "worth").log(), "age", "competition")
    by_league_and_age = col("worth").mean().over("competition", col("age") // 4)
    assert correlation(logs, "fair_value", "worth") > max(0.7, correlation(logs, by_league_and_age, "worth"))


def test_plans_buy_abler_men_than_those_whom_they_push_out(demo):
    players = demo.profiles.filter(season=LAST).join(TRUTH, on=["player_id", "season"])
    weakest = players.group_by("team", "position").agg(pushed_out=pl.min("ability"))
    gains = []
    for team in players["team"].unique().sort()[::3]:
        signings = demo.plan(team, budget="20m").rows.select("player_id", "cost", team=pl.lit(team))
        assert signings["cost"].sum() <= 20e6
        bought = signings.join(players.drop("team"), on="player_id").join(weakest, on=["team", "position"])
        gains += (bought["ability"] - bought["pushed_out"]).to_list()
    assert len(gains) > 20 and sum(gains) / len(gains) > 0.5
    assert demo.squad(team).rows.height == 22
