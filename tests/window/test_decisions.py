"""The advice on a club's own players, and league points."""

from dataclasses import replace

import polars as pl
import pytest
from made_up_exports import export
from polars import col
from squad_table import edited, imported

from scoutline import Workspace
from scoutline.domain.positions import NAMES
from scoutline.models.squads.advice import Case
from scoutline.models.squads.points import Season

US, DECISIONS = "Bundesliga club 3", "Keep, renew, sell or release"
STARTER = Case(26, False, "first choice", 1, 1, 0.8, False, 3, 5e6, 5e6, 4.5e6, 4e6, 4e6)
SPARE = {"place": None, "lead": -12, "potential": -12, "chance": 0.1}


@pytest.mark.parametrize(
    ("facts", "advice"),
    [
        ({}, "keep"),
        ({"ends": True}, "renew"),
        ({"years_left": 1}, "renew"),
        ({"age": 31, "fee": 9e6, "fee_in_a_year": 5e6}, "sell"),
        ({"age": 31, "fee": 9e6, "fee_in_a_year": 5e6, "replacement_fee": None}, "keep"),
        (SPARE, "sell"),
        (SPARE | {"fee": 1e5}, "release"),
        (SPARE | {"ends": True}, "release"),
        (SPARE | {"age": 20, "potential": 0}, "loan out"),
        (SPARE | {"age": 20, "potential": 0, "ends": True}, "renew"),
    ],
)
def test_each_kind_of_player_gets_his_advice(facts, advice):
    assert replace(STARTER, **facts).advice == advice


def test_every_player_has_advice_with_a_reason(league, cli):
    run = cli("--workspace", league.store.workspace, "squad", US, "--table", "decisions", "--format", "csv")
    rows, squad = run.rows(), league.squad(US).rows
    assert sorted(rows["player_id"]) == sorted(squad["player_id"]) and rows["at_stake"].is_sorted(
        descending=True
    )
    assert rows["reason"].str.contains(r"^He .+\.$").all()
    both = rows.join(squad, on="player_id")
    assert set(both.filter(status="contract ends")["advice"]) <= {"renew", "release"}
    assert set(both.filter(col("place").str.ends_with("first choice"))["advice"]) <= {"keep", "renew", "sell"}
    best = both.sort("points_lost").row(-1, named=True)
    without = league.squad(US, leaving=best["player_id"]).details["The side's level"]["points_gain"][1]
    assert -without == pytest.approx(best["points_lost"], abs=0.5)


@pytest.mark.parametrize("club", range(8))
@pytest.mark.parametrize("let_expire", [False, True])
def test_the_advice_describes_the_side_on_the_pitch(league, club, let_expire):
    answer = league.squad(f"Bundesliga club {club}", let_expire=let_expire)
    both = answer.rows.join(answer.details[DECISIONS], on="player_id")
    for place, stays, reason in both["place", "stays", "reason"].rows():
        if not stays:
            assert not reason.startswith(("He is our", "He is neither"))
        elif place is None:
            assert not reason.startswith(("He is our", "He would be"))
        elif "potential" not in reason:
            rank = "reserve" if place.endswith("cover") else "first-choice"
            assert reason.startswith(f"He is our {rank} {NAMES[place[:2]]}")


def test_two_borrowed_keepers_are_not_both_promised_the_goal(import_table, table):
    keepers = table.filter(col("Team").str.contains("^Bundesliga club [013]"), Position="GK")
    lent = keepers.filter(col("Team") != US).sort("Market value")["Player"][-2:].to_list()
    is_lent = col("Player").is_in(lent)
    table = table.with_columns(
        pl.when(is_lent).then(pl.lit("yes")).otherwise(pl.lit("no")).alias("On loan"),
        pl.when(is_lent).then(pl.lit(US)).otherwise("Team").alias("Team"),
        pl.when(is_lent).then(26).otherwise("Age").alias("Age"),
    )
    answer = import_table(table).squad(US)
    ours = answer.rows.filter(place="GK first choice")["player"].item()
    reasons = answer.details[DECISIONS].filter(col("player").is_in(lent))["reason"]
    promised = [reason for reason in reasons if "first-choice goalkeeper" in reason]
    assert len(promised) == 1 and f"in place of {ours}" in promised[0]


