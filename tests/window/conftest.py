import numpy as np
import polars as pl
import pytest
from pyramid import as_an_export, pyramid

from scoutline import Workspace

LEAGUES = {"Bundesliga": 0.0, "2. Bundesliga": -1.3}


def exports():
    """Two leagues, with ages, contracts, wages and nations. A price also falls with age."""
    spells, rng = pyramid(LEAGUES, clubs=8), np.random.default_rng(1)
    count, age = spells.height, rng.integers(19, 35, spells.height)
    spells = spells.with_columns(age=age, value=(pl.col("value") * np.exp(-0.1 * (age - 26).clip(0))).round())
    more = {
        "Competition": spells["competition"],
        "Contract expires": [f"{year}-06-30" for year in rng.integers(2023, 2028, count)],
        "Wage": (spells["value"] / 200).round(),
        "Nation": rng.choice(["Germany", "France", "Brazil"], count, p=[0.6, 0.2, 0.2]),
        "Passes": (spells["minutes"] * rng.uniform(0.4, 0.5, count)).round(),
    }
    long_share = np.where(spells["team"].str.contains("club [01]"), 0.3, 0.1)
    return as_an_export(spells).with_columns(
        *(pl.Series(name, values) for name, values in more.items()),
        (more["Passes"] * long_share).round().alias("Long passes"),
    )


def imported(folder, table, name="league"):
    table.write_csv(folder / f"{name}.csv")
    workspace = Workspace(folder / "workspace")
    workspace.import_files(folder / f"{name}.csv", name, season="2022/23", gender="men")
    return workspace.dataset(name)


@pytest.fixture(scope="session")
def table():
    return exports()


@pytest.fixture(scope="session")
def league(table, tmp_path_factory):
    """Every seventh price is unknown. Tests do not change it."""
    some = pl.when(pl.int_range(pl.len()) % 7 > 0).then("Market value")
    return imported(tmp_path_factory.mktemp("league"), table.with_columns(some))


@pytest.fixture
def import_table(tmp_path):
    return lambda table, name="league": imported(tmp_path, table, name)
