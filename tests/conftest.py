import io
import os
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest
from argon2 import PasswordHasher
from hypothesis import settings

from scoutline import Workspace
from scoutline.cli.main import main
from scoutline.store import accounts

# Each core runs its own tests, so the libraries' threads would only fight over them. Workers inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("POLARS_MAX_THREADS", "1")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("SCOUTLINE_TEST_DATA"):
        pytest.skip("needs the real data: set SCOUTLINE_TEST_DATA")
    return Path(os.environ["SCOUTLINE_TEST_DATA"])


@pytest.fixture(scope="session")
def shared_workspace(tmp_path_factory):
    """Holds the datasets below. Tests read them and never change them."""
    return Workspace(tmp_path_factory.mktemp("workspace"))


@pytest.fixture(scope="session")
def wyscout(real_data, shared_workspace):
    shared_workspace.import_files(real_data / "wyscout", "wyscout")
    return shared_workspace.dataset("wyscout")


@pytest.fixture(scope="session")
def statsbomb(real_data, shared_workspace):
    shared_workspace.import_files(real_data / "statsbomb", "statsbomb")
    return shared_workspace.dataset("statsbomb")


@pytest.fixture(scope="session")
def fbref(real_data, shared_workspace):
    shared_workspace.import_files(real_data / "fbref/soccerdata", "fbref")
    return shared_workspace.dataset("fbref")


@pytest.fixture(scope="session")
def fifa(real_data, shared_workspace):
    shared_workspace.import_files(real_data / "fifa/players_21.csv.zip", "fifa", season="2020/21")
    return shared_workspace.dataset("fifa")


@pytest.fixture(scope="session")
def simulated(shared_workspace):
    from scoutline.simulation import League

    shared_workspace.import_plan(League(teams=12, seasons=2, seed=1).plan(), "simulated")
    return shared_workspace.dataset("simulated")


@pytest.fixture
def quick_hashes(monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", lambda: PasswordHasher(1, 8, 1))


@dataclass
class Run:
    code: int
    out: str
    err: str

    def rows(self):
        """The output of a command that was given `--format csv`."""
        assert self.code == 0, self.err
        return pl.read_csv(io.StringIO(self.out), infer_schema_length=None)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    """Runs the program on an empty workspace, `cli.workspace`, unless given `--workspace`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Run(exit.value.code, *capsys.readouterr())

    run.workspace = Workspace(tmp_path / "workspace")
    monkeypatch.setenv("SCOUTLINE_WORKSPACE", str(run.workspace.folder))
    return run
