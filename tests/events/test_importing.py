"""However the files come, and however often, the dataset is the same."""

import gzip
import json
import shutil

import pytest
from events import made_up as m
from events.made_up import StatsBomb, Wyscout, by_player, files_of
from polars.testing import assert_frame_equal

from scoutline import InputError
from scoutline.readers import json_files, wyscout

WRITERS = {
    "wyscout": lambda folder, *numbers: m.write_wyscout(
        folder, *(Wyscout(n).add(m.SHOT, 9, at=[(88, 50)]) for n in numbers)
    ),
    "statsbomb": lambda folder, *numbers: m.write_statsbomb(folder, *(StatsBomb(n).shot(9) for n in numbers)),
}


def same(first, second):
    assert_frame_equal(first.imported_profiles, second.imported_profiles)
    assert_frame_equal(first.match_table, second.match_table)


def gzipped(folder):
    for path in list(folder.rglob("*.json")):
        path.with_suffix(".json.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    return folder


def encoded(encoding):
    def rewrite(folder):
        for path in folder.rglob("*.json"):
            path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
        return folder

    return rewrite


def archived(form):
    return lambda folder: shutil.make_archive(folder, form, folder)


def zip_in_a_tar(folder):
    outer = folder.with_name("outer")
    shutil.make_archive(outer / "inner", "zip", gzipped(folder))
    return shutil.make_archive(outer, "gztar", outer)


@pytest.mark.parametrize("provider", WRITERS)
@pytest.mark.parametrize(
    "pack",
    [gzipped, archived("zip"), archived("xztar"), zip_in_a_tar, encoded("utf-8-sig"), encoded("utf-16")],
)
def test_packing_changes_nothing(workspace, tmp_path, provider, pack):
    folder = WRITERS[provider](tmp_path / "files", 1001, 1002)
    workspace.import_files(folder, "plain")
    workspace.import_files(pack(folder), "packed")
    same(workspace.dataset("plain"), workspace.dataset("packed"))


@pytest.mark.parametrize("provider", WRITERS)
def test_importing_again_changes_nothing(workspace, tmp_path, provider):
    folder = WRITERS[provider](tmp_path / "files", 1001, 1002)
    first = workspace.import_files([folder, shutil.copytree(folder, tmp_path / "copy")], "test")
    before = files_of(workspace)
    again = workspace.import_files(folder, "test")
    assert again.read[0] == first.read[0].replace("2 new", "0 new")
    assert files_of(workspace) == before
    assert by_player(workspace.dataset(), "shots")[9] == 2


@pytest.mark.parametrize("provider", WRITERS)
def test_next_weeks_matches_add_to_the_dataset(workspace, tmp_path, provider):
    workspace.import_files(WRITERS[provider](tmp_path / "all", 1001, 1002, 1003), "whole")
    workspace.import_files(WRITERS[provider](tmp_path / "old", 1001, 1002), "weekly")
    summary = workspace.import_files(WRITERS[provider](tmp_path / "new", 1002, 1003), "weekly")
    assert "2 matches (1 new)" in str(summary)
    same(workspace.dataset("whole"), workspace.dataset("weekly"))


def test_a_corrected_match_replaces_the_old_one(imported):
    imported(Wyscout(1).add(m.SHOT, 9), Wyscout(2).add(m.SHOT, 9))
    shots = by_player(imported(Wyscout(2).add(m.SHOT, 8)), "shots")
    assert (shots[8], shots[9]) == (1, 1)


def test_one_bare_statsbomb_match(workspace, tmp_path):
    match = StatsBomb().shot(9, outcome=97)
    paths = [
        m.write(tmp_path / "events.json", match.events),
        m.write(tmp_path / "teams.json", match.lineups()),
    ]
    workspace.import_files(paths, "test", season="2030-31", competition="Cup")
    dataset = workspace.dataset()
    facts = dataset.match_table.select("season", "competition", "home", "home_goals", "away_goals")
    assert facts.rows() == [("2030/31", "Cup", "Reds", 1, 0)]
    assert by_player(dataset, "player")[9] == "Nick 9"


def test_bare_events_keep_the_fixture_and_names_that_came_before(workspace, tmp_path):
    folder = WRITERS["statsbomb"](tmp_path / "files", 1001)
    workspace.import_files(folder, "test")
    before = workspace.dataset()
    workspace.import_files(folder / "events/1001.json", "test")
    same(before, workspace.dataset())


def test_a_year_in_a_file_name_is_no_match_number(workspace, tmp_path):
    for number, name in ((1, "final_2030.json"), (2, "semi_final_2030.json")):
        workspace.import_files(m.write(tmp_path / name, StatsBomb(number).events), "test")
    assert workspace.dataset().match_table.height == 2
    assert by_player(workspace.dataset(), "player")[9] == "Full Name 9"


def test_two_matches_under_one_number_are_refused(workspace, tmp_path):
    paths = [m.write(tmp_path / f"week{n}/1.json", StatsBomb(n).events) for n in (1, 2)]
    with pytest.raises(InputError, match="different matches with one number"):
        workspace.import_files(paths, "test")


@pytest.mark.parametrize("pack", [lambda folder: folder, gzipped, archived("zip")])
def test_a_large_file_is_shared_out(workspace, tmp_path, monkeypatch, pack):
    folder = WRITERS["wyscout"](tmp_path / "files", *range(1, 30))
    workspace.import_files(folder, "whole")
    monkeypatch.setattr(json_files, "PIECE_BYTES", 1000)
    monkeypatch.setattr(wyscout, "_PIECES_A_JOB", 4)
    monkeypatch.setattr(wyscout, "_MATCHES_A_JOB", 15)
    monkeypatch.setattr("scoutline.importing.workers._FEWEST_JOBS_FOR_PROCESSES", 999)
    workspace.import_files(pack(folder), "shared")
    assert len(workspace.dataset("shared").snapshot.manifest.parts) == 2
    same(workspace.dataset("whole"), workspace.dataset("shared"))


def test_a_match_file_from_the_wyscout_api(workspace, tmp_path):
    match = Wyscout(score=(1, 0)).substitute(9, 12, 60).add(m.SHOT, 9, "1H", 9, m.GOAL, at=[("88", "50")])
    workspace.import_files(m.write_wyscout(tmp_path / "public", match), "public")
    workspace.import_files(
        m.write(tmp_path / "1.json", {"events": match.events, "match": match.sheet}), "api"
    )
    for column in ("minutes", "goals", "shot_metres", "team", "season"):
        assert by_player(workspace.dataset("api"), column) == by_player(workspace.dataset("public"), column)


def test_providers_do_not_share_a_dataset(workspace, tmp_path):
    folders = [write(tmp_path / name, 1001) for name, write in WRITERS.items()]
    with pytest.raises(InputError, match="cannot share a dataset"):
        workspace.import_files(folders, "test")
    workspace.import_files(folders[0], "test")
    with pytest.raises(InputError, match="holds wyscout events, and these are statsbomb"):
        workspace.import_files(folders[1], "test")


def test_the_commands(cli, tmp_path):
    folder = WRITERS["wyscout"](tmp_path / "files", 1)
    (folder / "notes.pdf").write_bytes(b"%PDF-1.4")
    assert "1 file of no known format" in cli("import", folder, "--dataset", "test").out
    listing = cli("datasets", "--format", "csv").rows()
    assert listing.drop("kind").rows() == [("test", "wyscout", "2030/31", 22, 1)]
    assert cli("remove", "test").code == 0
    assert cli("remove", "test").code == 2
    assert cli("import", folder, "--dataset", "../out").code == 2
