"""The pack of a plan: the whole window on one page, a page for each signing, and the advice on our own."""

from dataclasses import replace
from typing import Any

import polars as pl
from polars import col

from scoutline.data.players import find_player
from scoutline.domain.columns import COLUMNS, UNKNOWN
from scoutline.domain.notices import Wording, kind_of
from scoutline.domain.positions import NAMES
from scoutline.domain.prices import OWN
from scoutline.domain.text import format_money, listed
from scoutline.models.money.fees import FREE, LOAN
from scoutline.models.squads.advice import LOAN_OUT, RELEASE, RENEW, SELL
from scoutline.scouting.candidates import not_searched
from scoutline.scouting.money.questions import DealTerms, WageFigures
from scoutline.scouting.pack.cover import Choice, without_empty_columns
from scoutline.scouting.pack.document import Extras, Pack, Table
from scoutline.scouting.pack.people import money
from scoutline.scouting.pack.signings import on_his_own
from scoutline.scouting.reports.dossiers import dossiers
from scoutline.scouting.squads import arguing, decisions
from scoutline.scouting.squads.deals import BY_CONTRACT, ESTIMATE, PINNED_IN_VAIN, UNREGISTERED
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.planning import Planner
from scoutline.scouting.squads.questions import Plan, Squad
from scoutline.scouting.squads.review import Review
from scoutline.scouting.squads.roster import SIGNING

_MOST_NEEDS = 4
_MOVES = {RENEW: "Renew", RELEASE: "Release", LOAN_OUT: "Loan out", UNREGISTERED: "Do not register"}
_FOR_A_READER = Wording(lambda option: f"“{Plan.declared[option].label}”", str)
# The first page says these in its own way.
_SAID_ELSEWHERE = ("scouts_pass", "renewals", "estimated_sales", "just_signed")


def pack_of(planner: Planner) -> Pack:
    data, signings = planner.roster.data, planner.signings.to_dicts()
    review = Review(data, planner.asked.into(Squad))
    profiles = [find_player(data, signing["player_id"], signing["season"]) for signing in signings]
    choices = [
        _choice(planner, review, signing, profile, dossier)
        for signing, profile, dossier in zip(signings, profiles, dossiers(data, profiles), strict=True)
    ]
    extras = Extras(
        totals=_totals(planner),
        sides=[
            ("The eleven", _elevens(planner)),
            *[("Our needs", _needs(review, planner))] * bool(review.needs.height),
        ],
        moves=_moves(planner),
        others=[_alternatives(planner, signing["player_id"]) for signing in signings],
        appendix=[("Our own players", _advice(review, planner))],
        end_notes=[
            decisions.AT_STAKE,
            *arguing.meaning(planner),
            *not_searched(planner.notes),
        ],
    )
    notes = [note for note in arguing.warnings(planner) if kind_of(note) not in _SAID_ELSEWHERE]
    notes += [note for note in planner.notes if kind_of(note) in (PINNED_IN_VAIN, "unavailable")]
    headline = arguing.summary(planner)
    return Pack(planner.title, choices, headline=headline, notes=[*map(_FOR_A_READER, notes)], extras=extras)


def _choice(
    planner: Planner, review: Review, signing: dict[str, Any], profile: dict[str, Any], dossier: Any
) -> Choice:
    place = NAMES[signing["position"]]
    role = f"our first-choice {place}" if signing["first_choice"] else f"cover at {place}"
    rival = f", ahead of {signing['ahead_of']}" if signing["ahead_of"] else ""
    low, high = signing["points_gain_low"], signing["points_gain_high"]
    why = [
        f"He would be {role}{rival}. "
        f"He adds about {signing['points_gain']:.1f} points a season ({low:+.1f} to {high:+.1f})."
    ]
    why += [
        f"That is our need number {rank}."
        for rank in review.needs.filter(position=signing["position"])["rank"][:1]
        if rank <= _MOST_NEEDS
    ]
    if (
        planner.asked.point_worth
        and (profit := (signing["resale_value"] or 0) - signing["cost"]) > 0 < signing["cost"]
    ):
        why.append(f"In two years he should be worth {format_money(profit)} more than his fee.")
    shown = {key: signing[key] for key in ("team", "projected_level", "chance", "points_gain")}
    terms = DealTerms(
        kind=signing["kind"],
        asking_price=f"€{signing['cost']:.0f}" if signing["cost_basis"] == OWN else None,
        wage=signing["wage"] and f"€{max(signing['wage'], 100):.0f}",
    )
    man = on_his_own(planner.roster.data, profile | shown | {"why": why}, dossier)
    man = replace(man, buyer=planner.roster.place, terms=terms, wages=planner.asked.into(WageFigures))
    return Choice(signing["position"], man, (signing["cost"], _basis(signing)))


def _basis(player: dict[str, Any]) -> str:
    if player["kind"] == FREE:
        return "check contract" if player["cost_basis"] == BY_CONTRACT else str(player["cost_basis"])
    return "loan" if player["kind"] == LOAN else str(player["cost_basis"])


