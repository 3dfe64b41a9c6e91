"""Whenever a command is killed, the workspace holds the old state or the new."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from events import made_up as m
from released import unpack
from squad_table import imported, squad_table

from scoutline import Workspace
from scoutline.domain.errors import DamagedError
from scoutline.simulation import League

MOVING_TOUCHES = 30
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")


@pytest.fixture(scope="module")
def run_and_kill():
    command = [sys.executable, Path(__file__).with_name("killer.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:

        def run(fatal_touch, workspace, *arguments, dataset=("--dataset", "test")):
            words = [*map(str, arguments), *dataset, "--workspace", str(workspace.folder)]
            print(json.dumps([fatal_touch, *words]), file=killer.stdin, flush=True)
            return json.loads(killer.stdout.readline())

        yield run


def survives_kills(run_and_kill, start, command, state_of, kills):
    """Kills copies of `start` at random moments, and gives back each copy."""

    def copy(name):
        return Workspace(shutil.copytree(start.folder, start.folder.with_name(name)))

    code, touches = run_and_kill(0, finished := copy("finished"), *command)
    old, new = state_of(copy("untouched").dataset()), state_of(finished.dataset())
    assert code == 0
    assert old != new
    # One from each stretch of the run, so that both sides of the commit are hit.
    chance, seen = random.Random(0), []
    for trial in range(kills):
        moment = 1 + int((trial + chance.random()) * touches / kills)
        workspace = copy(f"trial-{trial}")
        assert run_and_kill(moment, workspace, *command)[0] == -signal.SIGKILL
        seen.append(state_of(workspace.dataset()))
        yield workspace, new
    assert set(seen) == {old, new}


def test_killing_an_import(run_and_kill, week, tmp_path):
    def shots(dataset):
        stored = dataset.per_part("check", lambda data: data.events.filter(type="shot"))
        return dataset.match_table.height, stored.height, dataset.imported_profiles["shots"].sum()

    (start := Workspace(tmp_path / "start")).import_files(week(1, 2), "test")
    archive = shutil.make_archive(tmp_path / "next", "gztar", week(2, 3))
    for workspace, new in survives_kills(run_and_kill, start, ["import", archive], shots, 35):
        workspace.import_files(archive, "test")  # The lock is free, and what was left behind goes.
        assert shots(workspace.dataset()) == new
        assert not [*workspace.folder.glob("datasets/test/files/.*"), *workspace.folder.glob("*/*/scratch")]


def test_killing_a_training_run(run_and_kill, tmp_path):
    def total_xg(dataset):
        return round(dataset.xg.shots().rows["xg"].sum(), 3)

    (start := Workspace(tmp_path / "start")).import_plan(League(teams=8).plan(), "test")
    assert (
        len(list(survives_kills(run_and_kill, start, ["xg", "train", "--model", "logistic"], total_xg, 15)))
        == 15
    )


def test_workers_do_not_outlive_a_killed_import(tmp_path):
    psutil = pytest.importorskip("psutil")
    folder = m.write_statsbomb(tmp_path / "files", *(m.StatsBomb(n) for n in range(1000, 1500)))
    arguments = ["import", folder, "--dataset", "test", "--workspace", tmp_path / "workspace"]
    with psutil.Popen([sys.executable, "-m", "scoutline", *arguments]) as importing:
        while not list(tmp_path.glob("workspace/datasets/test/files/*")) and importing.poll() is None:
            time.sleep(0.005)
        workers = importing.children()
        importing.kill()
    deadline = time.monotonic() + 30
    while (alive := [w for w in workers if is_alive(psutil, w)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert workers
    assert not alive


def is_alive(psutil, process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def department(folder, names, text):
    workspace = Workspace(folder)
    for name in names:
        imported(workspace, squad_table(20), name).club("Club 3")
    workspace.reports.add("Made Up005", text, dataset=names[0])
    return workspace


def state_of(workspace):
    reports = workspace.reports().rows["dataset", "text"].rows()
    return (*workspace.datasets()["dataset"], workspace.dataset().name, *reports)


@pytest.mark.parametrize("change", ["rename", "restore", "restore over damaged records"])
def test_killing_a_rename_or_a_restore_at_any_moment(run_and_kill, tmp_path, change):
    department(tmp_path / "other", ["theirs"], "In the backup").backup(tmp_path / "backup.zip")
    start = department(tmp_path / "start", ["first", "second"], "Written here")
    shutil.rmtree(start.folder / "datasets/second/cache")
    command = (
        ["rename", "first", "third"]
        if change == "rename"
        else ["restore", tmp_path / "backup.zip", "--replace"]
    )
    if "damaged" in change:
        start.records.path.write_bytes(b"damaged" * 999)

    def after(moment):
        workspace = Workspace(shutil.copytree(start.folder, tmp_path / f"trial-{moment}"))
        _, touches = run_and_kill(moment, workspace, *command, dataset=())
        try:
            return state_of(workspace), touches
        except DamagedError:
            return (*workspace.store.names(), workspace.records.path.read_bytes()), touches

    (old, _), (new, touches) = after(1), after(0)
    # The moves and the commit come last, so those moments are all tried.
    moments = [*range(2, touches - MOVING_TOUCHES, 40), *range(max(2, touches - MOVING_TOUCHES), touches + 1)]
    assert {after(moment)[0] for moment in moments} == {old, new} and old != new


def test_killing_the_migration_of_shortlists(run_and_kill, tmp_path):
    def old(name):
        unpack("format-1-whole.tar.xz", tmp_path / name, only="shortlists")
        return Workspace(tmp_path / name)

    def notes(workspace):
        [saved] = workspace.shortlists.export()
        return [[note["text"] for note in entry["notes"]] for entry in saved["entries"]]

    expected = notes(old("untouched"))
    assert sum(map(len, expected)) == 3
    _, touches = run_and_kill(0, old("finished"), "shortlist", "export", dataset=())
    for moment in range(1, touches + 1):
        workspace = old(f"trial-{moment}")
        assert run_and_kill(moment, workspace, "shortlist", "export", dataset=())[0] == -signal.SIGKILL
        assert notes(workspace) == expected
