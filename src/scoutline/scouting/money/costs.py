"""The whole cost of some moves: what the club has said of each, and estimates for the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import polars as pl
from polars import col

from scoutline.data import deals
from scoutline.data.clubs import our_club
from scoutline.data.players import Players
from scoutline.data.projection import Destination
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.currency import Amount
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.models.money.fees import FREE, LOAN, TRANSFER
from scoutline.models.money.wages import WageScale
from scoutline.scouting.department.typed import amount_of
from scoutline.scouting.money.questions import DealTerms, WageFigures
from scoutline.scouting.reports.dossiers import on_the_board
from scoutline.store.records import Records

WAGES = "wages"  # The setting that holds our club's two figures.
WEEKS = 52
# A judgement. No data that we have gives agents' fees.
AGENT_SHARE = 10.0
_FEWEST_WAGES = 5
# The usual length of a new contract up to each age, as in the Wyscout exports of 2024.
_YEARS_BY_AGE = {21: 4, 27: 3, 32: 2}
_SAID = {
    "kind": pl.String,
    "asking_price": pl.Float64,
    "wage": pl.Float64,
    "years": pl.Int64,
    "agent_share": pl.Float64,
}
_OF_THE_PLAYER = ("player_id", "player", "position", "contract_until", "value", "resale_value")


def costs(
    data: View,
    rows: Array,
    places: Sequence[Destination],
    terms: DealTerms | None = None,
    figures: WageFigures | None = None,
    *,
    with_board: bool = True,
) -> pl.DataFrame:
    """
    A row for each profile's move to its place, or to the one place. `terms` hold for all of them, and stand
    over what the board says of our own targets. `fee_is_ours` where the fee is no estimate.
    """
    which = places if len(places) > 1 else [*places] * len(rows)
    found, players = deals.terms(data, rows, places), Players(data, today=False)
    table = found.with_columns(
        *players.table(_OF_THE_PLAYER, rows),
        from_team=players.column("team", rows),
        team=pl.Series([place.team for place in which], dtype=pl.String),
        competition=pl.Series([place.competition for place in which], dtype=pl.String),
        club_id=pl.Series([place.club_id for place in which], dtype=pl.String),
        present_wage=players.column("wage", rows),
        on_our_scale=pl.lit(None, pl.Float64),
    )
    for club_id in {place.club_id for place in places}:
        if scale := wage_scale(data, club_id, figures):
            is_theirs = col("club_id").eq_missing(club_id)
            table = table.with_columns(
                on_our_scale=pl.when(is_theirs).then(scale.wages(table)).otherwise("on_our_scale")
            )

    said = _said(data, table, terms or DealTerms(), with_board)
    has_no_fee = (said["asking_price"] == 0).fill_null(table["is_free"])
    usual_kind = pl.when(has_no_fee).then(pl.lit(FREE)).otherwise(pl.lit(TRANSFER))
    by_age = pl.coalesce(
        *(pl.when(col("age").fill_null(25) <= age).then(n) for age, n in _YEARS_BY_AGE.items()), 1
    )
    table = table.with_columns(kind=pl.coalesce(said["kind"], usual_kind))
    table = table.with_columns(
        **{
            name: pl.coalesce(
                said["asking_price"],
                pl.when(col("kind") == LOAN)
                .then(f"loan_{name}")
                .when(col("kind") == FREE)
                .then(0.0)
                .otherwise(name),
            )
            for name in ("fee", "fee_low", "fee_high")
        },
        fee_is_ours=said["asking_price"].is_not_null(),
        # Few players move for less than they earn.
        wage=pl.coalesce(said["wage"], pl.max_horizontal("on_our_scale", "present_wage")),
        years=pl.coalesce(said["years"], pl.when(col("kind") == LOAN).then(1).otherwise(by_age)),
        agent_share=said["agent_share"].fill_null(AGENT_SHARE),
        loan_chance=col("loan_chance").round(3),
        reach=col("reach").round(3),
        resale_value=pl.when(col("kind") != LOAN).then("resale_value"),
    )
    agent = (col("fee") * col("agent_share") / 100).round()
    total = col("fee") + agent + WEEKS * col("wage").fill_null(0) * col("years")
    return table.with_columns(agent_fee=agent, total_cost=total, yearly_cost=(total / col("years")).round())


def wage_scale(data: View, club_id: str | None, figures: WageFigures | None = None) -> WageScale | None:
    """From two typed figures, else from those that our club has kept, else from the wages of its players."""
    typed = {name: amount_of(text, "wage") for name, text in (figures.given() if figures else {}).items()}
    if club_id and _is_ours(data, club_id):
        typed = kept_wages(data) | typed
    squad = (
        players_now(data).filter(col("club_id") == pl.lit(club_id, pl.String)).select("row", "wage", "age")
    )
    squad = squad.hstack(data.full_profiles.select("level_score", "club_score")[squad["row"]]).drop_nulls(
        "level_score"
    )
    usual, top = wage_figures(typed)
    if usual and squad.height:
        club, best = squad.select(col("club_score").median(), col("level_score").max()).row(0)
        return WageScale.through((club, usual), (best, top) if top else None)
    paid = squad.filter(col("wage") > 0)
    return WageScale.of_squad(paid) if paid.height >= _FEWEST_WAGES else None


def kept_wages(data: View) -> dict[str, Amount]:
    kept = Records(data.store.workspace).setting(WAGES) or {}
    return {name: msgspec.convert(amount, Amount) for name, amount in kept.items() if amount}


def wage_figures(amounts: Mapping[str, Any]) -> tuple[float | None, float | None]:
    """The usual regular's wage and the best player's, in euros."""
    usual, top = (
        _in_euros(msgspec.convert(amounts.get(name), Amount | None)) for name in ("usual_wage", "top_wage")
    )
    if top and not (usual and usual <= top):
        raise InputError(
            Notice("option", "{option:top_wage} needs {option:usual_wage} too, and cannot be lower.")
        )
    return usual, top


def _is_ours(data: View, club_id: str) -> bool:
    return bool((ours := our_club(data)) and ours["club_id"] == club_id)


def _said(data: View, moves: pl.DataFrame, terms: DealTerms, with_board: bool) -> pl.DataFrame:
    """For each move, the terms that the user has given. The board is about our club, and about today."""
    ours = our_club(data)
    board = on_the_board(data) if with_board and not data.hides_seasons else {}
    kept = pl.DataFrame(
        [(who, *(getattr(target, name) for name in _SAID)) for who, target in board.items()],
        {"player_id": pl.String, **_SAID},
        orient="row",
    )
    kept = moves.select("player_id", "club_id").join(kept, on="player_id", how="left", maintain_order="left")
    amounts = {"asking_price": amount_of(terms.asking_price, "fee"), "wage": amount_of(terms.wage, "wage")}
    given = terms.given() | {name: _in_euros(amount) for name, amount in amounts.items()}
    is_for_us = col("club_id").eq_missing(ours["club_id"]) if ours else pl.lit(True)
    # A price that was asked for one kind of deal says nothing of another.
    same_kind = (col("kind").eq_missing(LOAN) == (terms.kind == LOAN)) | (not terms.kind)
    return kept.select(
        pl.coalesce(
            pl.lit(given.get(name), dtype), pl.when(is_for_us, same_kind | (name == "wage")).then(name)
        ).alias(name)
        for name, dtype in _SAID.items()
    )


def _in_euros(amount: Amount | None) -> float | None:
    if amount and amount.euros() is None:
        words = "No rate is set for {code}. Set one with {command:currency}."
        raise InputError(Notice("option", words, code=amount.currency))
    return amount.euros() if amount else None
