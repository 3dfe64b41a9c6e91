"""What other machines do to the program."""

import mimetypes
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from scoutline.web.app import create_app


@pytest.fixture
def players(cli, tmp_path):
    (tmp_path / "t.csv").write_text("Player,Squad,Min,Gls\nKaya Yazıcı,Eastvale,900,1\n", "utf-8")
    cli("import", tmp_path / "t.csv", "--dataset", "d")
    return [sys.executable, "-m", "scoutline", "players"]


def test_a_redirected_table_is_utf_8(players):
    run = subprocess.run(players, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (run.returncode, "Yazıcı" in run.stdout.decode()) == (0, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("style", ["table", "csv"])
def test_a_full_disk_is_said_in_one_line(players, style):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*players, "--format", style], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "Traceback" in run.stderr, "could not be written" in run.stderr) == (
        2,
        False,
        True,
    )


def test_numbers_out_of_range_are_refused(cli, players, tmp_path):
    assert "not a season" in cli("import", tmp_path / "t.csv", "--dataset", "e", "--season", "0000").err
    assert "--seed can be" in cli("similar", "kaya", "--seed", 2**32).err


def test_scripts_are_served_as_scripts(cli):
    mimetypes.add_type("text/plain", ".js")
    client = TestClient(create_app(cli.workspace), base_url="http://localhost")
    assert client.get("/static/app.js").headers["content-type"].startswith("text/javascript")
