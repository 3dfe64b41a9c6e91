import json
import subprocess
import sys

import polars as pl
import pytest
from scipy.stats import percentileofscore
from squad_table import edited, imported, squad_table

from scoutline import InputError
from scoutline.domain.seasons import parse_season
from scoutline.readers.tables.money import parse_money


@pytest.fixture
def named(cli):
    table = squad_table(60)
    for number, name in enumerate(["Šimon Žabkić", "Ørjan N'Dalo", "Tam Quill", "Bo Quill", "Quillon Vex"]):
        table = edited(table, f"Made Up{number:03d}", Player=name)
    return imported(cli.workspace, table)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("zabkic", "Šimon Žabkić"),
        ("ŽABKIĆ", "Šimon Žabkić"),
        ("zabk", "Šimon Žabkić"),
        ("simon zabkich", "Šimon Žabkić"),
        ("orjan ndalo", "Ørjan N'Dalo"),
        ("t quill", "Tam Quill"),
        ("quill bo", "Bo Quill"),
    ],
)
def test_names_are_found_as_people_type_them(named, typed, meant):
    assert named.find(typed)["player"] == meant


def test_namesakes_are_listed_and_strangers_refused(named, cli):
    run = cli("player", "quill")
    assert run.code == 2 and "Tam Quill" in run.err and "Bo Quill" in run.err and "Vex" not in run.err
    for typed in ("xylophone", "", "%"):
        assert "No player" in cli("player", typed).err


def test_the_default_season_is_his_latest_of_900_minutes(cli):
    imported(cli.workspace, squad_table(20), season="2022/23")
    dataset = imported(cli.workspace, edited(squad_table(20, luck=1), "Made Up000", Minutes=600))
    assert dataset.find("Made Up000")["season"] == "2022/23"
    assert dataset.find("Made Up001")["season"] == "2023/24"
    assert dataset.find("Made Up000", "2023-2024")["minutes"] == 600


def test_percentiles_are_within_position_and_high_is_good(cli):
    table = squad_table()
    imported(cli.workspace, table)
    rows = {row["metric"]: row for row in json.loads(cli("player", "Made Up000", "--format", "json").out)}
    rates = table.filter(Position="ST").select(pl.col("Shots", "Fouls") * 90 / pl.col("Minutes"))
    assert rows["shots"]["value"] == pytest.approx(rates["Shots"][0])
    assert rows["shots"]["percentile"] == pytest.approx(
        percentileofscore(rates["Shots"], rates["Shots"][0], "mean")
    )
    assert rows["fouls"]["percentile"] == pytest.approx(
        100 - percentileofscore(rates["Fouls"], rates["Fouls"][0], "mean")
    )


def test_compare_gives_each_player_a_column(cli, tmp_path):
    table = squad_table()
    imported(cli.workspace, table)
    rows = cli(
        "compare", "Made Up000", "Made Up005", "--format", "csv", "--plot", tmp_path / "radar.svg"
    ).rows()
    shots = rows.filter(metric="shots").row(0, named=True)
    assert shots["Made Up005"] == pytest.approx(90 * table["Shots"][5] / table["Minutes"][5])
    assert shots["Made Up005 adjusted"] == pytest.approx(shots["Made Up005"], rel=0.2)
    assert "<svg" in (tmp_path / "radar.svg").read_text()
    assert cli("compare", "Made Up000").code == cli("compare", "Made Up000", "Made Up000").code == 2


@pytest.mark.parametrize(
    ("suffix", "read"),
    [("csv", pl.read_csv), ("json", pl.read_json), ("xlsx", pl.read_excel), ("parquet", pl.read_parquet)],
)
def test_rows_are_saved_whole(named, cli, tmp_path, suffix, read):
    assert cli("players", "--output", tmp_path / f"rows.{suffix}").out == ""
    saved = read(tmp_path / f"rows.{suffix}")
    assert saved.height == 60 and saved["minutes"].sum() == squad_table(60)["Minutes"].sum()
    assert "Šimon Žabkić" in saved["player"]


def test_an_unknown_file_kind_is_refused(named, cli, tmp_path):
    assert ".parquet" in cli("players", "--output", tmp_path / "rows.doc").err
    assert ".svg" in cli("player", "zabkic", "--plot", tmp_path / "bars.bmp").err


def test_a_name_cannot_steer_the_terminal(cli):
    imported(cli.workspace, edited(squad_table(20), "Made Up000", Player="[red]A\x1b[2JB"))
    printed = cli("players").out
    assert "[red]A" in printed and "\x1b" not in printed


def test_seasons_and_money_as_typed():
    assert {parse_season(text) for text in ("2017/18", "2017-18", "2017/2018", " 2017–18 ", "17/18")} == {
        "2017/18"
    }
    assert parse_season("1999/00") == "1999/00"
    with pytest.raises(InputError):
        parse_season("2017/19")
    assert {parse_money(text) for text in ("1.5m", "€1,5M", "1500k", "1,500,000", 1.5e6)} == {1.5e6}
    assert parse_money("2bn") == 2e9


def test_help_loads_no_heavy_library():
    check = "import sys, scoutline.cli.main; print({'polars', 'numpy', 'rich'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
        == "set()\n"
    )


def test_inferred_positions_are_those_that_fans_know(wyscout):
    known = {"Piqué": "CB", "Jordi Alba": "LB", "K. Walker": "RB", "Casemiro": "DM", "T. Kroos": "CM"}
    known |= {"C. Eriksen": "AM", "Leroy Sané": "LW", "A. Robben": "RW", "H. Kane": "ST", "J. Oblak": "GK"}
    assert {name: wyscout.find(name)["position"] for name in known} == known
