"""Our squad, other teams, and the plan for a window."""

from typing import Annotated, Any

from fastapi import Request, Response

from scoutline.data.clubs import club_or_ours, our_club
from scoutline.domain.notices import kind_of
from scoutline.scouting.options import option
from scoutline.scouting.squads import needs, planning, review
from scoutline.scouting.squads.questions import Plan, Squad, Teams
from scoutline.scouting.squads.roster import Roster
from scoutline.web import worker
from scoutline.web.access import Routes
from scoutline.web.downloads import PackKind, download
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data, OpenDataset, Served

router = Routes("viewer", prefix="/d/{dataset}")
_TEAMS_SHOWN = 40


class _Planning(Plan):
    budget: str = option(None, "A page opens before it is given.")


@router.get("/squad")
def squad(request: Request, data: Data, asked: Annotated[Squad, asking(Squad)]) -> Response:
    data.require(*asked.needs)
    if not (asked.team or our_club(data)):
        return page(request, "no_club", data)
    found = review.Review(data, asked)
    wanted = [need | {"brief": needs.brief(found.roster, need)} for need in found.needs.to_dicts()]
    return page(
        request,
        "squad",
        data,
        **_of_a_club(data, found.roster, asked),
        chart=found.ahead.chart(),
        rows=found.rows.to_dicts(),
        needs=[need | {"query": need["brief"] and address_of(need["brief"])} for need in wanted],
        depth=found.depth.to_dicts(),
        effect=found.effect.to_dicts(),
        warnings=[*found.roster.caveats(), *found.roster.loans_out()],
        meaning=[review.STRENGTH, review.MEANING],
    )


@router.get("/plan")
def plan(request: Request, data: Data, asked: Annotated[_Planning, asking(_Planning)]) -> Response:
    data.require(*asked.needs)
    if not (asked.team or our_club(data)):
        return page(request, "no_club", data)
    data.with_values()
    planner = planning.Planner(data, asked) if asked.budget else None
    roster = planner.roster if planner else Roster(data, asked)
    notes = planning.answer_of(planner).notes if planner else ()
    return page(
        request,
        "plan",
        data,
        **_of_a_club(data, roster, asked),
        planner=planner,
        members=roster.members.filter(~roster.members["borrowed"]).sort("player").to_dicts(),
        warnings=[note for note in notes if kind_of(note) not in ("verdict", "pool", "meaning")],
        meaning=[note for note in notes if kind_of(note) in ("pool", "meaning")],
    )


@router.get("/plan/pack.{kind}")
def plan_pack(
    workspace: Served, data: Data, asked: Annotated[Plan, asking(Plan)], kind: PackKind
) -> Response:
    content = worker.run("plan_pack", workspace.folder, dataset=data.name, options=asked.given(), kind=kind)
    return download(content, f"A plan for {club_or_ours(data, asked.team)['team']}", kind)


@router.get("/teams")
def teams(request: Request, data: Data, asked: Annotated[Teams, asking(Teams, top=_TEAMS_SHOWN)]) -> Response:
    answer = data.ask(asked)
    return page(
        request, "teams", data, asked=asked, answer=answer, ours=our_club(data), usual_top=_TEAMS_SHOWN
    )


def _of_a_club(data: OpenDataset, roster: Roster, asked: Squad | Plan) -> dict[str, Any]:
    ours = our_club(data)
    return {
        "asked": asked,
        "roster": roster,
        "is_ours": bool(ours) and ours == roster.club,
        "query": address_of(asked),
        "name_of": lambda typed: data.find(typed.partition("=")[0])["player"],
    }
