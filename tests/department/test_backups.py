import errno
import os
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from squad_table import imported

from scoutline import InputError, Workspace
from scoutline.store.accounts import holder_of, sign_in
from scoutline.store.department import Report
from scoutline.store.records import Records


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


@pytest.mark.parametrize("what", ["copying", "records", "committing", "moving"])
def test_a_restore_on_a_full_disk_changes_nothing(club, table, tmp_path, monkeypatch, quick_hashes, what):
    imported(other := Workspace(tmp_path / "other"), table.head(30), "theirs")
    for number in range(30):
        other.reports.add("oakwood", f"{number} " * 5000)
    other.backup(tmp_path / "other.zip")
    club.accounts.add("Boss", "correct horse")
    club.reports.add("oakwood", "Quick")
    before, connect, rename = contents(club), sqlite3.connect, os.rename

    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    def cannot_grow(path, *more, **options):
        """SQLite then reports a full disk itself."""
        database = connect(path, *more, **options)
        if ("old" in str(path)) if what == "records" else path == club.records.path:
            database.execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as patched:
        if what == "copying":
            patched.setattr(shutil, "copyfileobj", no_space)
        elif what == "moving":
            patched.setattr(os, "rename", lambda a, b: no_space() if "replaced" in str(b) else rename(a, b))
        else:
            patched.setattr(sqlite3, "connect", cannot_grow)
        with pytest.raises(InputError, match=r"(full|space).*Nothing was changed"):
            club.restore(tmp_path / "other.zip", replace=True)
    assert contents(club) == before and sign_in(club.records, "Boss", "correct horse")
    assert not [*club.folder.glob(".*"), *club.folder.glob("replaced/*")]


def test_a_restore_leaves_who_may_sign_in_as_it_is(club, tmp_path, quick_hashes):
    club.reports.add("oakwood", "Before accounts", author="Ana")
    club.backup(tmp_path / "alone.zip")
    for name in ("Boss", "Ana", "Bo"):
        club.accounts.add(name, "correct horse")
    tokens = [club.accounts.new_token(name, "sync") for name in ("Bo", "Boss", "Ana")]
    club.backup(tmp_path / "shared.zip")
    (
        club.accounts.remove("Bo"),
        club.accounts.revoke(2),
        club.accounts.edit("Ana", password="a newer password"),
    )
    for name in ("shared.zip", "alone.zip", "shared.zip"):
        club.restore(tmp_path / name, replace=True)
        assert club.accounts()["name"].to_list() == ["Ana", "Boss"]
        assert [bool(holder_of(club.records, token)) for token in tokens] == [False, False, True]
        assert sign_in(club.records, "Ana", "a newer password") and not sign_in(
            club.records, "Bo", "correct horse"
        )
        club.acting_as(holder_of(club.records, tokens[2])).reports.edit(1, grade=7)


def test_a_new_server_takes_the_backups_accounts_and_says_so(club, tmp_path, quick_hashes):
    for name in ("Boss", "Ana"):
        club.accounts.add(name, "correct horse")
    club.backup(tmp_path / "club.zip")
    (new := Workspace(tmp_path / "new")).accounts.add("Boss", "a newer password")
    assert "without their tokens: Ana." in " ".join(
        new.acting_as().restore(tmp_path / "club.zip", replace=True).notes
    )
    assert sign_in(new.records, "Boss", "a newer password") and sign_in(new.records, "Ana", "correct horse")


@pytest.mark.parametrize(
    "name", ["datasets/squad/files/*.parquet", "datasets/squad/manifest.json", "records.sqlite"]
)
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_workspace_does_not_replace_a_good_backup(club, tmp_path, name, kept):
    club.reports.add("oakwood", "Quick")
    club.backup(path := tmp_path / "club.zip")
    good, victim = path.read_bytes(), min(club.folder.glob(name))
    victim.write_bytes(victim.read_bytes()[: int(victim.stat().st_size * kept)])
    with pytest.raises(InputError, match=r"No backup was made.*damaged"):
        club.backup(path)
    assert path.read_bytes() == good
    club.restore(path, replace=True)
    assert club.reports("oakwood").rows["text"].to_list() == ["Quick"]


def test_a_backup_that_unpacks_to_far_too_much_is_refused(club, tmp_path, monkeypatch):
    monkeypatch.setattr("scoutline.store.backups.ALWAYS_ALLOWED_BYTES", 10**6)
    club.backup(path := tmp_path / "club.zip")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("datasets/squad/files/zeros", bytes(10**7))
    with pytest.raises(InputError, match="too large"):
        club.restore(path, replace=True)


def test_only_its_owner_can_read_the_records(club, tmp_path):
    club.reports.add("oakwood", "Quick")
    club.backup(tmp_path / "club.zip")
    with club.records.reading() as records:
        assert records.version
        old = club.restore(tmp_path / "club.zip", replace=True)
        private = [*club.folder.glob("records.*"), *old.glob("records.*"), tmp_path / "club.zip"]
        assert len(private) == 5 and {path.stat().st_mode & 0o077 for path in private} == {0}


def test_a_reader_who_cannot_write_gets_no_torn_copy(club, monkeypatch):
    """A writer starts and finishes while the file is half read."""
    club.reports.add("oakwood", "First")
    read_bytes, waiting = Path.read_bytes, ["word " * 4000]

    def torn(path):
        before = read_bytes(path)
        if path != club.records.path or not waiting:
            return before
        with club.records.writing() as records:
            records.add(Report(1, "second", text=waiting.pop()))
        return before[: len(before) // 3] + read_bytes(path)[len(before) // 3 :]

    monkeypatch.setattr(Path, "read_bytes", torn)
    monkeypatch.setattr(Records, "writable", False)
    assert [len(report.text) for report in club.records.all(Report)] == [5, 20_000]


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
