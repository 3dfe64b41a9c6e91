"""The terms of a plan: who could come or go, at what price, and within which limits."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from polars import col

from scoutline.data.deals import ANY_BUYER, terms
from scoutline.data.projection import Destination
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.nations import is_nation, nation_code
from scoutline.domain.notices import Notice
from scoutline.domain.prices import OWN
from scoutline.domain.text import listed
from scoutline.models.money.fees import FREE, TRANSFER
from scoutline.scouting.conditions import parse_amount
from scoutline.scouting.reports.dossiers import unavailable
from scoutline.scouting.squads.questions import Plan
from scoutline.scouting.squads.roster import LEAVING, Roster
from scoutline.scouting.squads.targets import targets

KEPT, SOLD, MAY_SELL, PINNED, BOUGHT = "kept", "sold", "may be sold", "pinned", "may be bought"
# With the rest of the European Economic Area, and Switzerland.
_EU = (
    "AUT BEL BUL CRO CYP CZE DEN ESP EST FIN FRA GER GRE HUN IRL ISL ITA LIE LTU LUX LVA MLT NED NOR POL POR "
    "ROU SUI SVK SVN SWE"
)


def people_of(roster: Roster, asked: Plan) -> tuple[pl.DataFrame, list[str]]:
    """Each with his `deal` and his `cost`, and notes on who was left out."""
    data = roster.data
    if asked.wage_budget and not data.profiles["wage"].count():
        words = (
            "{option:wage_budget}: dataset '{dataset}' knows nobody's wage. Attach a sheet with "
            "{command:link}."
        )
        raise UnsupportedError(Notice("unknown_fact", words, dataset=data.name))
    sales = {SOLD: _priced("sell", asked.sell), MAY_SELL: _priced("may_sell", asked.may_sell)}
    deals: dict[str, str] = {}
    typed: dict[str, float | None] = {}
    for (deal, prices), option in zip(sales.items(), ("sell", "may_sell"), strict=True):
        for name, price in prices.items():
            player_id = roster.member(name, option)
            deals[player_id], typed[player_id] = deals.get(player_id, deal), typed.get(player_id, price)
    deal_of = col("player_id").replace_strict(deals, default=KEPT, return_dtype=pl.String)
    own = _with_fees(data, roster.members, ANY_BUYER).with_columns(
        deal=pl.when(~col("stays"), deal_of == MAY_SELL).then(pl.lit(SOLD)).otherwise(deal_of),
    )
    if borrowed := own.filter(col("deal") != KEPT, col("on_loan"))["player"].to_list():
        raise InputError(f"A player who is here on loan cannot be sold: {listed(borrowed)}.")

    pins = _priced("pin", asked.pin)
    board = roster.board
    typed = {
        player_id: target.asking_price for player_id, target in board.items() if player_id not in deals
    } | typed
    typed |= {data.find(name)["player_id"]: price for name, price in pins.items() if price is not None}
    pinned = roster.outsiders(list(pins), "pin").with_columns(deal=pl.lit(PINNED))
    marked = {} if asked.include_unavailable else unavailable(data)
    if out := [
        f"{name} is {marked[who]}" for who, name in pinned["player_id", "player"].rows() if who in marked
    ]:
        words = "{who}. To pin him all the same, use {option:include_unavailable}."
        raise InputError(Notice("option", words, who=out[0]))
    ruled_out = [data.find(name)["player_id"] for name in asked.rule_out]
    if pinned["player_id"].is_in(ruled_out).any():
        raise InputError(Notice("option", "One player is in both {option:pin} and {option:rule_out}."))
    ruled_out += [player_id for player_id, target in board.items() if target.outcome == "rejected"]
    others, notes = targets(roster, asked)
    others = others.filter(~col("player_id").is_in([*ruled_out, *pinned["player_id"], *roster.signed]))
    new = _with_fees(data, pl.concat([pinned, others.with_columns(deal=pl.lit(BOUGHT))]), roster.place)

    figure = col("player_id").replace_strict(typed, default=None, return_dtype=pl.Float64).cast(pl.Float64)
    people = pl.concat([own.filter(col("stays") | (col("deal") == SOLD)), new], how="diagonal").with_columns(
        cost=pl.coalesce(figure, "cost"),
        cost_basis=pl.when(figure.is_null()).then("cost_basis").otherwise(pl.lit(OWN)),
    )
    unknown = people.filter(col("cost").is_null(), col("deal") != KEPT)
    if names := unknown.filter(col("deal") != BOUGHT)["player"].to_list():
        raise InputError(
            f"No price is known or can be estimated for {listed(names)}. Write one as PLAYER=AMOUNT."
        )
    if unknown.height and unknown.height == others.height:
        raise UnsupportedError(
            Notice("needs", "A plan needs these players' prices. Attach them with {command:link}.")
        )
    return people.join(unknown, on="player_id", how="anti", maintain_order="left"), notes


def limits_of(roster: Roster, people: pl.DataFrame, asked: Plan) -> tuple[float, Array, Array]:
    """
    The budget; what having each player uses of each limit; and the limits. These start with the money of
    every possible sale, so that keeping a man who may be sold uses his fee.
    """
    is_new, for_sale = col("deal").is_in([BOUGHT, PINNED]), col("deal").is_in([SOLD, MAY_SELL])
    budget = parse_amount("budget", asked.budget)
    limits = [(col("cost"), budget + float(people.filter(for_sale)["cost"].sum()))]
    if asked.wage_budget:
        if names := people.filter(is_new, col("wage").is_null())["player"].to_list():
            raise InputError(
                Notice("option", "{option:wage_budget}: no wage is known for {who}.", who=listed(names))
            )
        freed = roster.members.filter(
            col("player_id").is_in(people.filter(for_sale)["player_id"].to_list())
            | (col("status") == LEAVING)
        )
        wages = parse_amount("wage_budget", asked.wage_budget, is_fee=False)
        limits.append((col("wage"), wages + float(freed["wage"].sum())))
    if asked.max_foreign is not None:
        is_home = pl.element().is_in(_home_nations(roster, asked))
        at_home = people["passports"].list.eval(is_home).list.any().fill_null(False)
        limits.append((is_new & ~pl.lit(at_home), asked.max_foreign))
    limits.append((is_new, asked.max_signings))
    counts = is_new | for_sale
    uses = [(use.cast(pl.Float64) * counts).fill_null(0).alias(str(n)) for n, (use, _) in enumerate(limits)]
    return budget, people.select(uses).to_numpy(), np.array([most for _, most in limits], float)


def _with_fees(data: View, people: pl.DataFrame, buyer: Destination) -> pl.DataFrame:
    found = terms(data, people["row"].to_numpy(), [buyer])
    return people.hstack(
        found.select(
            kind=pl.when("is_free").then(pl.lit(FREE)).otherwise(pl.lit(TRANSFER)),
            cost=pl.when("is_free").then(0.0).otherwise("fee"),
            cost_basis=pl.when("is_free").then(pl.lit("no fee")).otherwise(pl.lit("estimate")),
        )
    )


def _priced(option: str, typed: Sequence[str]) -> dict[str, float | None]:
    """`Kane=90m` names a player and his price."""
    parts = (text.partition("=") for text in typed)
    return {name.strip(): parse_amount(option, price) if price.strip() else None for name, _, price in parts}


def _home_nations(roster: Roster, asked: Plan) -> list[str]:
    names = [name for typed in asked.home_nation for name in (_EU.split() if typed == "eu" else [typed])]
    if unknown := [name for name in names if not is_nation(name)]:
        raise InputError(Notice("option", "{option:home_nation}: '{given}' is no nation.", given=unknown[0]))
    if not (nations := [*filter(None, [roster.club["country"]]), *map(nation_code, names)]):
        raise InputError(
            Notice("option", "This club's country is unknown. Give it with {option:home_nation}.")
        )
    return nations
