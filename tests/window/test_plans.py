"""A whole window: free signings, loans, renewals and sales, its limits, and saved scenarios."""

import html
import io
import re

import pytest
from fastapi.testclient import TestClient
from polars import col
from pypdf import PdfReader

from scoutline import InputError, Workspace
from scoutline.scouting.squads.questions import SALES
from scoutline.web.app import create_app

US, OWN, LIMITS = "Bundesliga club 3", "Renewals and departures", "Limits"


def staying(dataset, answer):
    """The squad after the plan, with each one's facts."""
    moves, sales = (
        answer.details[OWN].filter(col("move") != "renew"),
        answer.details.get("Sales", answer.rows[:0]),
    )
    ids = set(dataset.squad(US).rows.filter("stays")["player_id"]) - {
        *moves["player_id"],
        *sales["player_id"],
    }
    return dataset.profiles.filter(col("player_id").is_in([*ids, *answer.rows["player_id"]]))


def test_with_no_fees_it_signs_men_whose_contracts_end_and_says_so(league):
    answer = league.plan(US, budget=0, beyond_reach=True, max_loans=0)
    assert set(answer.rows["kind"]) == {"free"} and (answer.rows["contract_until"].dt.year() == 2023).all()
    assert all(
        any(name in note and "contract dates" in note for note in answer.notes)
        for name in answer.rows["player"]
    )
    assert league.plan(US, budget=0, max_free=0, max_loans=0).rows.is_empty()


def test_a_loan_and_any_cost_can_be_typed(league):
    him = league.plan(US, budget="40m", max_free=0, max_loans=0).rows["player_id"][0]
    rows = league.plan(US, budget="1m", pin=him, loan=him, cost=f"{him}=50k", wage=f"{him}=7k").rows.filter(
        player_id=him
    )
    assert rows.select("kind", "cost", "cost_basis", "wage").row(0) == ("loan", 50e3, "your figure", 7e3)


def test_nobody_is_signed_for_almost_nothing_and_points_follow_the_level(league):
    rows = league.plan(US, budget="900m", max_signings=11, beyond_reach=True).rows
    assert rows.height > 3 and rows["gain"].min() >= 0.069
    assert (
        rows.select(
            (col("points_gain_low") < col("points_gain")) & (col("points_gain") < col("points_gain_high"))
        )
        .to_series()
        .all()
    )
    assert rows["points_gain"].sum() == pytest.approx(rows["gain"].sum() * 34 * 0.07, rel=0.2)


def test_the_wage_bill_holds_with_the_renewals(league):
    bill = league.squad(US).rows["wage"].sum()
    answer = league.plan(US, budget="20m", wage_bill=round(0.95 * bill))
    after = staying(league, answer).filter(~col("player_id").is_in(answer.rows["player_id"].to_list()))
    assert "release" in answer.details[OWN]["move"]
    assert after["wage"].sum() + answer.rows["wage"].sum() <= 0.95 * bill


def test_a_club_that_must_sell_shows_its_estimates_and_leaves_no_place_empty(league):
    answer = league.plan(US, budget=0, must_raise="15m")
    sales = answer.details["Sales"]
    assert sales["fee"].sum() - answer.rows["cost"].sum() >= 15e6 and set(sales["cost_basis"]) == {"estimate"}
    assert "at our estimate" in " ".join(answer.notes) and "about" in answer.note_of("verdict")
    keepers = league.squad(US).rows.filter(position="GK")["player_id"].to_list()
    assert (
        league.plan(US, budget="60m", sell=keepers, max_signings=2).rows["position"].to_list() == ["GK"] * 2
    )
    assert (
        "nobody can fill these places: goalkeeper"
        in league.plan(US, budget=0, sell=keepers, max_signings=0).notes[1]
    )


def test_the_less_a_point_is_worth_the_more_resale_counts(league):
    def profit(**more):
        rows = league.plan(US, budget="40m", max_free=0, max_loans=0, **more).rows
        return (rows["resale_value"] - rows["cost"]).sum(), rows["gain"].sum()

    (usual, best), (thrifty, weaker) = profit(), profit(point_worth="100k")
    assert thrifty > usual and weaker < best


