"""What a newcomer meets: short notes, the famous player first, and no dead ends."""

import json
import re

import polars as pl
import pytest
from lxml import html
from made_up_exports import export
from squad_table import edited, squad_table

from scoutline import Workspace
from scoutline.domain.text import in_a_sentence
from scoutline.web.pages import explore

SCRIPT = {"X-Scoutline": "1"}
OLD_LEAGUES = [f"Old League {letter}" for letter in "ABCDE"]


def words(element):
    return " ".join(element.text_content().split())


def opened(client, path, **query):
    return html.fromstring(client.page(path, params=query).raise_for_status().text)


@pytest.fixture
def site(tmp_path, connect):
    """One league of today, with namesakes, and five of which only an old season is held."""
    today = squad_table(60).with_columns(Competition=pl.lit("Top League"), Season=pl.lit("2023/24"))
    for number, (name, team, value) in enumerate(
        [
            ("Son", "Lowtown", 2e5),
            ("Heung-Min Son", "Bigcity", 5e7),
            ("A. Robertson", "Bigcity", 9e7),
            ("Rodri", "Lowtown", 1e5),
            ("Rodri", "Bigcity", 9e7),
            ("Rodrigo Paz", "Mill", 9.5e7),
        ]
    ):
        today = edited(today, f"Made Up{number:03d}", Team=team, **{"Market value": value}, Player=name)
    old = squad_table(200).tail(100)
    old = old.with_columns(Competition=pl.Series(sorted(OLD_LEAGUES * 20)), Season=pl.lit("2019/20"))
    old = old.with_columns(Team=pl.col("Team") + " of " + pl.col("Competition"))
    pl.concat([today, old]).write_csv(tmp_path / "all.csv")
    (workspace := Workspace(tmp_path / "workspace")).import_files(tmp_path / "all.csv", "d", gender="men")
    return connect(workspace)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("son", ("Heung-Min Son", "Bigcity")),
        ("rodri", ("Rodri", "Bigcity")),
        ("rodri low", ("Rodri", "Lowtown")),
    ],
)
def test_search_offers_the_famous_player_first(site, typed, first):
    found = site.get("/api/datasets/d/search", params={"q": typed}).json()["rows"][0]
    assert (found["player"], found["team"]) == first


def test_search_offers_the_famous_club_first(site):
    found = site.get("/api/datasets/d/clubs", params={"q": "i"}).json()["rows"]
    assert [club["team"] for club in found] == ["Bigcity", "Mill"]
    found = site.get("/api/datasets/d/clubs", params={"q": "club 1"}).json()["rows"]
    assert found[0]["team"] == "Club 1"


def test_skipped_leagues_and_the_brief_are_each_a_line_that_opens(site):
    page = opened(site, "/d/d/replace", player="Made Up010", max_age=30)
    lines = {words(note[0]): words(note[1]) for note in page.xpath("//details[contains(@class, 'opens')]")}
    assert all(name in lines["5 leagues left out for having only older seasons."] for name in OLD_LEAGUES)
    [brief] = [line for line in lines if line.startswith("Among")]
    assert "age 30 or under" in brief and len(brief) < 110 and "not at Club 10" in lines[brief]


def test_an_empty_ranking_names_the_season_that_would_fill_it(site):
    asked = {"competition": OLD_LEAGUES[0], "method": "level"}
    assert "Set “Season” to 2019/20" in words(opened(site, "/d/d/rankings", **asked, in_season="2023/24"))
    for season in ({}, {"in_season": "2019/20"}):
        assert opened(site, "/d/d/rankings", **asked, **season).xpath("//tbody/tr")


def test_a_merge_of_leagues_asks_first_and_comes_back_to_the_league(site):
    def leagues():
        return set(opened(site, "/d/d/leagues").xpath("//tbody//*[@id]/@id"))

    before, form = leagues(), {"competition": "Old League B", "rename": "top league"}
    question = site.post("/d/d/leagues", data=form, headers=SCRIPT).json()["question"]
    assert "Old League B and Top League" in question and leagues() == before
    reply = site.post("/d/d/leagues", data=form | {"confirmed": "true"}, headers=SCRIPT).json()
    assert reply["done"] == "Old League B is now part of Top League."
    assert len(leagues()) == len(before) - 1 and reply["go"].partition("#")[2] in leagues()
    [field] = opened(site, "/d/d/leagues", competition="Top League").xpath("//label[input/@name='strength']")
    assert "points of level" in words(field)


