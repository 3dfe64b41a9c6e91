"""The two sides of a move, as the models of fees and reach take them, and the real moves that are linked."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.markets import unfamiliarity
from scoutline.data.money import estimates
from scoutline.data.projection import Destination, moves_to
from scoutline.data.today import players_now, state
from scoutline.data.transfers import transfers
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.competitions import describe
from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.models.ability.constants import shipped as ability_constants
from scoutline.models.ability.scale import INTERVAL_WIDTH
from scoutline.models.money import fees, reach
from scoutline.models.money.weights import Weights, shipped

# A club that nothing is known of is taken to have players as dear as the one that it buys.
ANY_BUYER = Destination(None, None, None, None)
_FIRST_TEAM, _FEWEST_OF_A_TEAM = 14, 8
# In his last six months a player may sign for another club. An older date was not kept up.
ENDING = (-0.25, 0.5)
_YOUNG_STAR = (22, 2e6)  # The most years of age, and the least value.
_LEAST_FEE = 10_000  # Less is a token.


def terms(data: View, rows: Array, places: Sequence[Destination]) -> pl.DataFrame:
    """For each profile's move to its place, or to the one place: its facts, its costs and its reach."""
    # Whoever asks about a move has already found the player, however far away he is.
    moves = moves_of(data, rows, places).with_columns(unfamiliar=0.0)
    moves = moves.hstack(fees.costs(moves, _weights(data))).hstack(reach.reach(moves, shipped()))
    leagues = pl.Series([place.competition for place in places], dtype=pl.String)
    same_league = (state(data)["competition"][rows] == leagues).fill_null(False)
    return moves.with_columns(could_be_lent=fees.could_be_lent(same_league))


def fees_in_a_year(data: View, rows: Array) -> pl.Series:
    """What each would fetch in a year, with no new contract. His value is then half way to his resale."""
    moves, resale = moves_of(data, rows, [ANY_BUYER]), estimates(data)["resale_value"][rows]
    drift = (resale / col("estimated_value")).sqrt().fill_null(1)
    moves = moves.with_columns(
        col("estimated_value", "fair_value", "next_valuation") * drift, col("age") + 1, col("years_left") - 1
    )
    is_free = (col("years_left") <= ENDING[1]).fill_null(False)
    fee = fees.costs(moves, _weights(data))["fee"]
    return moves.select(fee=pl.when(is_free).then(0.0).otherwise(fee)).to_series()


@derived.in_memory()
def reach_of(data: View, place: Destination, anywhere: bool) -> pl.DataFrame:
    """For every profile. With `anywhere`, the user has chosen where to look, so no country is too far."""
    buyer = _buyers(data, (place,)).row(0, named=True)
    moves = sellers(data).with_columns(
        **{name: pl.lit(buyer[name], pl.Float64) for name in ("to_score", "to_price")},
        unfamiliar=0.0 if anywhere else pl.Series(unfamiliarity(data, place.competition)),
    )
    return reach.reach(moves, shipped())


def moves_of(data: View, rows: Array, places: Sequence[Destination]) -> pl.DataFrame:
    distinct = list(dict.fromkeys(places))
    numbers = {place: number for number, place in enumerate(distinct)}
    which = np.resize([numbers[place] for place in places], len(rows)).astype(int)
    return sellers(data)[rows].hstack(_buyers(data, tuple(distinct))[which])


@derived.frame()
def sellers(data: View) -> pl.DataFrame:
    return sellers_with(data, estimates(data))


def sellers_with(data: View, values: pl.DataFrame) -> pl.DataFrame:
    """
    For each profile: the player, and the club that he would leave. He `is_free` if his contract is ending, or
    he has no club.
    """
    full, latest = data.full_profiles, players_now(data).select("row", "day", "borrowed")
    table = (
        state(data)
        .select("team", "club_id", "competition", "age", "contract_until", "on_loan")
        .with_columns(
            *full.select("position", "minutes_share", "level_score", "peak_score", "club_score"),
            *values.select("estimated_value", "fair_value", "next_valuation", "price_age"),
            value_error=(values["estimated_high"] / values["estimated_low"]).log() / 2 / INTERVAL_WIDTH,
            end=each(full["season"], season_order, pl.Date),
            has_left=state(data)["club_id"].ne_missing(full["club_id"]),
        )
        .with_row_index("row")
        .join(latest, on="row", how="left", maintain_order="left")
    )
    years = (col("contract_until") - pl.coalesce("day", "end")).dt.total_days() / 365.25
    is_borrowed, is_ending = pl.coalesce("borrowed", "on_loan", False), years <= ENDING[1]
    # Exports miss the renewals of young stars, and some sources give the end of a loan as that of the
    # contract.
    is_young_star = (col("age") <= _YOUNG_STAR[0]) & (col("estimated_value") >= _YOUNG_STAR[1])
    is_doubted = (years < ENDING[0]) | is_ending & (is_borrowed | is_young_star & bool(data.present.height))
    table = table.with_columns(years_left=pl.when(~is_doubted.fill_null(False)).then(years))
    clubs = _clubs_of(data, table, squads_with(data, values))
    return table.select(
        *("position", "age", "minutes_share", "level_score", "peak_score", "estimated_value", "fair_value"),
        *("next_valuation", "price_age", "value_error", "years_left"),
        is_free=(col("years_left") <= ENDING[1]).fill_null(False) | col("team").is_null(),
        is_borrowed=is_borrowed,
        date=pl.lit(None, pl.Date),
        from_price=clubs["price"],
        from_country=clubs["country"],
        from_score=pl.when("has_left").then(clubs["score"]).otherwise("club_score"),
    )


