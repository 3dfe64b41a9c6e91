"""`deal`: what a player would cost a club, the other ways to sign him, and real deals like it."""

from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.data.deals import ANY_BUYER, sellers
from scoutline.data.projection import Destination, buying_club
from scoutline.data.transfers import transfers
from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.positions import LINE
from scoutline.domain.text import format_money, plural
from scoutline.models.money.fees import FREE, LOAN, TRANSFER
from scoutline.scouting.answer import Answer
from scoutline.scouting.money.costs import costs
from scoutline.scouting.money.questions import ALIKE, WAYS, Deal, DealTerms, WageFigures
from scoutline.scouting.money.worth import price_caveats
from scoutline.scouting.projection.moves import destination, read_moves, starting_profile

COSTS = ("kind", "fee", "fee_low", "fee_high", "wage", "years", "agent_fee", "total_cost", "yearly_cost")
_ROWS = (
    *("player_id", "player", "from_team", "team", "competition", "position", "age", *COSTS, "agent_share"),
    *("estimated_value", "value", "contract_until", "resale_value", "loan_chance", "reach", "within_reach"),
    *("obstacle", "fee_is_ours"),
)
_MEANING = (
    "The total cost is the fee, the agent's share and the wages of the whole contract. The cost a year "
    "spreads that over the contract. The resale value is what he should be valued at in two years. Like his "
    "value today, it is not a fee: clubs often pay less."
)
_MOST_ALIKE = 5


def deal(data: View, asked: Deal) -> Answer:
    if bool(asked.player) == bool(asked.moves):
        raise InputError(Notice("option", "Name one player, or give a table of moves with {option:moves}."))
    terms, figures = asked.into(DealTerms), asked.into(WageFigures)
    notes = [*price_caveats(data), tagged("meaning", _MEANING)]
    if asked.moves:
        _, rows, places, _ = read_moves(data, asked.moves, asked.season and data.season(asked.season))
        table = costs(data, rows, places, terms, figures).select(_ROWS)
        headline = tuple(key for key in ("player", "team", *COSTS) if table[key].count())
        return Answer(f"The cost of {plural(table.height, 'move')}", table, tuple(notes), headline)

    player = starting_profile(data, asked.player or "", asked.season)
    rows, place = np.array([data.row_of(player)]), _buyer(data, asked, player)
    table = costs(data, rows, [place], terms, figures)
    move = table.row(0, named=True)
    if move["fee"] is None:
        words = "{player} has no known price, and none can be estimated. Give one with {option:asking_price}."
        raise UnsupportedError(Notice("needs", words, player=player["player"]))
    other_kinds = [
        *[LOAN] * (move["could_be_lent"] and move["within_reach"] and not move["is_free"]),
        *[FREE if move["is_free"] else TRANSFER] * (move["kind"] == LOAN),
    ]
    ways = [
        costs(data, rows, [place], DealTerms(kind=kind, wage=terms.wage), figures).select(COSTS)
        for kind in other_kinds
        if kind != move["kind"]
    ]
    details = {WAYS: pl.concat(ways)} if ways else {}
    details |= {ALIKE: alike} if (alike := deals_like(data, move)).height else {}
    title = f"What {player['player']} would cost {place.team or 'another club'}"
    headline = tuple(
        key for key in (*COSTS, "estimated_value", "value", "resale_value") if move[key] is not None
    )
    if move["fee_is_ours"] and move["kind"] == TRANSFER:
        ours = costs(data, rows, [place], with_board=False).row(0, named=True)
        fee, low, high = (format_money(ours[key]) for key in ("fee", "fee_low", "fee_high"))
        notes[:0] = [f"Our own estimate is {fee}, and 8 times in 10 from {low} to {high}."] * bool(
            ours["fee"]
        )
    notes = [tagged("verdict", in_words(move)), *caveats(move), *notes]
    return Answer(title, table.select(_ROWS), tuple(notes), headline, details)


