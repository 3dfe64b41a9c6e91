import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from squad_table import imported

from scoutline import InputError, Workspace
from scoutline.store.accounts import sign_in


def contents(workspace):
    with closing(sqlite3.connect(workspace.records.path)) as database:
        records = database.execute("SELECT * FROM records").fetchall()
    stored = [*workspace.folder.glob("datasets/*/files/*"), *workspace.folder.glob("datasets/*/*.json")]
    return records, {path.relative_to(workspace.folder): path.read_bytes() for path in stored}


def test_a_restored_backup_equals_the_workspace(cli, club, table, tmp_path):
    imported(club, table, season="2024/25")
    club.shortlists.save("ST 2024/25", "Made Up000", top=2)
    club.board.add("oakwood", asking_price="4m")
    club.reports.add("oakwood", "Quick")
    club.accounts.add("Ana", "correct horse")
    copy, path = Workspace(tmp_path / "copy"), tmp_path / "club.zip"
    assert cli("backup", path).code == cli("restore", path, "--workspace", copy.folder).code == 0
    assert contents(copy) == contents(club)
    assert copy.board().rows.drop("version").equals(club.board().rows.drop("version")) and sign_in(
        copy.records, "ana", "correct horse"
    )
    assert copy.undo().title == club.undo().title

    club.reports.add("oakwood", "Written after the backup")
    assert "--replace" in cli("restore", path).err
    old = club.restore(path, replace=True)
    assert (club.reports().rows.height, Workspace(old).reports().rows.height) == (1, 2)
    club.records.path.write_bytes(b"damaged" * 999)
    club.restore(path, replace=True)
    assert club.reports().rows.height == 1


def test_a_backup_amid_writes_is_one_moment(club, table, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        writes = [pool.submit(imported, club, table.head(80), season="2024/25")]
        writes += [pool.submit(club.reports.add, f"Man {n}x", "Seen", new=True) for n in range(30)]
        for number in range(4):
            club.backup(tmp_path / "club.zip")
            (copy := Workspace(tmp_path / str(number))).restore(tmp_path / "club.zip")
            assert copy.reports().rows.height == copy.board.history().rows.height
            assert copy.view().profiles.height in (80, 100, 180)
        assert all(write.result() for write in writes)


def test_a_bad_file_changes_nothing(club, tmp_path):
    club.reports.add("oakwood", "Quick")
    club.backup(path := tmp_path / "club.zip")
    before, whole = contents(club), path.read_bytes()
    middle = len(whole) // 2
    for content in (whole[:middle], whole[:middle] + bytes(40) + whole[middle + 40 :], b"Player,Team"):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"damaged|not a Scoutline backup"):
            club.restore(path, replace=True)
    assert contents(club) == before
    with pytest.raises(InputError, match="is not a backup"):
        club.backup(path)
    path.write_bytes(whole)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("datasets/../../../outside/manifest.json", "{}")
    club.restore(path, replace=True)
    assert not list(tmp_path.rglob("outside"))
