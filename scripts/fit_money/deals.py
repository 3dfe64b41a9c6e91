"""Fees, loans and wages."""

import numpy as np
import polars as pl
from polars import col

from scoutline.data import deals, prices
from scoutline.data.clubs import latest_clubs
from scoutline.data.money import value_rows
from scoutline.data.projection import Destination
from scoutline.data.today import players_now
from scoutline.domain.prices import EXPORT, VALUATION
from scoutline.domain.seasons import season_order
from scoutline.models.calibration.logistic import fit_logistic
from scoutline.models.money import fees, wages
from scoutline.models.money.estimates import estimates
from scoutline.models.money.weights import weighed
from scripts.fit_money.values import error_model, named, regression, with_old_prices

SEASONS = {"world": ("2021/22", "2022/23"), "fbref": ("2018/19", "2020/21", "2021/22", "2022/23")}
# What may be known of a player's price in the summer.
KNOWN = {
    "the latest valuation": (VALUATION, [0]),
    "the winter's valuation": (VALUATION, [0.45]),
    "an export": (EXPORT, [1]),
    "an old export": (EXPORT, [2, 2.5]),
}
_FIRST_YEAR = 2017


def contracts(bench):
    """The years left at each move of 2021, by FIFA 21. No other source has contracts from before a move."""
    game = bench.priced("fifa").view
    ends = game.imported_profiles.select("player_id", "contract_until", "on_loan").join(
        prices.links(game), "player_id"
    )
    ends = ends.filter(col("on_loan").ne_missing(True)).drop_nulls(["transfermarkt_id", "contract_until"])
    moves = deals.transfers(game).filter(col("date").dt.year() == 2021).join(ends, on="transfermarkt_id")
    years = (col("contract_until") - col("date")).dt.total_days() / 365.25
    # One who was sold with no time left had renewed since the game was made.
    return (
        moves.select("transfermarkt_id", "date", years_left=years)
        .filter(col("years_left") > 0.25)
        .unique(["transfermarkt_id", "date"], keep="first", maintain_order=True)
    )


def summer_moves(linked, season, world):
    """The real moves after a season, as each kind of user would have seen them before they were made."""
    past, year = linked.as_of(season), season_order(season).year
    real = deals.past_deals(linked).filter(col("date").dt.year() == year, window="summer")
    real = real.unique("player_id", keep="none", maintain_order=True)
    real = real.join(players_now(past).filter(season=season).select("player_id", "row"), on="player_id")
    clubs = {club["club_id"]: Destination.of(past, club) for club in latest_clubs(past).to_dicts()}
    places = [clubs.get(club, deals.ANY_BUYER) for club in real["to_id"]]
    buyers = deals.moves_of(past, real["row"].to_numpy(), places).select("to_price", real["to_country"])
    # A buyer that this data lacks is taken as it is in the world's.
    known = (
        deals.past_deals(world)
        .select("transfermarkt_id", "date", "to_price")
        .unique(["transfermarkt_id", "date"])
    )
    elsewhere = real.select("transfermarkt_id", "date").join(
        known, ["transfermarkt_id", "date"], "left", maintain_order="left"
    )
    buyers = buyers.with_columns(col("to_price").fill_null(elsewhere["to_price"]))
    rows = value_rows(past).with_columns(latest=col("season") == season)
    for name, trial in KNOWN.items():
        shown = with_old_prices(rows, linked, *trial)
        sellers = deals.sellers_with(past, estimates(shown))[real["row"]].drop("years_left", "date")
        facts = real.select("transfermarkt_id", "player", "date", "kind", "fee", "to_club")
        yield pl.concat([facts, sellers, buyers], how="horizontal").with_columns(
            known=pl.lit(name), price=shown["value"][real["row"]], data=pl.lit(linked.name)
        )


def all_moves(bench):
    world = bench.priced("world").view
    on_the_day = deals.past_deals(world).filter(col("date").dt.year() >= _FIRST_YEAR).drop("years_left")
    seen = [
        moves
        for name, seasons in SEASONS.items()
        for season in seasons
        for moves in summer_moves(bench.priced(name).view, season, world)
    ]
    moves = pl.concat(
        [on_the_day.with_columns(known=pl.lit("the day's valuation")), *seen], how="diagonal_relaxed"
    )
    moves = moves.unique(["transfermarkt_id", "date", "known"], keep="first", maintain_order=True)
    return moves.join(contracts(bench), on=["transfermarkt_id", "date"], how="left", maintain_order="left")


def fee_weights(moves):
    paid = deals.with_fees(moves)
    logs, terms = (paid["fee"] / paid["estimated_value"]).log().to_numpy(), fees.fee_inputs(paid)
    # A move counts once, however many ways it is seen.
    once = 1 / paid.select(pl.len().over("transfermarkt_id", "date")).to_series().to_numpy()
    fee = regression(terms, logs, 3, fees.recency(paid["date"]) * once)
    error, tails = error_model(fees.fee_error_inputs(paid), logs - weighed(terms, fee))
    return {"fee": fee, "fee_error": error, "fee_tails": tails}


def loan_weights(moves):
    under_contract = moves.filter(col("kind").is_in([fees.TRANSFER, fees.LOAN])).drop_nulls("minutes_share")
    terms, is_loan = fees.loan_inputs(under_contract), (under_contract["kind"] == fees.LOAN).to_numpy()
    weights = {"loan": named(terms, fit_logistic(terms.to_numpy().astype(float), is_loan, 1.0))}
    loans = moves.filter(
        col("minutes_share").is_null(), col("estimated_value") > 0, kind=fees.LOAN
    ).drop_nulls("fee")
    nearest = np.abs(loans["estimated_value"].log().to_numpy()[:, None] - np.log(fees.LOAN_VALUES)).argmin(
        axis=1
    )
    shares = (loans["fee"] / loans["estimated_value"]).to_numpy()
    for name, quantile in (("loan_fee", 0.5), ("loan_fee_low", 0.1), ("loan_fee_high", 0.9)):
        weights[name] = {
            f"{value:.0f}": np.quantile(shares[nearest == n], quantile)
            for n, value in enumerate(fees.LOAN_VALUES)
        }
    return weights


def wage_weights(game):
    """Within clubs, in FIFA 21. No real wages are public on this scale."""
    players = game.full_profiles.filter(col("wage") >= 2000, col("club_id").is_not_null())
    terms = wages.wage_inputs(players).with_columns(players["club_id"], wage=players["wage"].log())
    within = terms.select(pl.exclude("club_id") - pl.exclude("club_id").mean().over("club_id"))
    return {"wage": regression(within.drop("wage"), within["wage"].to_numpy(), 1)}


def fit(bench):
    moves = all_moves(bench)
    return fee_weights(moves) | loan_weights(moves) | wage_weights(bench.dataset("fifa").view)
