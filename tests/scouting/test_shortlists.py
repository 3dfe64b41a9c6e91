"""Nothing that a scout wrote goes astray."""

import json
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from squad_table import METRICS, edited, imported, squad_table

from scoutline import InputError

STRIKER = "Made Up000"
FIGURES = ["player", "season", "team", "age", "value", "similarity", "level", "confidence", "verdict", "note"]


@pytest.fixture
def lists(cli):
    table = edited(squad_table(100), "Made Up005", Player="David Oakwood")
    table = edited(edited(table, "Made Up010", Player="Bernard Oakwood"), "Made Up015", Player="O. Wickett")
    imported(cli.workspace, table, season="2022/23")
    cli.workspace.shortlists.save("nine", STRIKER, top=4, in_season="2022/23", max_age=34)
    return cli.workspace.shortlists


def test_a_namesake_is_not_taken_for_the_man_on_the_list(cli, lists):
    for name in ("Bernard Oakwood", "David Oakwood", "O. Wickett"):
        lists.add("nine", name)
    lists.remove("nine", "Bernard Oakwood")
    for name in ("Bernard Oakwood", "Someone Oakwood", "Harry Wickett"):
        assert "is not in shortlist" in cli("shortlist", "note", "nine", name, "Slow").err
        assert "is not in shortlist" in cli("shortlist", "remove", "nine", name).err
    lists.note("nine", "oakwood", "Quick")
    noted = lists.note("nine", "Ollie Wickett", "Tall").rows.drop_nulls("note")
    assert dict(noted["player", "note"].rows()) == {"David Oakwood": "Quick", "O. Wickett": "Tall"}


def test_notes_add_up_with_their_authors(cli, lists):
    him = lists.show("nine").rows["player"][0]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: lists.note("nine", him, f"Note {n}", f"Scout {n}"), range(8)))
    cli("shortlist", "note", "nine", him, "Another", "--author", "Scout 0")
    assert set(lists.show("nine").rows["note"][0].split("\n")) == {
        "Another",
        *(f"Note {n}" for n in range(8)),
    }
    lists.note("nine", him, "", "Scout 0")
    [exported] = json.loads(cli("shortlist", "export").out)
    notes = exported["entries"][0]["notes"]
    assert {(note["author"], note["text"]) for note in notes} == {
        (f"Scout {n}", f"Note {n}") for n in range(1, 8)
    }
    assert all(note["written"] for note in notes)


def test_a_list_finds_its_men_under_other_ids(cli, lists):
    before = lists.note("nine", lists.show("nine").rows["player"][0], "Seen twice").rows
    lists.remove("nine", before["player"][1])
    table = cli.workspace.dataset().profiles
    cli.workspace.remove("squad")
    with_ids = pl.read_csv(cli.workspace.folder.parent / "squad.csv").with_columns(
        id=pl.int_range(pl.len()) * 7 + 500
    )
    ids = imported(cli.workspace, with_ids, season="2022/23").profiles["player_id"]
    assert not set(ids) & set(table["player_id"])
    lists.refresh("nine")
    after = lists.show("nine").rows
    assert after["player", "note"].row(0) == (before["player"][0], "Seen twice")
    assert before["player"][1] not in after["player"] and set(after["player_id"]) <= set(ids)


def test_a_note_does_not_go_to_a_namesake_with_his_id(cli, lists):
    him = lists.add("nine", "David Oakwood", "Quick").rows.filter(player="David Oakwood").row(0, named=True)
    cli.workspace.remove("squad")
    table = pl.read_csv(cli.workspace.folder.parent / "squad.csv")
    data = imported(cli.workspace, edited(table, "David Oakwood", Age=35, Team="Abroad"), season="2022/23")
    assert data.find("David Oakwood")["player_id"] == him["player_id"]
    for step in (lists.show, lists.refresh, lambda name: lists.add(name, "David Oakwood")):
        step("nine")
        noted = lists.show("nine").rows.drop_nulls("note")
        assert noted["status", "age", "player_id"].rows() == [("lost", him["age"], None)]
    assert lists.report("nine").rows["note"].is_null().all()


def test_the_pack_equals_the_list_after_a_new_season(cli, lists):
    shown = lists.note("nine", lists.show("nine").rows["player"][2], "Seen twice").rows
    imported(cli.workspace, squad_table(100, luck=5), season="2023/24")
    pack = lists.report("nine")
    assert pack.rows.select(FIGURES).rows() == shown.select(FIGURES).rows()
    page = pack.render("html").decode()
    assert "Made-up League · 2022/23" in page and "Made-up League · 2023/24" not in page
    assert f"{shown['player'][0]} is the best fit" in page


