"""A player's club, age, level, projected level, chance and price are the same wherever he is shown."""

import html
import random
import re
import shutil

import polars as pl
import pytest
from pyramid import as_an_export, pyramid

from scoutline import Workspace
from scoutline.domain.columns import show

FIGURES = ("team", "age", "level", "projected_level", "potential", "chance", "value", "estimated_value")
# Each league's name for the two seasons of the made-up world, and how much of the second has been played.
CALENDARS = {
    "Bundesliga": (("2022/23", "2023/24"), 1.0),
    "Eliteserien": (("2023", "2024"), 0.12),
    "Eredivisie": (("2022/23",), 1.0),
}


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """Its leagues end in different seasons, and one has only just begun its last."""
    folder = tmp_path_factory.mktemp("uneven")
    world = pyramid({"Bundesliga": 0.0, "Eredivisie": -1.0, "Eliteserien": -1.5}, (0, 1), clubs=6, moving=0.4)
    world = world.with_columns(age=19 + pl.col("player_id").cast(int) % 12 + pl.col("season"))
    for (league, year), spells in world.group_by("competition", "season"):
        seasons, played = CALENDARS[league]
        if year < len(seasons):
            counts = pl.col("minutes", "matches", "goals", "xg", "assists", "^progressive_.*$")
            spells = spells.with_columns((counts * (played if year else 1)).ceil())
            table = as_an_export(spells).with_columns(
                Competition=pl.lit(league), Season=pl.lit(seasons[year])
            )
            table.insert_column(0, spells["player_id"].alias("Player id"))
            table.write_csv(folder / f"{league}-{year}.csv")
    workspace = Workspace(folder / "workspace")
    workspace.import_files(sorted(folder.glob("*.csv")), "world", gender="men")
    return workspace


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page.text)).split())


def check(workspace, client, club, leagues, players=3):
    """Returns how many of those checked are listed in another season than their pages open in."""
    data, chance = workspace.dataset("world"), random.Random(0)
    data.club(club)
    outgoing = data.squad().rows.filter(position="CB").sort("minutes")["player_id"][-1]
    brief = {"top": 40, "beyond_reach": True, "min_minutes": 200, "country": leagues}
    listed = data.replace(outgoing, **brief).rows
    usual = data.names.default_seasons.rename({"season": "usual"})
    listed = listed.join(usual, on="player_id").sort(pl.col("usual") == pl.col("season"), "rank").to_dicts()
    chosen = [*listed[: players - 1], chance.choice(listed)]
    workspace.shortlists.save("All", outgoing, dataset="world", **brief)
    saved, pack = workspace.shortlists.show("All").rows, data.replace.report(outgoing, **brief).rows
    from_api = client.get("/api/datasets/world/replace", params={"player": outgoing, **brief}).json()["rows"]
    page = client.page("/d/world/replace", params={"player": outgoing, **brief}).text

    for him in chosen:
        who, rival = him["player_id"], next(o["player_id"] for o in listed if o is not him)
        projected = data.project(who).rows.filter(metric="level").row(0, named=True)
        decisions = (
            data.compare(*pair).details["Who is better for us"] for pair in ((who, rival), (rival, who))
        )
        tables = {
            "saved list": saved,
            "pack": pack,
            "API": pl.DataFrame(from_api, infer_schema_length=None),
            "why not": data.replace.why_not(outgoing, who, **brief).rows,
            "values": data.values(who).rows,
            "players": data.players(column=["age", "level", "value"], position="CB", country=leagues),
            "rankings": data.ratings(method="level", position="CB").rows,
            "plan": data.plan(budget="900m", pin=who, max_signings=1).rows,
            **{f"compare {n}": table for n, table in enumerate(decisions)},
        }
        seen = {place: table.filter(player_id=who).to_dicts() for place, table in tables.items()}
        seen["project"] = [{"projected_level": projected["projected"], "chance": projected["chance"]}]
        for place, rows in seen.items():
            assert rows or place in ("players", "rankings"), place
            for key in (key for row in rows for key in FIGURES if key in row):
                assert show(rows[0][key], key) == show(him[key], key), (place, key, who)
        assert seen["why not"][0]["rank"] == him["rank"]
        assert seen["compare 0"] == seen["compare 1"]

        row = page.partition(f'id="row-{who.replace(":", "%3A")}-')[2].partition("</details>")[0]
        panel = client.page(html.unescape(re.search(r'data-load="([^"]*projection[^"]*)"', row)[1]))
        tab = client.page("/d/world/project", params={"player": who})
        for shown in (panel, tab):
            assert re.search(r"is a regular:? (\S+%)", text_of(shown))[1] == show(him["chance"], "chance")
        own = text_of(client.page("/d/world/player", params={"player": who}))
        assert f"Level {him['level']:.0f} Potential {him['potential']:.0f} Age {him['age']}" in own
        assert f" · {him['team'] or 'No club'}" in own
        assert re.search(f"Value (≈ )?{re.escape(show(him['estimated_value'], 'value'))}", own)
    return sum(him["usual"] != him["season"] for him in chosen)


