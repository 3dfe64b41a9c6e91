"""Importing on a Dask cluster of two processes on this machine."""

import os
import signal
import socket
import sys

import pytest
from events import made_up as m

from scoutline import InputError, Workspace
from scoutline.domain import progress


def test_a_worker_killed_half_way_changes_nothing(tmp_path):
    distributed = pytest.importorskip("distributed")
    matches = (m.StatsBomb(n).shot(2 + n % 9) for n in range(1000, 1540))
    folder, workspace = m.write_statsbomb(tmp_path / "files", *matches), Workspace(tmp_path / "workspace")
    workspace.import_files(folder, "alone")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as cluster:
        victim, killed = cluster.workers[0].pid, []

        def kill_half_way(label, done, total):
            if label == "Reading matches" and done == total // 2:
                os.kill(victim, signal.SIGKILL)
                killed.append(done)

        with progress.listening(kill_half_way):
            workspace.import_files(folder, "cluster", scheduler=cluster.scheduler_address)
    assert killed == [3]
    # Files are named after their checksums, so equal manifests mean equal bytes.
    assert workspace.dataset("cluster").snapshot.manifest == workspace.dataset("alone").snapshot.manifest


def test_no_scheduler_or_no_dask(cli, week, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("scoutline.importing.workers._SECONDS_FOR_THE_SCHEDULER", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            cli.workspace.import_files(week(1), "test", scheduler=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert '".[cluster]"' in cli("import", week(1), "--dataset", "test", "--scheduler", address).err
    assert cli.workspace.store.names() == []
