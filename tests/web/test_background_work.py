import time

import psutil
import pytest

from scoutline import Workspace
from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.web import worker
from scoutline.web.jobs import Job


def workers():
    return [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]


def test_a_problem_comes_back_as_itself(tmp_path):
    with pytest.raises(NotFoundError, match="no shortlist 'heirs'"):
        worker.run("shortlist_pack", tmp_path, name="heirs", kind="html")


def test_cancelled_work_is_killed_and_changes_nothing(tmp_path):
    before = set(workers())
    job = Job("Demo", lambda: worker.run("demo", tmp_path, offline=True))
    while job.running and not job.state()["label"]:
        time.sleep(0.02)
    assert set(workers()) - before
    job.cancel()
    with pytest.raises(InputError, match="stopped before it finished"):
        job.result(30)
    assert not set(workers()) - before
    assert Workspace(tmp_path).datasets().is_empty()


def test_work_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "TIME_LIMIT_SECONDS", 0)
    with pytest.raises(WorkspaceError, match="stopped after"):
        worker.run("demo", tmp_path, offline=True)