def test_registration_limits_are_kept_for_our_club(import_table, table, cli):
    dataset = import_table(table)
    dataset.club(US)
    now = dataset.profiles.filter(team=US)
    foreign, spare = (
        now.filter(col("nation") == "Brazil").height,
        dataset.squad().rows.filter(status="contract ends"),
    )
    limits = ["--max-squad", 22, "--max-squad-foreign", foreign, "--home-nation", "EU"]
    marks = [part for who in spare["player_id"] for part in ("--home-grown", who)]
    assert cli("registration", "set", *limits, "--min-home-grown", spare.height, *marks).code == 0
    with pytest.raises(InputError, match=r"Home-grown players must be at least 20 .* cannot be over"):
        dataset.plan(budget="90m", min_home_grown=20)
    after = staying(dataset, answer := dataset.plan(budget="90m", max_squad=23))
    assert answer.rows.height and after.height <= 23 and after.filter(nation="Brazil").height <= foreign
    assert set(spare["player_id"]) <= set(after["player_id"])
    assert cli("registration", "set", "--max-squad", "", "--not-home-grown", spare["player_id"][0]).code == 0
    kept = dataset.registration.show().row(0, named=True)
    assert (kept["max_squad"], len(kept["home_grown"]), kept["home_nation"]) == (
        None,
        spare.height - 1,
        ["EU"],
    )


def test_a_second_passport_counts(import_table, table):
    passports = col("Nation").replace({"France": "Brazil, Italy"}).alias("Passport country")
    dataset = import_table(table.with_columns(passports).drop("Nation"))
    found = dataset.players(passport="Italy", min_minutes=0)
    assert set(found["player"]) == set(table.filter(Nation="France")["Player"])
    assert dataset.plan(US, budget="90m", passport="ITA", max_foreign=0, home_nation="EU").rows.height
    assert dataset.plan(US, budget="90m", passport="ITA", max_foreign=0).rows.is_empty()


def test_a_plan_that_cannot_be_met_names_the_limit(league):
    one, two = league.plan(US, budget="90m").rows["player_id"][:2]
    with pytest.raises(InputError, match=r"at most €5m \(see budget\), but cannot be under €7m"):
        league.plan(US, budget="5m", pin=[f"{one}=3m", f"{two}=4m"])
    with pytest.raises(InputError, match=r"at most 1 \(see max_signings\), but cannot be under 2"):
        league.plan(US, budget="9m", pin=[f"{one}=3m", f"{two}=4m"], max_signings=1)
    with pytest.raises(InputError, match=r"at least €900m \(see must_raise\)"):
        league.plan(US, budget=0, must_raise="900m")


def test_a_signed_target_comes_off_the_budget(import_table, table, cli):
    dataset = import_table(table)
    dataset.club(US)
    him = dataset.plan(budget="40m").rows["player_id"][0]
    dataset.scenario.save("With him", budget="40m", pin=him)
    cli.workspace.board.add(him, stage="signed", asking_price="38m")
    answer = dataset.plan(budget="40m")
    assert dataset.plan(scenario="With him").rows.equals(answer.rows)
    assert answer.rows["cost"].sum() <= 2e6 and answer.details[LIMITS]["planned"][0] >= 38e6
    assert dataset.plan(budget="900m", max_signings=2).rows.height == 1
    with pytest.raises(InputError, match="€38m is already spent"):
        dataset.plan(budget="10m")


def test_a_man_who_has_just_signed_keeps_his_place_and_is_in_every_total(import_table, table, cli):
    dataset = import_table(table)
    dataset.club(US)
    asked = {"budget": "900m", "position": "GK", "beyond_reach": True}
    first = dataset.plan(**asked)
    able = [*first.rows[:1].to_dicts(), *first.details["Alternatives for each place"].to_dicts()]
    him, *_, best = sorted(able, key=lambda keeper: keeper["gain"])
    cli.workspace.board.add(him["player_id"], stage="signed", asking_price="800k")
    keepers = dataset.squad().rows.filter(col("status").ne_missing("signed"), position="GK")
    asked["leaving"] = keepers["player_id"].to_list()
    answer = dataset.plan(**asked)
    assert answer.rows["first_choice"].to_list() == [False]
    others = answer.details["Alternatives for each place"]
    assert best["player"] not in [*answer.rows["player"], *others["player"]]
    assert f"€800k is already spent, on {him['player']}" in answer.note_of("verdict")
    assert dataset.plan(**asked, pin=best["player_id"]).rows["ahead_of"][0] == him["player"]

    dataset.scenario.save("A", **asked)
    compared = dataset.scenario.compare().rows.row(0, named=True)
    assert compared["spent"] == answer.details[LIMITS]["planned"][0] == answer.rows["cost"].sum() + 8e5
    assert compared["signings"][0] == f"{him['player']} (already signed, €800k)"