def test_in_a_world_whose_leagues_end_in_different_seasons(uneven, connect):
    assert check(uneven, connect(uneven), "Bundesliga club 0", ("Norway", "Germany")) >= 2


def test_on_real_exports(real_data, tmp_path, connect):
    shutil.unpack_archive(real_data / "world/exports.tar.xz", tmp_path)
    files = [
        f for f in (tmp_path / "exports").iterdir() if re.match("Eliteserien|OBOS|Superliga 2|J1", f.name)
    ]
    (workspace := Workspace(tmp_path / "workspace")).import_files(files, "world")
    assert check(workspace, connect(workspace), "Sogndal", ("Norway", "Japan")) >= 2


def test_a_need_keeps_next_seasons_league_and_leaves_out_finished_leagues(uneven, connect):
    data = uneven.dataset("world")
    found = data.squad("Bundesliga club 1", league="Eliteserien", need=1).rows
    first = found.row(0, named=True)
    club = data.clubs.filter(team="Bundesliga club 1")["club_id"][0]
    alone = data.project(first["player_id"], to=club, to_competition="Eliteserien").rows
    assert first["chance"] == alone["chance"][0]
    assert "2022/23" not in found["season"]


def test_a_weaker_league_is_weaker_than_the_buyers(uneven):
    data = uneven.dataset("world")
    outgoing = data.players(position="CB", competition="Bundesliga", sort="minutes")["player_id"][0]
    for club, is_weaker in (("Bundesliga club 1", True), ("Eliteserien club 1", False)):
        rows = data.replace(outgoing, for_team=club, competition="Eliteserien", top=30).rows
        assert any("a weaker league" in caveats for caveats in rows["caveats"].to_list()) == is_weaker


def test_after_an_import_a_pack_still_finds_the_leagues_of_both_calendars(uneven, tmp_path):
    shutil.copytree(uneven.folder, tmp_path / "copy")
    workspace = Workspace(tmp_path / "copy")
    outgoing = workspace.dataset("world").players(position="CB", competition="Bundesliga", sort="minutes")
    brief = {"top": 40, "beyond_reach": True, "min_minutes": 200}
    saved = workspace.shortlists.save("Both", outgoing["player_id"][0], dataset="world", **brief).rows
    assert saved["season"].n_unique() > 1
    newer = pl.read_csv(uneven.folder.parent / "Bundesliga-1.csv").with_columns(pl.col("Minutes") + 1)
    newer.write_csv(tmp_path / "Bundesliga-1.csv")
    workspace.import_files(tmp_path / "Bundesliga-1.csv", "world", gender="men")
    pack = workspace.shortlists.report("Both").render("html").decode()
    assert "run it again" in pack and pack.count("no longer be on this list") < 5
