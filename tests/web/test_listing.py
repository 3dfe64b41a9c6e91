"""The list of players: its order, its columns and its files."""

import io

import openpyxl
import polars as pl
import pytest


def exported(client, **query):
    return pl.read_csv(client.page("/d/league/players.csv", params=query).content)


@pytest.mark.parametrize("order", ["up", "down"])
def test_a_threshold_sorts_either_way_and_the_file_holds_every_page(client, simulated, order):
    query = {"where": "passes>=20", "sort": "passes", "order": order, "min_minutes": 900}
    rate = 90 * pl.col("passes") / pl.col("minutes")
    right = simulated.profiles.filter(rate >= 20, pl.col("minutes") >= 900, season=simulated.main_season)
    right = right.select("player", rate=rate).sort("rate", descending=order == "down")
    rows = exported(client, in_season=simulated.main_season, **query)
    assert rows.height > 25
    assert rows["passes_per90"].to_list() == pytest.approx(right["rate"].to_list())
    text = client.page("/d/league", params=query | {"in_season": simulated.main_season}).text
    places = [text.index(f">{name}<") for name in rows["player"][:25]]
    assert places == sorted(places)


def test_chosen_columns_are_those_of_the_workbook(client):
    content = client.page("/d/league/players.xlsx?column=age&column=pass_pct&sort=player").content
    head, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    assert head == ("Player", "Club", "League", "Season", "Age", "Pass completion %", "Id")
    assert [row[0] for row in rows] == sorted((row[0] for row in rows), key=str.lower)


@pytest.mark.parametrize("column", ["team", "position", "foot", "wage", "contract_until", "value", "level"])
def test_every_kind_of_fact_sorts(client, column):
    assert 'aria-sort="' in client.page(f"/d/league?sort={column}").text


def test_an_unknown_column_is_named(client):
    response = client.page("/d/league?sort=pases")
    assert response.status_code == 400
    assert "The nearest are passes" in response.text


def test_the_first_visit_asks_for_the_club_and_later_ones_show_its_news_or_its_squad(client, him):
    client.page("/d/league")
    assert "Which is your club?" in client.page("/").text
    client.post("/do/club?dataset=league", data={"team": him["team"]})
    client.post("/do/board/add", data={"player": him["player_id"]})
    assert "no scout has reported" in client.page("/digest/lines").text
    assert client.page("/").url.path == "/digest"
    client.post("/do/digest", data={"seen": "true"})
    client.page("/digest/lines")
    assert "Our club" in client.page("/").text