@derived.frame()
def squads(data: View) -> pl.DataFrame:
    return squads_with(data, estimates(data))


def squads_with(data: View, values: pl.DataFrame) -> pl.DataFrame:
    """A row for each club and season, oldest first. `price` is the mean log value of its first team."""
    full = data.full_profiles
    players = full.select("club_id", "competition", "club_score", "tournament").with_columns(
        end=each(full["season"], season_order, pl.Date), price=values["estimated_value"].log()
    )
    first_team = col("price").drop_nulls().top_k(_FIRST_TEAM)
    return (
        players.filter(col("club_id").is_not_null(), col("tournament").ne_missing(True))
        .group_by("club_id", "end")
        .agg(
            col("competition").min(),
            score=col("club_score").median(),
            price=pl.when(col("price").count() >= _FEWEST_OF_A_TEAM).then(first_team.mean()),
        )
        .sort("end", "club_id")
    )


@derived.frame()
def past_deals(data: View) -> pl.DataFrame:
    """
    The linked transfers as moves, each valued as on its day, with our `to_id` and `from_id` of the clubs.
    """
    deals = transfers(data).with_columns(estimated_value="value")
    seasons = data.profiles.select(
        "player_id", "club_id", end=each(data.profiles["season"], season_order, pl.Date)
    )
    met = deals.join(seasons, on="player_id")
    days = (col("end") - col("date")).dt.total_days()
    # Transfermarkt has its own names for clubs. Each is the club that most of its players were then at.
    named = (
        pl.concat(
            met.filter(days.is_between(*span)).select("club_id", name=f"{side}_club")
            for side, span in (("from", (-200, 0)), ("to", (120, 370)))
        )
        .drop_nulls()
        .group_by("name", "club_id")
        .len()
        .filter(col("len") > (col("len").sum().over("name") / 2).clip(1))
    )
    for side in ("from", "to"):
        ids = named.select(col("name").alias(f"{side}_club"), col("club_id").alias(f"{side}_id"))
        prices = (
            squads(data)
            .drop_nulls("price")
            .select("end", **{f"{side}_id": "club_id", f"{side}_price": "price"})
        )
        deals = deals.join(ids, on=f"{side}_club", how="left", maintain_order="left").join_asof(
            prices,
            left_on="date",
            right_on="end",
            by=f"{side}_id",
            strategy="nearest",
            check_sortedness=False,
        )
        deals = deals.drop("end")
    unknown = dict.fromkeys(
        [
            "fair_value",
            "next_valuation",
            "price_age",
            "years_left",
            "minutes_share",
            "level_score",
            "from_score",
        ],
        pl.lit(None, pl.Float64),
    )
    return deals.with_columns(**unknown, value_error=0.0)


def with_fees(deals: pl.DataFrame) -> pl.DataFrame:
    return deals.filter(col("kind") == fees.TRANSFER, col("fee") >= _LEAST_FEE, col("estimated_value") > 0)


@derived.in_memory()
def _weights(data: View) -> Weights:
    if transfers(data).is_empty():
        return shipped()
    return dict(shipped()) | {"fee": fees.adapted(with_fees(past_deals(data)), shipped()["fee"])}


@derived.in_memory()
def _buyers(data: View, places: tuple[Destination, ...]) -> pl.DataFrame:
    """A club that the data lacks is a usual one of its league."""
    names = pl.DataFrame(
        [(place.club_id, place.competition) for place in places],
        dict.fromkeys(["club_id", "competition"], pl.String),
        orient="row",
    )
    clubs = _clubs_of(data, names, squads(data))
    scores = pl.Series(moves_to(data, np.zeros(len(places), int), list(places)).club_score)
    is_placed = pl.Series([bool(place.club_id) or place.league_score is not None for place in places])
    at_prime = float(np.polyval(ability_constants().price_by_age, 26))
    return clubs.with_columns(score=pl.when(is_placed).then(scores.fill_nan(None))).select(
        to_score="score", to_country="country", to_price=col("price").fill_null(col("score") + at_prime)
    )


def _clubs_of(data: View, named: pl.DataFrame, squads: pl.DataFrame) -> pl.DataFrame:
    """
    For each `club_id` and `competition`: the club's `score` and `price` as last seen, and its `country`.
    """
    latest = squads.unique("club_id", keep="last")
    usual = latest.group_by("competition").agg(col("price", "score").median().name.prefix("usual_"))
    countries = dict(data.competitions["competition", "country"].rows())
    return (
        named.select("club_id", "competition")
        .join(latest.select("club_id", "score", "price"), on="club_id", how="left", maintain_order="left")
        .join(usual, on="competition", how="left", maintain_order="left")
        .select(
            *(pl.coalesce(name, f"usual_{name}") for name in ("score", "price")),
            country=each(named["competition"], lambda name: countries.get(name) or describe(name).country),
        )
    )