def test_a_weak_young_player_is_lent_to_a_weaker_club(import_table, table):
    boy = table.filter(Team="2. Bundesliga club 0").sort("Market value")["Player"][1]
    changed = {"Team": US, "Competition": "Bundesliga", "Age": 20, "Contract expires": "2027-06-30"}
    table = edited(table, boy, **changed)
    figures = [
        name for name in table.select(pl.selectors.numeric()).columns if name != "Age" and "%" not in name
    ]
    cut = pl.when(col("Player") == boy).then(0.1).otherwise(1)
    dataset = import_table(
        table.with_columns(
            (col(figures) * cut).round(),
        )
    )
    his = dataset.squad(US).details[DECISIONS].filter(player=boy).row(0, named=True)
    assert his["advice"] == "loan out" and his["loan_clubs"]
    assert all(club.startswith("2. Bundesliga") and club in his["reason"] for club in his["loan_clubs"])


@pytest.mark.parametrize(("years_ago", "is_named"), [(1, True), (3, False)])
def test_a_man_on_loan_elsewhere_may_be_ours_only_if_he_played_here_lately(tmp_path, years_ago, is_named):
    then, now = (export(60, luck).with_columns(pl.lit("no").alias("On loan")) for luck in (0, 1))
    him = then.filter(Team="Club 0")["Player"][0]
    now = edited(now.with_columns(col("Age") + years_ago), him, **{"Team": "Club 1", "On loan": "yes"})
    imported(workspace := Workspace(tmp_path / "ws"), then, season=f"{2023 - years_ago}/{24 - years_ago}")
    dataset = imported(workspace, now)
    assert dataset.profiles.filter(player=him)["player_id"].is_duplicated().to_list() == [True, True]
    assert any(him in note and "still ours" in note for note in dataset.squad("Club 0").notes) == is_named


def test_nobody_counts_on_a_man_who_spent_the_season_elsewhere(import_table):
    rows = export(60).with_columns(col("Team").alias("Team within selected timeframe"))
    away = rows.filter(Team="Club 1").sort("Minutes played")["Player"][-1]
    dataset = import_table(
        rows.with_columns(Team=col("Player").replace_strict({away: "Club 0"}, default=col("Team")))
    )
    assert dataset.squad("Club 0").rows.filter(player=away).select("status", "place").row(0) == (
        "played elsewhere",
        None,
    )
    assert dataset.squad("Club 0", staying=away).rows.filter(player=away)["stays"][0]
    plan = dataset.plan("Club 0", budget="5m", sales="any")
    assert any(away in note and "another club" in note for note in plan.notes)
    assert away not in plan.details.get("Sales", plan.rows)["player"]


@pytest.mark.parametrize("club", range(0, 8, 2))
def test_a_needs_reason_is_true(league, club):
    answer = league.squad(f"Bundesliga club {club}")
    depth = answer.details["Each place against the league"]
    for need in answer.details["Needs"].to_dicts():
        for first in depth.filter(position=need["position"]).to_dicts():
            said = any(why.startswith(f"{first['first_choice']}:") and "under" in why for why in need["why"])
            assert said == (need["wanted_level"] - round(first["level_in_1"]) >= 2)
            if said and round(first["level_in_1"]) >= round(first["league_level"]):
                assert any("the league's usual regular but under our own" in why for why in need["why"])


def test_points_are_those_of_a_real_league():
    """The usual club of a league takes about 1.37 points a match, since a quarter of matches are drawn."""
    season = Season(60, 38)
    assert season.points(59).expected == pytest.approx(1.37 * 38, abs=2)
    assert season.points(20).low >= 0 and season.points(99).high <= 3 * 38
    gain = season.gain(2, 0.5)
    assert gain.low < gain.expected == pytest.approx(season.points(62).expected - season.points(60).expected)