def test_the_summary_says_whether_more_money_would_help(league):
    asked = {"max_signings": 2, "max_loans": 1, "max_free": 0, "beyond_reach": True}
    rich, poor = (league.plan(US, budget=budget, **asked) for budget in ("900m", "2m"))
    assert "almost nothing, because the plan has reached your limits on signings (2)" in rich.notes[0]
    more = float(re.search(r"could add up to ([\d.]+) points", poor.notes[0])[1])
    assert more == pytest.approx(rich.rows["points_gain"].sum() - poor.rows["points_gain"].sum(), abs=0.25)


def test_scenarios_are_kept_compared_and_shown_by_squad(import_table, table, cli):
    dataset = import_table(table)
    planned = dataset.plan(US, budget="30m", max_signings=2).rows
    assert cli("scenario", "save", "Plan A", US, "--budget", "30m", "--max-signings", 2).code == 0
    assert cli("scenario", "save", "plan a", US, "--budget", "1m").code == 2
    dataset.scenario.save("B", like="Plan A", rule_out=planned["player"][0])
    assert cli("currency", "GBP", "--rate", 2).code == 0
    again = Workspace(dataset.store.workspace).dataset()
    assert again.plan(scenario="plan a").rows.equals(planned)
    assert again.plan(scenario="plan a", max_signings=5).rows.height > 2
    assert set(again.squad(scenario="Plan A").rows.filter(status="signing")["player"]) == set(
        planned["player"]
    )
    b, a = again.scenario.compare().rows.to_dicts()
    assert (
        a["spent"] == planned["cost"].sum() and a["points_gain"] >= b["points_gain"] and a["budget"] == 30e6
    )
    assert planned["player"][0] not in " ".join(b["signings"])
    assert cli("scenario", "delete", "B").code == 0 and cli("plan", "--scenario", "B").code == 2
    assert cli("history", "undo").code == 0 and again.scenario.list().rows["scenario"].to_list() == [
        "B",
        "Plan A",
    ]


def test_a_scenario_outlives_the_sale_that_it_planned(import_table, table):
    dataset = import_table(table)
    him = dataset.squad(US).rows.filter("stays", position="CB").row(0, named=True)
    dataset.scenario.save("Sell", team=US, budget="9m", sell=f"{him['player_id']}=5m")
    assert dataset.scenario.compare().rows["raised"][0] == 5e6
    later = table.filter(Player=him["player"]).with_columns(col("Team").replace(US, "Bundesliga club 1"))
    later.write_csv(path := dataset.store.workspace.parent / "later.csv")
    workspace = Workspace(dataset.store.workspace)
    workspace.import_files(path, "league", season="2023/24")
    answer = workspace.dataset().plan(scenario="Sell")
    assert "Sales" not in answer.details
    assert f"No longer at the club: {him['player']}." in " ".join(answer.notes)
    assert him["player_id"] not in workspace.dataset().squad(scenario="Sell").rows["player_id"]
    with pytest.raises(InputError, match="is not at"):
        workspace.dataset().plan(US, budget="9m", sell=him["player"])


def test_a_saved_list_says_when_prices_have_changed(import_table, table, tmp_path):
    dataset, him = import_table(table), table["Player"][30]
    workspace = Workspace(dataset.store.workspace)
    for price in ("1m", "2m"):
        (tmp_path / "prices.csv").write_text(f"Player,Market value\n{him},{price}\n")
        workspace.dataset().link(tmp_path / "prices.csv")
        workspace.shortlists.save(f"At {price}", him)
    said = [" ".join(workspace.shortlists.show(name).notes) for name in ("At 1m", "At 2m")]
    assert ["run it again" in notes for notes in said] == [True, False]