def in_words(move: dict[str, Any]) -> str:
    """A row of `costs`, for a director."""
    fee, low, high, total, yearly = (
        format_money(move[key]) for key in ("fee", "fee_low", "fee_high", "total_cost", "yearly_cost")
    )
    if move["fee_is_ours"]:
        words = f"The {'loan ' * (move['kind'] == LOAN)}fee is {fee}." if move["fee"] else "There is no fee."
    elif move["kind"] == FREE:
        why = "his contract ends" if move["from_team"] else "he has no club"
        words = f"There is no fee, because {why}." if move["is_free"] else "There is no fee."
    elif move["kind"] == LOAN:
        words = f"Expect a loan fee of about {fee}." if move["fee"] else "Most such loans have no fee."
    else:
        words = f"Expect a fee of about {fee}, and 8 times in 10 from {low} to {high}."
    about = "about " * (move["kind"] != FREE and not move["fee_is_ours"])
    if about:  # A sum is no more exact than the estimate in it.
        total, yearly = (format_money(float(f"{move[key]:.2g}")) for key in ("total_cost", "yearly_cost"))
    years, a_year = plural(move["years"], "year"), f", or {yearly} a year" * (move["years"] > 1)
    if move["wage"]:
        wage = format_money(move["wage"])
        return f"{words} With {wage} a week for {years}, he costs {about}{total} in all{a_year}."
    return words + f" Before wages, he costs {about}{total} over {years}{a_year}." * bool(move["fee"])


def caveats(move: dict[str, Any]) -> list[str]:
    notes: list[str] = []
    if move["obstacle"]:
        how = "hard to get" if move["within_reach"] else "probably out of reach"
        notes.append(f"He is {how}, because {move['obstacle']}.")
    if move["kind"] == FREE and move["is_free"] and not move["fee_is_ours"]:
        notes.append(
            "He is free only by the contract date in our data, which often misses a renewal. Check it first. "
            "A free player also asks for a signing-on fee, which is not counted."
            if move["from_team"]
            else "Our data names no club for him. He may have found one, or stopped playing."
        )
    if move["kind"] == TRANSFER and not move["fee_is_ours"]:
        if move["is_borrowed"]:
            notes.append("He seems to be on loan, so the seller is not the club that he plays for.")
        elif move["years_left"] is None and move["contract_until"]:
            notes.append(
                f"The data ends his contract in {move['contract_until']:%B %Y}, but has probably missed a "
                "renewal. If not, he is free."
            )
        if move["could_be_lent"] and move["within_reach"]:
            notes.append(f"A loan is worth asking for: {move['loan_chance']:.0%} of such moves are loans.")
    if not move["wage"]:
        words = (
            "Wages are left out. To add them, give {option:usual_wage} and {option:top_wage}, or attach a "
            "wage sheet."
        )
        notes.append(Notice("no_wages", words))
    return notes


def deals_like(data: View, move: dict[str, Any]) -> pl.DataFrame:
    """The linked transfers of that kind which are nearest in value, age, position, countries and time."""
    real = transfers(data).filter(col("value") > 0, col("fee").is_not_null(), kind=move["kind"])
    line = col("position").replace_strict(LINE, default=None, return_dtype=pl.String)
    apart = pl.sum_horizontal(
        ((col("value") / (move["estimated_value"] or 1)).log() / 0.3) ** 2,
        ((col("age") - (move["age"] or 25)).fill_null(5) / 1.5) ** 2,
        ((col("date").max() - col("date")).dt.total_days() / 1000) ** 2,
        2 * line.ne_missing(LINE.get(move["position"])),
        2 * col("to_country").ne_missing(move["to_country"]),
        col("from_country").ne_missing(move["from_country"]),
    )
    nearest = real.sort(apart, "transfermarkt_id", "date").head(_MOST_ALIKE if move["estimated_value"] else 0)
    return nearest.select(
        "player",
        "age",
        "position",
        "season",
        "fee",
        from_team="from_club",
        to_team="to_club",
        value_then="value",
    )


def _buyer(data: View, asked: Deal, player: dict[str, Any]) -> Destination:
    if asked.league:
        ours = buying_club(data, None, "for_team", player["gender"])
        return destination(data, player, asked.for_team or (ours.club_id if ours else None), asked.league)
    place = buying_club(data, asked.for_team, "for_team", player["gender"])
    # Of a club's own player, the question is what he would fetch.
    is_theirs = (
        place and place.club_id == player["club_id"] and not sellers(data)["is_borrowed"][data.row_of(player)]
    )
    return place if place and not is_theirs else ANY_BUYER
