"""
Each model against the truth of the offline demo's world, and against a simple rival. No real data is needed.
"""

import shlex
import shutil

import polars as pl
import pytest
from polars import col

from scoutline import Workspace
from scoutline.data.today import players_now
from scoutline.scouting.demo import demo_player, made_up_world
from scoutline.simulation.market import true_deals

WORLD = made_up_world()
TRUTH = WORLD.true_seasons().select(
    "player_id", "season", "ability", "worth", true_team="team", true_value="value"
)
FIRST, LAST_BUT_ONE, LAST = "2023/24", "2024/25", "2025/26"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("demo")).demo(offline=True)


@pytest.fixture(scope="module")
def regulars(demo):
    return demo.full_profiles.filter(col("minutes") >= 600).join(TRUTH, on=["player_id", "season"])


def correlation(rows, one, other):
    return rows.select(pl.corr(one, other)).item()


def miss(rows, guess, truth):
    """The mean error in logs: 0.3 is about a third."""
    return rows.select((guess / col(truth)).log().abs().mean()).item()


def test_the_demo_answers_and_says_that_it_is_made_up(demo, cli, monkeypatch):
    monkeypatch.setattr("scoutline.cli.output._PIPE_WIDTH", 80)  # A terminal of 80 by 24.
    folder = str(demo.snapshot.storage.folder.parents[1])
    run = cli("demo", "--offline", "--workspace", folder)
    assert run.code == 0 and "Made-up data" in run.out and "Successors to" in run.out
    screen = (run.out + run.err.partition("Next, try:")[2]).splitlines()
    assert len(screen) <= 24 and max(len(line.rstrip()) for line in screen) <= 80
    suggested = [shlex.split(line)[1:] for line in screen if line.startswith("  scoutline ")]
    assert "simulated:" not in run.out + run.err and len(suggested) == 7
    assert [cli(*command, "--workspace", folder).code for command in suggested[:4]] == [0] * 4
    assert "Made-up data" in cli("players", "--format", "csv", "--workspace", folder).err


def test_the_world_has_moves_prices_contracts_and_ageing(regulars):
    assert (regulars["team"] == regulars["true_team"]).all()
    assert regulars["wage", "contract_until"].null_count().sum_horizontal().item() == 0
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


def test_potential_foretells_his_best_ability_better_than_level_and_age(demo):
    best = TRUTH.filter(col("season") > FIRST).group_by("player_id").agg(best=pl.max("ability"))
    young = (
        demo.as_of(FIRST)
        .full_profiles.filter(col("minutes") >= 600, col("age") <= 23)
        .join(best, "player_id")
    )
    with_years_to_grow = col("level") + 26 - col("age")
    rivals = (correlation(young, rival, "best") for rival in ("level", with_years_to_grow))
    assert young.height > 100 and correlation(young, "potential", "best") > max(0.55, *rivals)


def test_estimated_values_beat_old_prices_and_fill_in_missing_ones(demo):
    rows = demo.values(all=True).rows.join(TRUTH.filter(season=LAST), on="player_id")
    rows = rows.with_columns(team_mates=col("value").log().mean().over("team").exp())
    old, missing = rows.filter(col("value_date").dt.year() == 2025), rows.filter(col("value").is_null())
    assert old.height > 300 and missing.height > 30
    assert miss(old, col("estimated_value"), "true_value") < miss(old, col("value"), "true_value")
    assert miss(missing, col("estimated_value"), "true_value") < 0.7 * miss(
        missing, col("team_mates"), "true_value"
    )
    is_inside = col("true_value").is_between("estimated_low", "estimated_high")
    assert 0.72 < pl.concat([old, missing]).select(is_inside.mean()).item() < 0.9


def test_next_summers_fees_and_loans_are_foreseen(demo, tmp_path):
    deals = true_deals(WORLD)
    coming = deals.filter(season=LAST).select("player_id", "team", "is_loan", paid="fee")
    coming.select("player_id", "team").write_csv(moves := tmp_path / "moves.csv")
    rows = demo.as_of(LAST_BUT_ONE).deal(moves=moves).rows.join(coming, on="player_id")
    loans, sales = rows.filter("is_loan"), rows.filter(~col("is_loan"))
    usual = deals.filter(season=LAST_BUT_ONE).select((col("fee") / col("value")).median()).item()
    # Made-up fees follow the known price far more closely than real ones, so here this rival is the better.
    rival = miss(sales, usual * col("value").fill_null(col("value").median()), "paid")
    assert sales.height > 100 and miss(sales, col("fee"), "paid") < 1.2 * rival
    assert abs(sales.select((col("fee") / col("paid")).log().mean()).item()) < 0.1
    assert sales.select(col("paid").is_between("fee_low", "fee_high").mean()).item() > 0.8
    assert loans["loan_chance"].mean() > sales["loan_chance"].mean() + 0.15
    assert set(players_now(demo.view).filter("borrowed")["player_id"]) == set(loans["player_id"])


def test_the_second_week_fills_the_digest_once(demo, cli):
    shutil.copytree(demo.snapshot.storage.folder, cli.workspace.folder / "datasets" / demo.name)
    assert cli.workspace.digest().rows.is_empty()
    run = cli("demo", "--next-week")
    news = cli.workspace.digest(seen=True).rows
    assert run.code == 0 and "Made-up data" in run.out and {"minutes", "unscouted"} <= set(news["kind"])
    named = news.filter(kind="rising")["player_id"]
    assert len(named) >= 2 and set(named) <= set(WORLD.true_risers()["player_id"])
    assert "nothing new" in cli("demo", "--next-week").err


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
    assert set(demo.squad(team).rows["player_id"]) == set(players.filter(team=team)["player_id"])
