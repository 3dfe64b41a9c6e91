"""What a player would cost a club."""

import math

import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient
from polars import col

from scoutline import InputError, Workspace
from scoutline.models.money.fees import could_be_lent
from scoutline.scouting.money.deal import in_words
from scoutline.web.app import create_app

US, HIM = "Bundesliga club 3", "Made Up30"
LONG, ENDING = "2027-06-30", "2023-06-30"


@pytest.fixture
def with_him(import_table, table):
    """A dataset in which he is 27, and has a long contract unless another is given."""

    def dataset(name="league", contract=LONG, without=()):
        his = {"Contract expires": pl.lit(contract), "Age": 27}
        changed = {key: pl.when(Player=HIM).then(value).otherwise(key) for key, value in his.items()}
        return import_table(table.with_columns(**changed).drop(without), name)

    return dataset


def cost(dataset, player=HIM, **terms):
    return dataset.deal(player, for_team=US, **terms).rows.row(0, named=True)


def test_the_fee_falls_with_the_contract_and_is_nothing_at_its_end(with_him):
    long, short, ending = (cost(with_him(f"until{end[:4]}", end)) for end in (LONG, "2024-06-30", ENDING))
    assert long["fee_low"] < long["fee"] < long["fee_high"] and long["fee"] > short["fee"] > 0
    assert (long["kind"], ending["kind"], ending["fee"], ending["fee_high"]) == ("transfer", "free", 0, 0)
    assert ending["estimated_value"] > 0 and ending["total_cost"] > 0
    assert "misses a renewal" in " ".join(with_him("ending", ENDING).deal(HIM, for_team=US).notes)


def test_the_whole_cost_adds_up(league):
    deal = cost(league, asking_price="10m", wage="50k", years=4, agent_share=5)
    assert (deal["fee"], deal["agent_fee"]) == (10_000_000, 500_000)
    assert (deal["total_cost"], deal["yearly_cost"]) == (20_900_000, 5_225_000)


def test_terms_on_the_board_hold_for_our_club_alone(with_him, tmp_path):
    dataset = with_him()
    estimated = cost(dataset)
    dataset.club(US)
    Workspace(tmp_path / "workspace").board.add(HIM, asking_price="1234k", wage="7k", years=2)
    ours = cost(dataset)
    assert (ours["fee"], ours["wage"], ours["years"]) == (1_234_000, 7000, 2) and ours["fee_is_ours"]
    assert cost(dataset, asking_price="2m")["fee"] == 2e6
    assert not dataset.deal(HIM, for_team="Bundesliga club 5").rows["fee_is_ours"][0]
    assert cost(dataset, kind="loan")["fee"] < estimated["fee"] / 3


def test_wages_follow_two_typed_figures(with_him, tmp_path):
    dataset = with_him(without=["Wage"])
    assert cost(dataset)["wage"] is None and dataset.deal(HIM, for_team=US).note_of("no_wages")
    players = dataset.full_profiles.filter(col("age").is_between(24, 31))
    ours = players.filter(team=US).sort("level")
    players.select("player_id", team=pl.lit(US)).write_csv(tmp_path / "moves.csv")
    rows = dataset.deal(moves=tmp_path / "moves.csv", usual_wage="20k", top_wage="60k").rows
    rows = rows.join(players.select("player_id", "level_score"), on="player_id").sort("level_score")
    assert rows.height == players.height and rows["wage"].is_sorted()
    usual = np.interp(ours["club_score"][0], rows["level_score"], rows["wage"])
    assert usual == pytest.approx(20_000, rel=0.1)
    with pytest.raises(InputError, match="cannot be lower"):
        cost(dataset, usual_wage="20k", top_wage="10k")


