import pytest
from squad_table import edited, imported, squad_table


@pytest.fixture
def table():
    return edited(squad_table(100), "Made Up005", Player="David Oakwood")


@pytest.fixture
def club(cli, table):
    """A workspace with one small dataset, `squad`."""
    imported(cli.workspace, table)
    return cli.workspace
