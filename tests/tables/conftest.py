import itertools
from textwrap import dedent

import pytest

from scoutline import Workspace


@pytest.fixture
def load(tmp_path):
    """Imports texts or paths into one dataset, and returns its profiles. The texts' people are made up."""
    workspace, numbers = Workspace(tmp_path / "ws"), itertools.count()

    def run(*files, dataset="d", name="", **options):
        paths = []
        for content in files:
            path = content
            if isinstance(content, str | bytes):
                path = tmp_path / "in" / chr(97 + next(numbers)) / (name or "table.csv")
                path.parent.mkdir(parents=True)
                path.write_bytes(
                    dedent(content).lstrip("\n").encode() if isinstance(content, str) else content
                )
            paths.append(path)
        run.summary = workspace.import_files(paths, dataset, **options)
        run.said, run.dataset = str(run.summary), workspace.dataset(dataset)
        return run.dataset.imported_profiles

    run.workspace = workspace
    return run