def _totals(planner: Planner) -> list[tuple[str, str]]:
    limits, signings, sales = planner.limits, planner.signings, planner.sales
    spent, raised = float(signings["cost"].sum()), float(sales["fee"].sum())
    before, after = (planner.roster.season.points(side.strength) for side in (planner.before, planner.after))
    bills = planner.limits_used.filter(option="wage_bill")["planned"]
    wages = "New wages a week" + ", with those signed" * bool(limits.signed.height)
    totals = [
        ("Budget", format_money(limits.budget)),
        *[("Already spent", format_money(limits.committed))] * bool(limits.committed),
        *[("From sales", format_money(raised))] * bool(sales.height),
        ("New fees" if limits.committed else "Fees", format_money(spent)),
        ("Left", format_money(limits.budget - limits.committed + raised - spent)),
        *[(wages, format_money(planner.new_wages))] * (planner.new_wages is not None),
        *(("Wage bill a week", format_money(bill)) for bill in bills),
    ]
    return [
        *totals,
        ("Points before", f"{before.expected:.0f}"),
        ("Points after (80% range)", f"{after.expected:.0f} ({after.low:.0f} to {after.high:.0f})"),
    ]


def _elevens(planner: Planner) -> Table:
    """A man who keeps his place keeps his row."""
    positions, before, after = planner.roster.slots.positions[:11], planner.before, planner.after

    def cells(side: Side, slot: int) -> tuple[str, str]:
        if not (man := side.man(slot)):
            return "nobody", UNKNOWN
        return man["player"] + " +" * (man["status"] == SIGNING), f"{side.levels[slot]:.0f}"

    places = {side: list(zip(positions, side.filled, strict=False)) for side in (before, after)}
    new = [slot for slot, place in enumerate(places[after]) if place[1] < 0 or place not in places[before]]
    rows = [("", "Before", "Level", "After", "Level ")]
    for slot, place in enumerate(places[before]):
        if place[1] >= 0 and place in places[after]:
            then = places[after].index(place)
        else:
            new.remove(then := next(other for other in new if positions[other] == place[0]))
        rows.append((str(place[0]), *cells(before, slot), *cells(after, then)))
    return rows


def _needs(review: Review, planner: Planner) -> Table:
    rows = [("", "Why", "Answer")]
    for need in review.needs.head(_MOST_NEEDS).to_dicts():
        answer = (
            listed(planner.signings.filter(position=need["position"])["player"].to_list()) or "No signing"
        )
        why = "; ".join(need["why"][:2])
        rows.append((need["position"], f"{why[0].upper()}{why[1:]}.", answer.replace(", ", ",\n")))
    return rows


def _moves(planner: Planner) -> list[tuple[str, str]]:
    def fee(sale: dict[str, Any]) -> str:
        if sale["cost_basis"] != ESTIMATE:
            return f"{format_money(sale['fee'])}, {sale['cost_basis']}"
        return "our estimate is {}, and probably {} to {}".format(
            *(format_money(sale[key]) for key in ("fee", "fee_low", "fee_high"))
        )

    moves = [("Sell", "; ".join(f"{sale['player']} ({fee(sale)})" for sale in planner.sales.to_dicts()))]
    moves += [
        (label, listed(planner.own_moves.filter(move=move)["player"].to_list(), 30))
        for move, label in _MOVES.items()
    ]
    return [(label, f"{names}.") for label, names in [*moves, *arguing.further_advice(planner)] if names]


def _alternatives(planner: Planner, player_id: str) -> Table:
    rows = [
        (
            player["player"],
            player["team"] or "No club",
            *(COLUMNS[key].show(player[key]) for key in ("age", "projected_level")),
            f"{money(player['cost'])}{' (loan)' * (player['kind'] == LOAN)}",
            *(COLUMNS[key].show(player[key]) for key in ("resale_value", "points_gain")),
        )
        for player in planner.alternatives.filter(instead_of_id=player_id).to_dicts()
    ]
    return [("In his place", "Club", "Age", "Next season", "Fee", "Resale", "Points"), *rows]


def _advice(review: Review, planner: Planner) -> Table:
    """The advice is for the squad as it is. The plan may go against it, for the sake of its limits."""
    moves = pl.concat(
        [planner.own_moves.select("player_id", "move"), planner.sales.select("player_id", move=pl.lit(SELL))]
    )
    table = review.decisions.join(moves, on="player_id", how="left", maintain_order="left")
    table = table.with_columns(move=pl.when(col("move") != col("advice")).then("move"))
    rows = [
        (
            player["player"],
            player["advice"].capitalize(),
            (player["move"] or UNKNOWN).capitalize(),
            format_money(player["at_stake"]) if player["at_stake"] else UNKNOWN,
            player["reason"],
        )
        for player in table.to_dicts()
    ]
    return without_empty_columns([("Player", "Advice", "But this plan", "At stake", "Why"), *rows])
