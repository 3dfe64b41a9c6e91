"""A busy, full, read-only, damaged or newer workspace gives a clear message and loses nothing."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from events.made_up import by_player, files_of
from released import unpack

from scoutline import InputError, Workspace
from scoutline.domain.errors import WorkspaceError
from scoutline.store import datasets, locks, records


@pytest.fixture
def held(cli, week):
    """The command line's workspace, with two matches in it."""
    cli.workspace.import_files(week(1, 2), "test")
    return cli.workspace


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_two_imports_at_once_take_turns(held, week):
    def start(*numbers):
        arguments = ["import", week(*numbers), "--dataset", "test", "--workspace", held.folder]
        return subprocess.Popen(
            [sys.executable, "-m", "scoutline", *arguments], stderr=subprocess.PIPE, text=True
        )

    with held.store.change("test"):
        imports = [start(3, 4), start(5)]
        for waiting in imports:
            assert "Another process is changing dataset 'test'" in waiting.stderr.readline()
        assert held.dataset().match_table.height == 2  # Readers do not wait.
    for running in imports:
        running.communicate()
    assert [running.returncode for running in imports] == [0, 0]
    assert by_player(held.dataset(), "shots")[9] == 5


def test_waiting_has_an_end(held, cli, week, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0)
    with held.store.change("test"):
        run = cli("import", week(3), "--dataset", "test")
    assert run.code == 2
    assert "Try again later" in run.err


def test_a_disk_that_fills_at_any_write(held, cli, week, monkeypatch):
    manifest, folder = held.folder / "datasets/test/manifest.json", week(3)
    stored = files_of(held)
    for room in itertools.count():
        writes = itertools.count()
        monkeypatch.setattr(os, "fsync", lambda _, n=writes, room=room: next(n) >= room and no_space())
        if (run := cli("import", folder, "--dataset", "test")).code == 0:
            break
        assert "No space left on device. Nothing was changed." in run.err
        assert {p: c for p, c in files_of(held).items() if "history" not in p.parts} == stored
    assert room > 5
    assert manifest.read_bytes() != stored[manifest]
    assert held.dataset().match_table.height == 3


def test_a_full_disk_is_not_blamed_on_the_archive(held, cli, week, tmp_path, monkeypatch):
    archive = shutil.make_archive(tmp_path / "next", "gztar", week(3))
    monkeypatch.setattr(shutil, "copyfileobj", no_space)
    assert "Cannot unpack" in cli("import", archive, "--dataset", "test").err


