import pytest
from squad_table import edited, imported, squad_table

from scoutline.store.accounts import User
from scoutline.store.department import Account


@pytest.fixture
def table():
    return edited(squad_table(100), "Made Up005", Player="David Oakwood")


@pytest.fixture
def club(cli, table):
    """A workspace with one small dataset, `squad`."""
    imported(cli.workspace, table)
    return cli.workspace


@pytest.fixture
def staff(club, quick_hashes):
    """The actions as an admin and two scouts have them."""
    for name in ("Boss", "Ana", "Bo"):
        club.accounts.add(name, "correct horse")
    return [club.acting_as(User(each.name, each.role, each.uid)) for each in club.records.all(Account)]
