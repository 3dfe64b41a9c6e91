from pathlib import Path

import pytest
from events.made_up import Wyscout, write_statsbomb, write_wyscout

from scoutline import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def imported(workspace, tmp_path):
    """Writes made-up matches and imports them. Gives the dataset, with the import's `summary`."""

    def run(*matches, **options):
        write = write_wyscout if isinstance(matches[0], Wyscout) else write_statsbomb
        summary = workspace.import_files(write(tmp_path / "files", *matches, **options), "test")
        dataset = workspace.dataset("test")
        dataset.summary = str(summary)
        return dataset

    return run


@pytest.fixture(scope="session")
def samples():
    """The matches that come with kloppy, read in place."""
    return Path(pytest.importorskip("kloppy").__file__).parent / "tests" / "files"