def test_run_again_moves_on_and_keeps_in_view_those_who_dropped_out(cli, lists):
    him = lists.show("nine").rows["player"][0]
    lists.note("nine", him, "Seen twice")
    table = pl.read_csv(cli.workspace.folder.parent / "squad.csv")
    imported(cli.workspace, squad_table(100, 5).with_columns(table["Player"]).filter(pl.col("Player") != him))
    for _ in range(2):
        lists.refresh("nine")
        rows = lists.show("nine").rows
        assert rows["season", "status"].rows() == [("2023/24", "listed")] * 4 + [("2022/23", "dropped out")]
        assert rows["player", "rank", "note"].row(-1) == (him, None, "Seen twice")


def test_a_list_that_names_its_season_moves_on_when_asked(cli, lists):
    imported(cli.workspace, squad_table(100, luck=5))
    lists.save("old", STRIKER, season="2022/23", in_season="2022/23")
    assert "--latest moves it on" in cli("shortlist", "refresh", "old").err
    assert set(lists.show("old").rows["season"]) == {"2022/23"}
    cli("shortlist", "refresh", "old", "--latest")
    assert set(lists.refresh("old").rows["change"]) == {"same"}
    assert set(lists.show("old").rows["season"]) == {"2023/24"}


def test_a_removal_can_be_undone(cli, lists):
    before = lists.show("nine").rows
    lists.remove("nine", before["player"][1])
    assert cli("shortlist", "restore", "nine", before["player"][1]).code == 0
    assert lists.show("nine").rows.drop("version").equals(before.drop("version"))


def test_put_back_after_run_again_puts_him_back_in_his_place(lists):
    before = lists.show("nine").rows
    lists.remove("nine", before["player"][1])
    lists.refresh("nine")
    after = lists.restore("nine", before["player"][1]).rows
    assert after.select(FIGURES[:-3]).row(1) == before.select(FIGURES[:-3]).row(1)


def test_a_list_keeps_the_club_that_it_was_made_for(cli, lists):
    data = cli.workspace.dataset()
    lists.save("made for club 0", STRIKER, top=2)
    data.club("Club 7")
    added = lists.add("made for club 0", "David Oakwood").rows.filter(player="David Oakwood")["chance"][0]
    everyone = {"top": 100, "beyond_reach": True, "level_weight": 0}
    rows = {club: data.replace(STRIKER, for_team=club, **everyone).rows for club in ("Club 0", "Club 7")}
    chances = {club: found.filter(player="David Oakwood")["chance"].item() for club, found in rows.items()}
    assert added == chances["Club 0"] != chances["Club 7"]
    lists.refresh("made for club 0")
    assert lists.show("made for club 0").title.endswith("for Club 0")
    assert lists.save("later", STRIKER).title.endswith("for Club 7")


def test_a_player_is_added_in_the_season_that_his_name_box_shows(cli, lists):
    cameo = dict.fromkeys(METRICS, 0) | {"Minutes": 15, "Passes": 4}
    later = edited(squad_table(100, luck=5), "Made Up005", Player="David Oakwood", **cameo)
    imported(cli.workspace, later.with_columns(pl.col("Age") + 1))
    lists.save("new", STRIKER, top=1)
    for answer in (lists.add("new", "David Oakwood"), lists.refresh("new") and lists.show("new")):
        assert answer.rows.filter(player="David Oakwood")["season"].to_list() == ["2022/23"]
    asked = lists.add("new", "David Oakwood", season="2023/24").rows
    assert asked.filter(player="David Oakwood")["season"].to_list() == ["2023/24"]


def test_one_damaged_list_hides_no_other(cli, lists):
    lists.save("ten", STRIKER)
    with cli.workspace.records.writing() as records:
        records.database.execute("UPDATE records SET body = '{' WHERE key = 'nine'")
    (old := cli.workspace.folder / "shortlists").mkdir()
    (old / "older.json").write_text('{"name": "ol')
    listed = cli("shortlist", "list", "--format", "csv").rows()
    assert listed["shortlist", "players"].rows() == [("nine", None), ("older", None), ("ten", 10)]
    for name in ("nine", "older"):
        with pytest.raises(InputError, match="damaged"):
            lists.refresh(name)
        lists.delete(name)
    assert lists()["shortlist"].to_list() == ["ten"]


def test_records_of_a_newer_format_are_left_alone(cli, lists):
    with cli.workspace.records.writing() as records:
        records.database.execute("PRAGMA user_version = 99")
    before = cli.workspace.records.path.read_bytes()
    assert "newer Scoutline" in cli("shortlist", "refresh", "nine").err
    assert cli.workspace.records.path.read_bytes() == before
