"""`plan` and `squad`, from their options or a saved scenario, and scenarios side by side."""

from typing import Any

import polars as pl

from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import format_money
from scoutline.scouting.answer import Answer
from scoutline.scouting.squads import arguing, review
from scoutline.scouting.squads.keeping import find_scenario, over_scenario, scenarios_of
from scoutline.scouting.squads.planning import Planner
from scoutline.scouting.squads.questions import CompareScenarios, Plan, Squad, SquadOptions, Window

_NAMES = pl.List(pl.String)
_COMPARED = {
    **dict.fromkeys(["scenario", "team"], pl.String()),
    **dict.fromkeys(["signings", "sales", "renewals", "departures"], _NAMES),
    **dict.fromkeys(["budget", "spent", "raised", "wages", "side", "points", "points_gain"], pl.Float64()),
    **dict.fromkeys(["points_gain_low", "points_gain_high"], pl.Float64()),
    "problem": pl.String(),
}


def planner_of(data: View, asked: Plan) -> Planner:
    return Planner(data, Window(**over_scenario(data, asked.scenario, asked.overruling(Window))))


def plan(data: View, asked: Plan) -> Answer:
    planner = planner_of(data, asked)
    if asked.report:
        from scoutline.scouting.squads.packing import pack_of

        pack = pack_of(planner)
        for path in asked.report:
            pack.save(path)
            progress.report(f"Saved {path}")
    return arguing.answer_of(planner)


def squad(data: View, asked: Squad) -> Answer:
    if asked.scenario:
        given = asked.overruling(SquadOptions)
        after = squad_after(Planner(data, Window(**over_scenario(data, asked.scenario, given))))
        asked = after.but(signing=(*after.signing, *asked.signing), need=asked.need)
    return review.squad(data, asked)


def squad_after(planner: Planner) -> Squad:
    """The squad with every move of the plan made."""
    asked, signed = planner.asked, planner.signings["player_id"].to_list()
    return asked.into(Squad, signing=signed, leaving=(*asked.leaving, *planner.departures["player_id"]))


def compare(data: View, asked: CompareScenarios) -> Answer:
    saved = [find_scenario(data, name) for name in asked.scenario] or scenarios_of(data)
    rows: list[dict[str, Any]] = []
    problems: list[Notice] = []
    for scenario in saved:
        row: dict[str, Any] = {"scenario": scenario.name, "team": scenario.team}
        try:
            rows.append(row | _outcome(Planner(data, Window(**scenario.options))))
        except InputError as error:  # One that can no longer be met must not hide the others.
            rows.append(row | {"problem": str(error.notice)})
            problems.append(error.notice)
    table = pl.DataFrame(rows, _COMPARED)
    notes = [
        tagged("meaning", "Each is solved again with today's data and board. Fees are mostly estimates.")
    ]
    if any("already signed" in name for row in rows for name in row.get("signings", ())):
        notes.append(Notice("plan", "The points gained are on top of what those already signed bring."))
    notes += [Notice("how", "There is no scenario yet. Save one with {command:scenario save}.")] * (not saved)
    hidden = ("team", "renewals", "departures", "side", "points_gain_low", "points_gain_high")
    headline = tuple(c.name for c in table if c.name not in hidden and (c.count() or not saved))
    return Answer("Scenarios side by side", table, tuple(notes), headline, in_cells=tuple(problems))


def _outcome(planner: Planner) -> dict[str, Any]:
    moves, signings = planner.own_moves, planner.signings
    signed = [
        f"{name} (already signed{f', {format_money(fee)}' if fee else ''})"
        for name, fee in planner.limits.signed["player", "agreed_fee"].rows()
    ]
    return {
        "signings": signed + [f"{name} ({kind})" for name, kind in signings["player", "kind"].rows()],
        "sales": planner.sales["player"].to_list(),
        "renewals": moves.filter(move="renew")["player"].to_list(),
        "departures": [
            f"{name} ({move})" for name, move in moves["player", "move"].rows() if move != "renew"
        ],
        "budget": planner.limits.budget,
        "spent": planner.limits.committed + float(signings["cost"].sum()),
        "raised": planner.sales["fee"].sum(),
        "wages": planner.new_wages,
        "side": round(planner.after.strength, 1),
        "points": round(planner.roster.season.points(planner.after.strength).expected),
        **planner.points_between(planner.before, planner.after),
    }