@contextmanager
def as_an_ordinary_user():
    """Root writes anywhere, so it steps down for a moment."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_workspace_answers_and_refuses_changes(held, cli, week):
    expected = cli("players", "--format", "csv").out
    with tempfile.TemporaryDirectory() as scratch:
        files = shutil.copytree(week(3), Path(scratch) / "files")
        workspace = Workspace(shutil.copytree(held.folder, Path(scratch) / "workspace"))
        shutil.rmtree(workspace.folder / "datasets/test/cache")
        for path in [Path(scratch), *Path(scratch).rglob("*")]:
            path.chmod(0o555)
        before, there = files_of(workspace), ["--workspace", workspace.folder]
        # Python's own files may be out of an ordinary user's reach, so these commands load their code now.
        cli("import", files, "--dataset", "test"), cli("remove", "test")
        with as_an_ordinary_user():
            answer = cli("players", "--format", "csv", *there)
            refusals = [cli("import", files, "--dataset", "test", *there), cli("remove", "test", *there)]
        assert files_of(workspace) == before
    assert answer.out == expected
    for run in refusals:
        assert run.code == 2
        assert f"Cannot write to {workspace.folder}" in run.err


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("migrated", [False, True])
def test_a_read_only_workspace_shows_its_shortlists(migrated):
    with tempfile.TemporaryDirectory() as scratch:
        unpack("format-1.tar.xz", scratch, only="shortlists")
        lists = Workspace(scratch).shortlists
        records.migrations()  # The package itself may be out of an ordinary user's reach.
        if migrated:
            lists.show("successors")
        for path in [Path(scratch), *Path(scratch).rglob("*")]:
            path.chmod(0o555)
        with as_an_ordinary_user():
            noted = lists.show("successors").rows.drop_nulls("note")
            with pytest.raises(WorkspaceError, match="Nothing was changed"):
                lists.note("successors", noted["player_id"][0], "More")
    assert noted["note"].to_list() == ["Watch him again."]


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("spoil", [flip_a_bit, lambda path: path.write_bytes(b""), Path.unlink])
@pytest.mark.parametrize("name", ["files/events-*", "files/players-*"])
def test_a_damaged_file_is_named(held, cli, spoil, name):
    [path] = held.folder.glob(f"datasets/test/{name}")
    spoil(path)
    shutil.rmtree(held.folder / "datasets/test/cache")
    run = cli("players")
    assert run.code == 2
    assert path.name in run.err


def test_importing_again_mends_damaged_events(held, week):
    flip_a_bit(next(held.folder.glob("datasets/test/files/events-*")))
    held.import_files(week(1, 2), "test")
    assert held.dataset().events_of(["1"]).height == 5


@pytest.mark.parametrize(
    "spoil", [lambda text: text[:100], lambda text: text.replace("events-", "events-0"), lambda text: "[]"]
)
def test_a_damaged_manifest_costs_no_files_and_hides_no_other_dataset(held, cli, week, spoil):
    held.import_files(week(1), "other")
    manifest = held.folder / "datasets/test/manifest.json"
    manifest.write_text(spoil(manifest.read_text()))
    before = files_of(held)
    assert "manifest.json is damaged" in cli("import", week(3), "--dataset", "test").err
    assert files_of(held) == before
    assert cli("datasets", "--format", "csv").rows()["kind"].to_list() == ["events", "unreadable"]
    assert cli("remove", "test").code == 0


def test_a_damaged_cache_is_rebuilt(held, cli):
    expected = cli("players", "--format", "csv").out
    for path in held.folder.glob("datasets/test/cache/*/*"):
        flip_a_bit(path)
    assert cli("players", "--format", "csv").out == expected


def test_a_newer_format_is_refused_and_left_alone(held, cli, week):
    (held.folder / "datasets/test/manifest.json").write_text(json.dumps({"format": datasets.FORMAT + 1}))
    before = files_of(held)
    for command in (["players"], ["import", week(3), "--dataset", "test"], ["remove", "test"]):
        run = cli(*command)
        assert run.code == 2
        assert "written by a newer Scoutline" in run.err
    assert files_of(held) == before


def test_a_reader_outlives_later_imports(held, week):
    reader = held.dataset()
    for shooter in (5, 6, 7):
        held.import_files(week(1, 2, shooter=shooter), "test")
    assert by_player(reader, "shots")[9] == 2
    assert reader.events_of(["1"]).filter(type="shot")["player_id"].to_list() == ["wyscout:9"]
    assert by_player(held.dataset(), "shots")[9] == 0


def test_old_states_go_in_the_end(held, week, monkeypatch):
    monkeypatch.setattr(datasets, "KEEP_OLD_STATE_SECONDS", -1)
    monkeypatch.setattr(datasets, "MOST_UNDOS", 1)
    reader = held.dataset()
    for shooter in (5, 6, 7):
        held.import_files(week(1, 2, shooter=shooter), "test", instead_of=1)
    assert len(list(held.folder.glob("datasets/test/files/events-*"))) == 2
    with pytest.raises(WorkspaceError, match="Open it again"):
        reader.events_of(["1"])


def test_a_removed_dataset_is_not_brought_back_by_an_old_reader(held):
    reader = held.dataset()
    held.remove("test")
    with pytest.raises(InputError, match="has been removed"), reader.change():
        pass
    assert held.store.names() == []