@pytest.mark.parametrize("view", ["explore", "scatter"])
def test_the_gk_chip_draws_keepers(client, view):
    [plot] = opened(client, f"/d/league/{view}", position="GK").xpath("//player-plot/script")
    assert set(json.loads(plot.text)["named"]["position"]) == {"GK"}


def test_a_plot_spends_few_bytes_on_a_player_whom_it_does_not_name(client, monkeypatch):
    def plot():
        return opened(client, "/d/league/explore").xpath("//player-plot/script")[0].text

    everyone = json.loads(plot())["named"]["player_id"]
    monkeypatch.setattr(explore, "_NAMED", 0)
    assert len(everyone) > 100 and len(plot()) < 400 + 11 * len(everyone)


def test_one_lucky_pass_does_not_head_a_list_by_percentage(tmp_path, connect):
    rows = export().with_columns((60.0 + pl.int_range(pl.len()) / 2).alias("Accurate passes, %"))
    rows = edited(rows, "Made Up000", **{"Passes per 90": 0.1, "Accurate passes, %": 100.0})
    rows.write_csv(tmp_path / "Topliga 23-24.csv")
    (workspace := Workspace(tmp_path / "workspace")).import_files(tmp_path / "Topliga 23-24.csv", "d")
    page = opened(connect(workspace), "/d/d", sort="pass_pct")
    listed = page.xpath("//tbody//*[@class='who']//a/text()")
    assert listed[0] == "Made Up039" and "Made Up000" not in listed
    assert "fewer than 200 passes come last" in words(page)


def test_the_providers_name_stands_beside_ours(tmp_path, connect):
    export().with_columns(pl.lit(1.5).alias("Shot assists per 90")).write_csv(tmp_path / "Topliga 23-24.csv")
    (workspace := Workspace(tmp_path / "workspace")).import_files(tmp_path / "Topliga 23-24.csv", "d")
    client = connect(workspace)
    assert "Key passes (Wyscout: Shot assists)" in words(opened(client, "/d/d"))
    page = opened(client, "/d/d/player", player="Made Up000")
    assert "Our “Key passes” are Wyscout's “Shot assists”" in words(page)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_compares_sentence_and_table_give_the_same_chance(site, count):
    page = opened(site, "/d/d/compare", player=[f"Made Up0{n}0" for n in range(1, count + 1)])
    name, chance = re.search(r"The chance that (.*?) is the (?:better|best) is (\d+%)", words(page)).groups()
    [row] = page.xpath("//tr[starts-with(td, 'Chance that he is the')]")
    names = map(words, row.xpath("ancestor::table/thead/tr[1]/th[not(@colspan)]"))
    assert dict(zip(names, map(words, row[1:]), strict=True))[name] == chance


def test_a_list_shows_one_value_for_a_player(site):
    site.page("/d/d/replace?player=Made Up010")
    site.post("/do/shortlists/save?dataset=d&player=Made Up010", data={"name": "Ten"})
    lines = opened(site, "/shortlists/Ten").xpath("//*[contains(@class, 'entry')]//*[@class='who']/small[1]")
    assert {words(line).count("€") for line in lines} == {1}


def test_a_mistake_is_told_with_the_pages_own_field_and_no_id(site):
    def problem(page, **query):
        return site.get(f"/d/d/{page}", params={"player": "Made Up010", **query}, headers=SCRIPT).json()[
            "problem"
        ]

    assert problem("deal", years=99).startswith("“Years” can be")
    clubs = problem("project", to="Club 3 of Old")
    assert "Club 3 of Old League A (Old League A)" in clubs and not re.search(r"\w:\w|an id", clubs)


def test_a_box_for_a_club_is_announced_by_its_label(site):
    [box] = opened(site, "/d/d/replace", player="Made Up010").xpath("//input[@name='for']")
    assert (box.get("aria-label"), box.get("placeholder")) == ("For", "Club 10")


def test_a_label_keeps_its_capitals_within_a_sentence():
    labels = ["xG assisted", "Expected goals (xG)", "PPDA"]
    assert list(map(in_a_sentence, labels)) == ["xG assisted", "expected goals (xG)", "PPDA"]