def test_wages_can_be_tried_on_the_page_and_kept_for_the_club(with_him, tmp_path):
    dataset, workspace = with_him(without=["Wage"]), Workspace(tmp_path / "workspace")
    tried = cost(dataset, usual_wage="20k")["wage"]
    client = TestClient(create_app(workspace), base_url="http://localhost")
    asked = {"player": HIM, "for_team": US, "usual_wage": "20k"}
    assert client.get("/api/datasets/league/deal", params=asked).json()["rows"][0]["wage"] == tried
    assert f"€{tried / 1000:.0f}k a week" in client.get("/d/league/deal", params=asked).text
    assert cost(dataset)["wage"] is None
    dataset.club(US, usual_wage="20k")
    assert cost(dataset)["wage"] == tried


def test_many_moves_cost_what_each_costs_alone(league, tmp_path):
    players = league.profiles.filter(col("team") != US)["player_id"][:40:10]
    pl.DataFrame({"player_id": players, "team": US}).write_csv(tmp_path / "moves.csv")
    together = league.deal(moves=tmp_path / "moves.csv").rows
    assert together.to_dicts() == [cost(league, player) for player in players]


def test_fees_follow_the_transfers_that_are_linked(with_him, tmp_path):
    """In this market, every club pays three times a player's value."""
    dataset, rng = with_him(), np.random.default_rng(0)
    before, values = cost(dataset), np.exp(rng.normal(15, 1, 600)).round(-4)
    deals = {"season": 2022, "league": "Bundesliga", "club": "Buyer", "window": "summer", "movement": "in"}
    deals |= {"player_name": [f"Sold Man{n}" for n in range(600)], "player_id": range(600)}
    deals |= {"age": rng.integers(19, 32, 600), "position": "Centre-Back", "market_value": values}
    deals |= {"dealing_club": "Seller", "dealing_country": "Germany", "fee": 3 * values, "is_loan": 0}
    pl.DataFrame(deals).write_csv(tmp_path / "transfers.csv")
    dataset.link(tmp_path / "transfers.csv")
    answer = dataset.deal(HIM, for_team=US)
    assert 1.5 * before["fee"] < answer.rows["fee"][0] < 3.5 * before["estimated_value"]
    alike = answer.details["Past deals like it"]
    assert (alike["value_then"] / before["estimated_value"]).is_between(0.5, 2).all()


def test_a_small_club_is_told_why_a_star_is_out_of_reach(league):
    star = league.full_profiles.sort("level")["player_id"][-1]
    clubs = league.full_profiles.sort("club_score")["team"]
    small, big = (
        league.deal(star, for_team=club) for club in (clubs[0], clubs.filter(clubs != clubs[-1])[-1])
    )
    assert not small.rows["within_reach"][0] and big.rows["reach"][0] > 10 * small.rows["reach"][0]
    assert any(note.startswith("He is probably out of reach, because") for note in small.notes)


@pytest.mark.parametrize(
    ("share", "same_league", "times_richer", "chance", "believable"),
    [
        (0.3, False, 1, 0.6, True),
        (0.7, False, 5, 0.6, False),
        (0.3, True, 1.1, 0.6, False),
        (0.3, True, 5, 0.6, True),
        (0.3, False, 5, 0.2, False),
    ],
)
def test_nobody_lends_a_regular_or_helps_a_rival(share, same_league, times_richer, chance, believable):
    move = pl.DataFrame(
        {"minutes_share": share, "loan_chance": chance, "from_price": 14 + math.log(times_richer)}
        | {"to_price": 14.0, "level_score": 0.0, "from_score": 0.0}
    )
    assert move.select(could_be_lent(pl.Series([same_league]))).item() == believable


def test_an_estimated_cost_is_not_given_to_the_last_figure():
    move = {"kind": "transfer", "fee_is_ours": False, "wage": None, "years": 3, "fee": 850e3}
    move |= {"fee_low": 3e5, "fee_high": 2e6, "total_cost": 935e3, "yearly_cost": 311_667}
    assert in_words(move).endswith("he costs about €940k over 3 years, or €310k a year.")
    assert in_words(move | {"fee_is_ours": True}).endswith("he costs €935k over 3 years, or €312k a year.")
