from datetime import date

import polars as pl
import pytest

from scoutline.domain import schema
from scoutline.domain.positions import SIDELESS
from scoutline.profiles.loans import probable_loans
from scoutline.profiles.prices import with_transfermarkt


@pytest.mark.parametrize(
    ("player", "season", "position"),
    [
        ("Ben White", "2020/21", "CB"),
        ("Ben White", "2023/24", "FB"),
        ("Ousmane Dembélé", "2023/24", "W"),
        ("Rodri", "2023/24", "DM"),
        ("Erling Haaland", "2023/24", "ST"),
    ],
)
def test_a_position_is_read_from_its_own_season(fbref, player, season, position):
    his = fbref.imported_profiles.filter(player=player, season=season).sort("minutes")
    assert his["position"][-1] == position


def test_transfermarkt_gives_the_side_and_not_todays_position():
    seasons = {"2020/21": ["CB"], "2021/22": ["FB"], "2022/23": ["W", "AM"], "2023/24": ["DF"]}
    profiles = pl.DataFrame({"player_id": "x", "season": list(seasons), "positions": list(seasons.values())})
    players = pl.DataFrame(
        {"transfermarkt_id": [1], "position": "RB", "foot": "left", "height": 180.0, "last_season": 2023}
    ).with_columns(value=1e6, contract_until=date(2026, 6, 30), birth_date=date(2000, 1, 1))
    links = pl.DataFrame({"player_id": ["x"], "transfermarkt_id": [1]})
    profiles = schema.conform(profiles, schema.PROFILES).with_columns(value_source=pl.lit(None, pl.String))
    found = with_transfermarkt(profiles, links, players, None, None)
    assert found["positions"].to_list() == [["CB"], ["RB"], ["RW", "AM"], ["RB"]]
    assert SIDELESS[found["position"][1]] == "FB"


@pytest.mark.parametrize(
    ("before", "age", "value", "until", "borrowed"),
    [
        ("Eastvale", 21, 40e6, 2024, True),
        ("Eastvale", 21, 40e6, 2028, False),
        ("Eastvale", 35, 1e6, 2024, False),
        ("Northport", 25, 90e6, 2024, False),
        (None, 20, 40e6, 2024, True),
        (None, 29, 40e6, 2024, False),
    ],
)
def test_a_first_season_with_no_contract_beyond_it_is_a_loan(before, age, value, until, borrowed):
    now = {"season": "2023/24", "teams": ["Northport"], "contract_until": date(until, 6, 30)}
    rows = [{"season": "2022/23", "teams": [before]}] * bool(before) + [now]
    profiles = pl.DataFrame(rows).with_columns(player_id=pl.lit("x"), age=age, value=value)
    assert probable_loans(schema.conform(profiles, schema.PROFILES))[-1] == borrowed


def test_a_lone_year_of_a_summer_league_is_that_year(load):
    table = (
        "league,season,team,player,born,Min,Gls\nUSA-Major League Soccer,2021,Eastvale,Al Mock,1999,900,1\n"
    )
    assert load(table)["season"].to_list() == ["2021"]
