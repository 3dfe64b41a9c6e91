"""
Every later version must open these archives, so never make them again: add another beside them.

`format-1.tar.xz` holds a simulated league of two clubs over two seasons, and a shortlist with a note.
`format-1-whole.tar.xz` holds made-up events, tables, shots and prices, with corrected links and identities,
league strengths, a trained xG model and a shortlist. Its `expected.json` is what version 0.1.0 answered.
`format-2.tar.xz` is that workspace after changes by version 0.2.0, with updated exports, a club, a report, a
target and an account.
`format-2-department.tar.xz` holds a department's workspace of version 0.2.0 with every kind of record, its
backup and its two exports. Its `expected.json` is what that version answered.
"""

import json

import polars as pl
import pytest
from made_up_exports import export, later, shots
from released import unpack
from squad_table import squad_table

from scoutline import InputError, Workspace
from scoutline.scouting.shortlists.opened import open_list
from scoutline.store.accounts import holder_of, sign_in


def unpacked(name, folder):
    unpack(name, folder)
    return Workspace(folder)


def test_format_1(tmp_path):
    workspace = unpacked("format-1.tar.xz", tmp_path)
    dataset = workspace.dataset("made-up")
    assert dataset.made_up
    assert dataset.match_table.height == 4
    scored = dataset.imported_profiles["goals", "own_goals"].sum().sum_horizontal().item()
    assert scored == dataset.match_table["home_goals", "away_goals"].sum().sum_horizontal().item() > 0
    assert "Watch him again." in workspace.shortlists.show("successors").rows["note"]
    workspace.shortlists.refresh("successors")
    assert "Watch him again." in workspace.shortlists.show("successors").rows["note"]


def check_it_is_whole(workspace):
    expected = json.loads((workspace.folder / "expected.json").read_text())
    for name, rows in expected["profiles"].items():
        profiles = workspace.dataset(name).profiles.sort("player_id", "season")
        found = profiles["player_id", "season", "team", "minutes", "goals", "value", "wage"].rows()
        assert found == list(map(tuple, rows)), name
    assert workspace.dataset("shots").xg.shots().rows["xg"].sum() == pytest.approx(expected["xg"])
    links = workspace.dataset("priced").link().rows["player_id", "transfermarkt_id", "status"]
    assert links.rows() == list(map(tuple, expected["links"]))
    strengths = workspace.dataset("tables").ratings.leagues().rows
    assert strengths.filter(competition="South League")["strength"].to_list() == [0.6]
    listed = workspace.shortlists.show("nine").rows
    assert listed.select(*expected["shortlist"][0]).to_dicts() == expected["shortlist"]


def test_a_whole_workspace_of_format_1_opens_and_can_be_changed(tmp_path):
    workspace = unpacked("format-1-whole.tar.xz", tmp_path / "ws")
    check_it_is_whole(workspace)
    assert workspace.imports("tables").rows["kind", "season", "rows"].rows() == [
        ("tables", "2022/23", 60),
        ("tables", "2023/24", 60),
        ("tables", "2023/24", 30),
        ("prices", None, 1),
    ]

    # Each dataset is now built again from the imports that were worked out for it.
    squad_table(70).tail(10).write_csv(more := tmp_path / "more.csv")
    shots().write_csv(more_shots := tmp_path / "shots.csv")
    for name, path in (("tables", more), ("shots", more_shots)):
        workspace.imports(name, remove=workspace.import_files(path, name, season="2020/21").import_id)
    workspace.imports("priced", relabel=1, season="2022/23")
    workspace.imports("priced", remove=2)
    workspace.undo("priced")
    workspace.imports("events", relabel=1, competition="Renamed")
    assert set(workspace.dataset("events").profiles["competition"]) == {"Renamed"}
    check_it_is_whole(workspace)

    [removed] = open_list(workspace.department(), "nine").in_state("removed")
    assert removed.name not in workspace.shortlists.refresh("nine").rows["player"]
    assert "Too dear." in workspace.shortlists.add("nine", removed.name).rows["note"]


def test_format_2(tmp_path):
    workspace = unpacked("format-2.tar.xz", tmp_path)
    check_it_is_whole(workspace)
    assert workspace.reports().rows["author", "grade", "text"].rows() == [("Ana", 7, "Quick over ten yards.")]
    assert workspace.board().rows["asking_price"].to_list() == [2e6]
    assert sign_in(workspace.records, "Ana", "correct horse")

    def latest_minutes():
        return sorted(workspace.dataset().profiles.filter(season="2023/24")["minutes"])

    assert latest_minutes() == sorted(later(export(luck=1))["Minutes played"])
    workspace.undo("exports")
    assert latest_minutes() == sorted(export(luck=1)["Minutes played"])


