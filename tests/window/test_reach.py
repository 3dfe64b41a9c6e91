"""Whom a club can hope to sign, and what its lists say of the rest."""

import io

import polars as pl
import pytest
from polars import col
from pypdf import PdfReader
from pyramid import as_an_export, pyramid

from scoutline import InputError, Workspace

LEAGUES = {"Germany3": -2.8, "Austria2": -3.0, "Honduras1": -2.9, "Poland2": -3.0}
NATIONS = {"Germany3": "Germany", "Austria2": "Austria", "Honduras1": "Honduras", "Poland2": "Poland"}
US = "Germany3 club 3"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A tenth of the German league is Austrian, and one German plays in Honduras. Poland's season is old."""
    spells, folder = pyramid(LEAGUES, clubs=8), tmp_path_factory.mktemp("reach")
    row = pl.int_range(pl.len()).over("competition")
    nation = (
        pl.when(col("competition") == "Germany3", row % 10 == 0)
        .then(pl.lit("Austria"))
        .when(col("competition") == "Honduras1", row == 10)
        .then(pl.lit("Germany"))
        .otherwise(col("competition").replace(NATIONS))
    )
    season = pl.when(competition="Poland2").then(pl.lit("2021/22")).otherwise("season")
    more = spells.select(Nation=nation, Competition="competition", Season=season)
    table = as_an_export(spells).hstack(more)
    table.write_csv(folder / "world.csv")
    workspace = Workspace(folder / "workspace")
    workspace.import_files(folder / "world.csv", "world", gender="men")
    return workspace.dataset("world")


def striker(world, team=US):
    return world.full_profiles.filter(team=team, position="ST").sort("level")["player_id"][-1]


def test_a_club_looks_where_its_league_buys(world):
    def found(**brief):
        rows = world.replace(striker(world), top=200, min_minutes=0, **brief).rows
        return set(rows.join(world.profiles, on=["player_id", "season"])["competition", "nation"].rows())

    assert {pair for pair in found() if pair[0] != "Germany3"} == {
        ("Austria2", "Austria"),
        ("Honduras1", "Germany"),
    }
    assert ("Honduras1", "Honduras") in found(beyond_reach=True) & found(country="Honduras")
    assert "beyond the reach" in world.replace(striker(world)).note_of("beyond_reach")
    assert "seldom buys from" in " ".join(world.plan(US, budget="5m").notes)


def test_a_ranking_can_keep_to_those_whom_our_club_could_get(import_table, table):
    dataset = import_table(table)
    with pytest.raises(InputError, match="needs our club"):
        dataset.ratings(within_reach=True)
    dataset.club(smallest := dataset.full_profiles.sort("club_score")["team"][0])
    everyone, ours = (dataset.ratings(within_reach=only).rows["player_id"] for only in (False, True))
    assert 0 < len(ours) < len(everyone)
    assert (
        not dataset.deal(everyone[0], for_team=smallest).rows["within_reach"][0] and everyone[0] not in ours
    )
    assert dataset.deal(ours[0], for_team=smallest).rows["within_reach"][0]


def test_a_saved_lists_pack_has_todays_facts(import_table, table, tmp_path):
    import_table(table)
    lists = Workspace(tmp_path / "workspace").shortlists
    first, second = lists.save("Nine", "Made Up30", top=3, max_value="60m").rows["player"][:2]
    price = pl.when(Player=first).then(222e6).otherwise("Market value").alias("Market value")
    import_table(table.with_columns(price))
    cover, listed = (
        page.extract_text() for page in PdfReader(io.BytesIO(lists.report("Nine").render("pdf"))).pages[:2]
    )
    text = " ".join(f"{cover} {listed}".split())
    assert "run it again" in " ".join(lists.show("Nine").notes)
    assert f"Recommended: {second}." in text and "€222m" in text and "no longer be on this list" in text


def test_packs_name_the_leagues_that_were_not_searched(world, tmp_path):
    world.plan(US, budget="5m", report=tmp_path / "plan.pdf")
    for content in (
        (tmp_path / "plan.pdf").read_bytes(),
        world.replace.report(striker(world), top=2).render("pdf"),
    ):
        text = " ".join(
            " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split()
        )
        assert "only older seasons: Poland2" in text


def test_the_depth_table_names_the_man_whose_level_it_shows(world):
    keeper = world.squad(US).rows.filter(position="GK").row(0, named=True)
    [depth] = [
        t for t in world.squad(US, leaving=keeper["player_id"]).details.values() if "cover" in t.columns
    ]
    place = depth.filter(position="GK").row(0, named=True)
    assert (place["now"], place["level"]) == (keeper["player"], keeper["level"])
    assert place["first_choice"] != keeper["player"]


def test_a_surname_is_enough_for_our_own_player(import_table, table):
    ours = "Bundesliga club 3"
    first = pl.int_range(pl.len()).over("Team") == 1
    name = pl.when(first).then(pl.format("Ab{} Namesake", pl.int_range(pl.len()))).otherwise("Player")
    dataset = import_table(table.with_columns(Player=name))
    with pytest.raises(InputError, match="players fit"):
        dataset.replace("namesake")
    dataset.club(ours)
    assert f"Namesake ({ours}" in dataset.replace("namesake").title
