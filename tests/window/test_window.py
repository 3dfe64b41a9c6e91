"""From our club and its squad to a plan, as users ask for them."""

import polars as pl
import pytest
from fastapi.testclient import TestClient
from made_up_exports import export
from polars import col

from scoutline import InputError, Workspace
from scoutline.web.app import create_app

US = "Bundesliga club 3"


def best(rows, **facts):
    return rows.filter(**facts).sort("level").row(-1, named=True)


def test_our_club_is_the_default_everywhere(import_table, table, cli):
    import_table(table.head(60), "other")
    dataset = import_table(table)
    stranger, rival = (
        best(dataset.full_profiles, team=f"2. Bundesliga club {n}", position="CB")["player_id"]
        for n in (0, 1)
    )
    with pytest.raises(InputError, match="several datasets"):
        cli.workspace.dataset()
    assert cli("club", US, "--dataset", "league").code == 0
    assert set(cli("project", stranger, "--format", "csv").rows()["team"]) == {US}
    assert dataset.project(stranger, stay=True).rows["team"][0] == "2. Bundesliga club 0"
    assert dataset.replace(stranger).rows.equals(dataset.replace(stranger, for_team=US).rows)
    assert US in dataset.compare(stranger, rival).note_of("verdict")
    assert cli("squad", "--format", "csv").rows().height == 22
    assert cli("digest", "--seen").code == 0
    assert TestClient(create_app(cli.workspace), "http://localhost").get("/").url.path == "/d/league/squad"
    assert "not in dataset" in cli("squad", "--dataset", "other").err
    assert cli("club", "--forget").code == 0 and cli("squad", "--dataset", "league").code == 2


def test_the_squad_is_who_is_there_now(import_table):
    from made_up_exports import export

    rows = export(60).with_columns(
        col("Team").alias("Team within selected timeframe"), pl.lit("no").alias("On loan")
    )
    gone, lent = rows.filter(Team="Club 0")["Player"][:2]
    came = rows.filter(Team="Club 1")["Player"][0]
    rows = rows.with_columns(
        Team=col("Player").replace_strict({gone: "Club 2", came: "Club 0"}, default=col("Team")),
        **{"On loan": col("Player").replace_strict({lent: "yes"}, default="no")},
    )
    squad = import_table(rows).squad("Club 0").rows
    assert set(squad["player"]) == set(rows.filter(Team="Club 0")["Player"])
    assert squad.filter(player=lent).select("status", "place").row(0) == ("loan ends", None)


def test_losing_both_keepers_is_the_first_need_and_a_signing_mends_it(league):
    keepers = league.squad(US).rows.filter(position="GK")["player_id"].to_list()
    answer = league.squad(US, leaving=keepers)
    assert answer.details["Needs"]["position"][0] == "GK" and answer.figure()
    loss = answer.details["The side's level"]["from_your_changes"][1]
    new = best(league.full_profiles.filter(col("team") != US), position="GK")["player_id"]
    mended = league.squad(US, leaving=keepers, signing=new)
    assert loss < -0.3 and mended.details["The side's level"]["from_your_changes"][1] > loss + 0.3
    assert mended.rows.filter(player_id=new)["place"][0] == "GK first choice"
    assert set(league.squad(US, leaving=keepers, need=1).rows["position"]) == {"GK"}


def test_teams_that_play_alike_are_found(league):
    rows = league.teams(like="2. Bundesliga club 0").rows
    assert rows.height == 16 and rows["likeness"][0] == 100
    assert rows.filter(col("team").str.contains("club [01]"))["style"].str.contains("plays long").all()
    assert rows["team"][1][-1] in "01"
    by_league = dict(rows.group_by("competition").agg(col("strength").mean()).rows())
    assert by_league["Bundesliga"] > by_league["2. Bundesliga"] + 4


@pytest.mark.parametrize("budget", [0, 8e6, 20e6, 90e6])
def test_a_plan_keeps_every_limit(league, budget):
    limits = {"max_age": 27, "max_foreign": 1, "wage_budget": "150k", "max_signings": 3, "beyond_reach": True}
    answer = league.plan(US, budget=budget, **limits)
    rows = answer.rows
    assert rows["cost"].sum() <= budget and rows["wage"].sum() <= 150e3 and (rows["age"] <= 27).all()
    assert rows.height <= 3 and (rows["nation"] != "Germany").sum() <= 1 and US not in rows["team"]
    assert rows["team"].is_unique().all()
    budgets = answer.details["With less or more money"]
    assert budgets["gain"].is_sorted() and rows.height
    assert budgets.filter(budget=budget)["gain"][0] == pytest.approx(rows["gain"].sum(), abs=0.02)
    assert set(rows["kind"]) <= {"transfer", "free", "loan"} and not rows.filter(kind="free")["cost"].sum()


def test_the_plans_gain_is_what_the_squad_shows(league):
    rows = league.plan(US, budget="40m", years=1).rows
    effect = league.squad(US, signing=rows["player_id"].to_list()).details["The side's level"]
    assert rows.height and effect["from_your_changes"][1] == pytest.approx(rows["gain"].sum(), abs=0.03)