def check_the_department_is_whole(workspace, expected):
    def rows_of(frame, like):
        return json.loads(frame.select(*like[0]).write_json())

    history, dataset = workspace.board.history().rows, workspace.dataset()
    for name, frame in {
        "board": workspace.board().rows,
        "removed targets": workspace.board(removed=True).rows,
        "reports": workspace.reports().rows,
        "removed reports": workspace.reports(removed=True).rows,
        "history": history,
        "stages": workspace.board.stages().rows,
        "accounts": workspace.accounts(),
        "tokens": workspace.accounts.tokens(),
        "currency": workspace.currency(),
        "club": dataset.club().rows,
        "roles": dataset.role.list().rows.filter("ours"),
        "list": workspace.shortlists.show("ST 2024/25").rows,
    }.items():
        assert rows_of(frame, expected[name]) == expected[name], name
    [was], [now] = expected["export"], workspace.shortlists.export()
    assert {name: now[name] for name in was} == was
    assert sign_in(workspace.records, "zoë", "correct horse")
    assert holder_of(workspace.records, expected["token"]).name == "Ana"


def test_a_department_of_format_2_and_its_backup_open_whole(tmp_path, quick_hashes):
    unpacked("format-2-department.tar.xz", tmp_path)
    expected, workspace = json.loads((tmp_path / "expected.json").read_text()), Workspace(tmp_path / "ws")
    (restored := Workspace(tmp_path / "restored")).restore(tmp_path / "backup.zip")
    for each in (restored, workspace):
        check_the_department_is_whole(each, expected)
        assert each.records.path.stat().st_mode & 0o077 == 0

    workspace.currency("GBP", 1.1)
    terms = workspace.board("bid made").rows["asking_price_typed", "wage_typed"].row(0)
    assert terms == ("£20,000,000", "€12,345")
    workspace.accounts.add("Bo", "another person")  # The Bo who wrote report 2 was removed.
    ana, bo = (holder_of(workspace.records, workspace.accounts.new_token(n, "")) for n in ("Ana", "Bo"))
    workspace.acting_as(ana).reports.edit(1, grade=7)
    with pytest.raises(InputError, match="Only its author"):
        workspace.acting_as(bo).reports.edit(2, grade=7)
    with pytest.raises(InputError, match="ST 2024/25"):
        workspace.dataset().role.delete("our 9")
    noted = workspace.shortlists.show("ST 2024/25").rows.drop_nulls("note")["player_id", "note"].rows()
    assert workspace.shortlists.refresh("ST 2024/25").rows.height >= 4
    assert noted and set(noted) <= set(
        workspace.shortlists.show("ST 2024/25").rows["player_id", "note"].rows()
    )


def test_exports_of_format_2_double_nothing_and_overwrite_nothing(tmp_path):
    unpacked("format-2-department.tar.xz", tmp_path)
    (workspace := Workspace(tmp_path / "ws")).board.edit("oakwood", stage="signed")
    workspace.reports.edit(1, text="Strong in the air. Slow.\nImproving.")
    workspace.board.edit("Nobody Known", asking_price="70k")
    before = workspace.history().rows
    assert workspace.reports.import_sheet(tmp_path / "reports.xlsx").rows["imported"][0] == 0
    left = workspace.board.import_sheet(tmp_path / "board.xlsx").details["Not applied"]
    assert set(left["player"]) == {"David Oakwood", "Nobody Known"} and workspace.history().rows.equals(
        before
    )


def test_an_old_list_finds_its_men_after_its_dataset_was_removed(tmp_path):
    workspace = unpacked("format-1-whole.tar.xz", tmp_path / "ws")
    workspace.store.remove("tables")
    squad_table(60, luck=1).with_columns(id=pl.int_range(pl.len()) * 7 + 500).write_csv(tmp_path / "ids.csv")
    workspace.import_files(tmp_path / "ids.csv", "tables", season="2023/24")
    workspace.shortlists.refresh("nine")
    noted = workspace.shortlists.show("nine").rows.filter(note="Ask the agent.")
    assert noted["player_id", "status"].rows() == [("table:507", "listed")]