def test_the_pages_share_a_scenario_and_pin_swaps(import_table, table):
    dataset = import_table(table)
    client = TestClient(create_app(Workspace(dataset.store.workspace)), "http://localhost")
    client.get("/api/datasets/league/values")
    answer = dataset.plan(US, budget="30m")
    other = answer.details["Alternatives for each place"].row(0, named=True)

    def follow(page, pattern):
        return client.get(html.unescape(re.search(pattern, page.text)[1]))

    def chosen(page):
        return re.findall(r'aria-label="Rule out: ([^"]+)"', page.text)

    page = client.get("/d/league/plan", params={"team": US, "budget": "30m"})
    assert chosen(page) == answer.rows["player"].to_list()
    page = follow(page, rf'aria-label="Pin: {other["player"]}"\s+href="([^"]+)"')
    assert other["player"] in chosen(page) and other["instead_of"] not in chosen(page)
    squad = follow(page, r'href="([^"]+)"[^>]*>\s*Squad</a>\s*<a[^>]*>Plan the')
    assert squad.text.count(">signing<") == len(chosen(page))
    assert chosen(follow(squad, r'href="([^"]+budget[^"]+)"[^>]*>Plan the window')) == chosen(page)

    typed = {"plan": page.url.query.decode(), "deal": f"transfer {other['player_id']}", "fee": "31m"}
    unmet = client.get("/d/league/plan/terms", params=typed).text
    assert "cannot be under €31m" in unmet and 'value="30m"' in unmet and "at 31m" in unmet


def test_changes_on_the_page_go_back_to_the_scenario_beside_a_colleagues(import_table, table):
    dataset = import_table(table)
    workspace = Workspace(dataset.store.workspace)
    client = TestClient(create_app(workspace), "http://localhost")
    client.get("/api/datasets/league/values")
    dataset.scenario.save("Plan A", US, budget="30m")
    page = client.get("/d/league/plan", params={"scenario": "plan a"}).text
    assert "Save the changes" not in page

    dataset.scenario.save("Plan A", like="Plan A", max_age=27, replace=True)
    ours = dataset.squad(US).rows.row(0, named=True)
    plan = html.unescape(re.search(r'name="plan" value="([^"]+)"', page)[1])
    typed = {"plan": plan, "deal": f"ours {ours['player_id']}", "fee": "7m"}
    page = client.get("/d/league/plan/terms", params=typed).text
    assert f"<b>{ours['player']}</b>: €7m" in page

    address, form = re.search(
        r'action="([^"]+)">((?:(?!<form).)*)Save the changes to Plan A', page, re.S
    ).groups()
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))
    assert "Save the changes" not in client.post(html.unescape(address), data=fields).text
    saved = dataset.plan(scenario="Plan A")
    assert saved.details[SALES]["player", "fee"].rows() == [(ours["player"], 7e6)]
    now = workspace.history().rows["now"][0]
    assert "max age 27" in now and f"sell {ours['player']} at €7,000,000" in now
    assert workspace.history.undo().rows["was"].to_list() == [now]


def test_the_pack_has_the_window_on_one_page_and_a_case_for_each(league, tmp_path):
    answer = league.plan(US, budget="10m", must_raise="12m", report=[tmp_path / "a.pdf", tmp_path / "a.xlsx"])
    reader = PdfReader(io.BytesIO((tmp_path / "a.pdf").read_bytes()))
    cover, *rest = (" ".join(page.extract_text().split()) for page in reader.pages)
    assert all(
        words in cover for words in ("The eleven", "Our needs", "From sales", "Points after", "our estimate")
    )
    assert answer.rows.height and len(rest) == answer.rows.height + 1
    assert "80% range" in rest[0] and not re.search(r"8 in 10|\d–-?\d|\d{3}\.\dk", " ".join([cover, *rest]))
    for name, text in zip(answer.rows["player"], rest, strict=False):
        assert text.startswith(name) and all(words in text for words in ("Why him", "The risk", "The cost"))
