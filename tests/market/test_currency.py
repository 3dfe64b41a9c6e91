"""Money in other currencies and periods. The people are made up."""

import json
from datetime import date

import pytest
from fastapi.testclient import TestClient
from openpyxl import load_workbook

from scoutline.web.app import create_app


@pytest.fixture
def club(cli, tmp_path):
    rows = "".join(f"Abe Mock{n},Club {n % 3},FW,900,{n},{9 - n},{n * 7 % 5}\n" for n in range(9))
    (tmp_path / "t.csv").write_text("Player,Squad,Pos,Min,Gls,Ast,CrdY\n" + rows)
    cli("import", tmp_path / "t.csv", "--dataset", "d", "--season", "2023/24")

    def link(header, *cells):
        lines = "".join(f'Abe Mock{n},"{cell}"\n' for n, cell in enumerate(cells))
        (tmp_path / "p.csv").write_text(f"tm_name,{header}\n{lines}", "utf-8")
        return cli("link", tmp_path / "p.csv")

    return link


@pytest.mark.parametrize(
    ("header", "cell", "field", "wanted"),
    [
        ("Gross p/y", "2080000", "wage", 40_000),
        ("Wage (net/mo)", "52k", "wage", 12_000),
        ("Salary", "€ 17.000 p/w", "wage", 17_000),
        ("market_value_m", "56.0", "value", 56e6),
        ("Value (SEK)", "15m", "value", 1.35e6),
        ("Value", "£1-3m", "value", 2.4e6),
        ("Contract until", "Dec 2026", "contract_until", date(2026, 12, 31)),
        ("Contract until", "06/2027", "contract_until", date(2027, 6, 30)),
    ],
)
def test_a_sheet_says_its_currency_and_period(cli, club, header, cell, field, wanted):
    cli("currency", "--rate", "SEK=0.09", "--rate", "gbp=1,2")
    assert club(header, cell).code == 0
    assert cli.workspace.dataset().find("Abe Mock0")[field] == pytest.approx(wanted)


def test_what_cannot_be_known_is_asked(cli, club):
    assert "scoutline currency" in club("Value (SEK)", "15m").err
    assert "week, the month or the year" in club("Salary", "900000").err
    assert "--rate" in cli("currency", "GBP").err
    assert "upside down" in cli("currency", "GBP", "--rate", "0.85").err


def test_a_club_that_works_in_pounds(cli, club, tmp_path):
    assert cli("currency", "gbp", "--rate", "1.2").code == 0
    club("Value", *(f"{n + 1}m" for n in range(8)), "€12m")
    assert cli.workspace.dataset().find("Abe Mock8")["value"] == 12e6

    search = ("similar", "Abe Mock0", "--max-value", "3m")
    assert "£3m" in cli(*search).out
    rows = cli(*search, "--format", "csv").rows().sort("player")
    assert rows.select("value_gbp", "value_eur").rows() == [(2e6, 2.4e6), (3e6, 3.6e6)]
    assert "value" not in json.loads(cli(*search, "--format", "json").out)[0]
    assert cli(*search[:-1], "€3m", "--format", "csv").rows().height == 1

    cli("report", *search[1:], "--beyond-reach", "--output", tmp_path / "pack.xlsx")
    sheet = load_workbook(tmp_path / "pack.xlsx")["Shortlist"]
    assert {2e6, 3e6} <= {cell.value for row in sheet for cell in row if "£" in cell.number_format}

    client = TestClient(create_app(cli.workspace), base_url="http://localhost")
    answer = client.get("/api/datasets/d/similar", params={"player": "Abe Mock0", "max_value": "3m"}).json()
    assert (answer["currency"], sorted(row["value"] for row in answer["rows"])) == ("EUR", [2.4e6, 3.6e6])
    assert "£10m" in client.get("/d/d").text
    cli("currency", "EUR")
    assert "€12m" in client.get("/d/d").text