def test_targets_are_pinned_and_ruled_out_and_sales_pay(league):
    first = league.plan(US, budget="30m").rows["player_id"][0]
    assert first not in league.plan(US, budget="30m", rule_out=first).rows["player_id"]
    star = best(league.full_profiles.filter(col("team") != US), position="ST")["player_id"]
    pinned = league.plan(US, budget="30m", pin=f"{star}=29m").rows
    assert pinned.filter(player_id=star)["cost"][0] == 29e6 and pinned["cost"].sum() <= 30e6
    with pytest.raises(InputError, match="break a limit"):
        league.plan(US, budget="30m", pin=f"{star}=31m")
    spare = league.squad(US).rows.sort("level")["player_id"][0]
    for how in ("sell", "may_sell"):
        answer = league.plan(US, budget=0, max_free=0, max_loans=0, **{how: f"{spare}=40m"})
        assert 0 < answer.rows["cost"].sum() <= 40e6 and answer.details["Sales"]["fee"].to_list() == [40e6]
    assert "Sales" not in league.plan(US, budget=0, may_sell=f"{spare}=1k").details


def test_the_head_to_head_leads_with_the_better_man(league, cli):
    regulars = league.full_profiles.filter(col("minutes") > 900, position="ST").sort("level")
    worst, top = regulars["player"][0], regulars["player"][-1]
    run = cli("--workspace", league.store.workspace, "compare", worst, top, "--for", US)
    assert run.out.startswith(f"{top} is clearly the better player for {US}")
    answer = league.compare(*regulars["player"][[9, 10]])
    assert answer.details["Who is better for us"]["better"].is_between(0.3, 0.7).all()
    assert answer.rows.columns[:3] == ["metric", *regulars["player"][[9, 10]]]


def test_a_role_profile_is_its_weights_and_thresholds(import_table, table, cli):
    dataset = import_table(table)
    him = best(dataset.full_profiles, position="CM")["player_id"]
    brief = {
        "position": "DM",
        "weights": {"progression": 3},
        "where": "progressive_passes>=p50",
        "max_age": 30,
    }
    dataset.role.save("Our 6", **brief)
    rows = Workspace(dataset.store.workspace).dataset().replace(him, role="our 6").rows
    assert rows.height and rows.equals(dataset.replace(him, **brief).rows)
    assert dataset.replace(him, role="our 6", position="CM").rows["position"].unique().to_list() == ["CM"]
    assert cli("role", "delete", "our 6").code == 0 and cli("replace", him, "--role", "our 6").code == 2


def test_a_percentile_is_among_the_regulars_of_his_position_and_league(league):
    peers = league.profiles.filter(col("minutes") >= 450, position="CB", competition="Bundesliga")
    rate = col("progressive_passes") / col("minutes")
    found = league.search(
        position="CB", competition="Bundesliga", where="progressive_passes>p50", top=99
    ).rows
    assert set(found["player"]) == set(peers.filter(rate > rate.median())["player"])


def test_every_usual_role_finds_players(simulated):
    roles = simulated.role.list().rows
    assert roles.height >= 12
    for role in roles.filter(col("position").list.first().is_in(["CB", "ST", "W", "FB"])).to_dicts():
        assert role["where"] and simulated.search(role=role["role"]).rows.height, role


@pytest.mark.parametrize(
    "address",
    [
        "squad",
        f"squad?team={US}&let_expire=true",
        f"plan?team={US}",
        f"plan?team={US}&budget=30m",
        "teams",
        "values",
        "roles",
    ],
)
def test_the_pages_open_and_the_api_answers(league, address):
    client = TestClient(create_app(Workspace(league.store.workspace)), "http://localhost")
    client.get("/api/datasets/league/values")
    assert client.get(f"/d/league/{address}").status_code == 200
    needs_more = address in ("squad", f"plan?team={US}")
    assert client.get(f"/api/datasets/league/{address}".replace("roles", "role/list")).status_code == (
        400 if needs_more else 200
    )


def test_a_plan_follows_the_board_and_ends_in_a_pack(import_table, table, cli, tmp_path):
    dataset = import_table(table)
    first, second = dataset.plan(US, budget="40m").rows["player_id"][:2]
    cli.workspace.board.add(first, asking_price="1m")
    cli.workspace.board.add(second, stage="rejected")
    rows = cli("plan", US, "--budget", "40m", "--report", tmp_path / "plan.html", "--format", "csv").rows()
    assert rows.filter(player_id=first)["cost"][0] == 1e6 and second not in rows["player_id"]
    assert all(name in (tmp_path / "plan.html").read_text("utf-8") for name in rows["player"])


def test_a_promoted_club_is_seen_in_its_new_league(tmp_path):
    up, leagues = "2. Bundesliga club 0", ("Bundesliga", "2. Bundesliga")
    for number, name in enumerate(leagues):
        rows = (
            export(160)[80 * number :][:80]
            .with_row_index()
            .with_columns(
                Team=pl.format(f"{name} club {{}}", pl.col("index") % 4),
            )
        )
        now = pl.when(pl.col("Team") == up).then(pl.lit("Bundesliga")).otherwise(pl.lit(name))
        rows = rows.with_columns(pl.col("Team").alias("Team within selected timeframe"), Competition=now)
        rows.drop("index").write_csv(tmp_path / f"{name} 22-23.csv")
    (workspace := Workspace(tmp_path / "workspace")).import_files(sorted(tmp_path.glob("*.csv")), "world")
    dataset = workspace.dataset()
    for club, league in ((up, "Bundesliga"), ("2. Bundesliga club 1", "2. Bundesliga")):
        him = dataset.players(team=club)["player_id"][0]
        assert (
            dataset.project(him).rows["competition"][0] == league
            and f"({league}," in dataset.squad(club).title
        )
