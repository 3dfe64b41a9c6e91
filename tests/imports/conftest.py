import itertools

import pytest


@pytest.fixture
def bring(cli, tmp_path):
    """Imports a frame as a CSV file of that name, each time from a new folder. Returns the dataset."""
    numbers = itertools.count()

    def run(rows, name="Search results.csv", dataset="d", **options):
        path = tmp_path / f"in{chr(97 + next(numbers))}" / name
        path.parent.mkdir()
        rows.write_csv(path)
        run.summary = cli.workspace.import_files(path, dataset, **options)
        return cli.workspace.dataset(dataset)

    return run
