"""Our squad, other teams, and the plan for a window."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import Request, Response

from scoutline.data.clubs import club_or_ours, our_club
from scoutline.domain.errors import InputError
from scoutline.domain.notices import kind_of
from scoutline.models.money.fees import LOAN
from scoutline.scouting.options import Texts, option
from scoutline.scouting.squads import arguing, decisions, keeping, needs, review, scenarios
from scoutline.scouting.squads.limits import registration_of
from scoutline.scouting.squads.planning import Planner
from scoutline.scouting.squads.questions import CompareScenarios, Plan, Squad, Teams, Window
from scoutline.scouting.squads.roster import Roster
from scoutline.web import worker
from scoutline.web.access import Routes
from scoutline.web.actions import Acting
from scoutline.web.downloads import PackKind, download
from scoutline.web.questions import address_of, asking, read
from scoutline.web.rendering import from_script, go_to, page, url
from scoutline.web.served import Data, OpenDataset, Served
from scoutline.web.wording import ON_A_PAGE

router = Routes("viewer", prefix="/d/{dataset}")
_TEAMS_SHOWN = 40


class _Asked(Plan):
    """Squad and Plan take one address, so that they show one scenario."""

    signing: Texts = option((), "The same as a pin.", most_on_web=30)
    opened: str | None = option(None, "The saved scenario that these options began as.")
    version: str | None = option(None, "Of the records, when it was opened.")


@dataclass(frozen=True)
class _Scenario:
    data: OpenDataset
    roster: Roster
    window: Window
    as_of: str | None
    planner: Planner | None
    problem: str | None  # Why there is no plan.
    version: str  # Of the records, as this page saw them.
    origin: dict[str, str]  # It goes along in every link, so that changes can be saved to that scenario.

    @classmethod
    def of(cls, request: Request, data: OpenDataset, asked: _Asked, version: str) -> "_Scenario | None":
        """None if there is no club to show."""
        data.require(*asked.needs)
        origin = {"opened": asked.opened, "version": asked.version or version} if asked.opened else {}
        if asked.scenario:
            origin = {"opened": keeping.find_scenario(data, asked.scenario).name, "version": version}
        given = asked.into(Window, pin=(*asked.pin, *asked.signing)).given()
        window = Window(**keeping.over_scenario(data, asked.scenario, given))
        if not (window.team or our_club(data)):
            return None
        data.with_values()
        roster = Roster(data, window)
        window, planner, problem = keeping.by_ids(roster, window).but(team=roster.club["club_id"]), None, None
        try:
            planner = Planner(data, window) if window.budget else None
        except InputError as error:
            # The form's own script shows a slip beside its field.
            if from_script(request) and error.kind != "limits":
                raise
            problem = error.notice
        return cls(data, roster, window, asked.as_of, planner, problem, version, origin)

    def query(self, **changes: Any) -> dict[str, Any]:
        return address_of(self.window.but(**changes).into(Plan, as_of=self.as_of))

    def link(self, **changes: Any) -> str:
        return url("d", self.data.name, "plan", **self.query(**changes), **self.origin)

    def without(self, option: str, *player_ids: str) -> list[str]:
        return [text for text in vars(self.window)[option] if text.partition("=")[0] not in player_ids]

    def pinning(self, player: dict[str, Any]) -> str:
        """An alternative takes the place of the man whom he stands in for."""
        who, out = player["player_id"], [*filter(None, [player.get("instead_of_id")])]
        return self.link(
            pin=[*self.without("pin", who, *out), who],
            loan=[*self.without("loan", who, *out), *[who] * (player["kind"] == LOAN)],
            rule_out=[*self.window.rule_out, *out],
        )

    def unpinning(self, player: dict[str, Any], rule_out: bool = False) -> str:
        who = player["player_id"]
        ruled_out = [*self.window.rule_out, *[who] * rule_out]
        return self.link(pin=self.without("pin", who), loan=self.without("loan", who), rule_out=ruled_out)

    def context(self) -> dict[str, Any]:
        saved = {
            each.name: address_of(Window(**each.options))
            for each in keeping.scenarios_of(self.data)
            if each.options["team"] == self.roster.club["club_id"]
        }
        opened = self.origin.get("opened")
        return {
            "based_on": self.version,
            "scenario": self,
            "asked": self.window.into(Plan, as_of=self.as_of),
            "roster": self.roster,
            "query": self.query(),
            "saved": saved,
            "changed": opened if opened in saved and self.query() not in saved.values() else None,
            "name_of": lambda typed: self.data.find(typed.partition("=")[0])["player"],
        }


@router.get("/squad")
def squad(
    request: Request, department: Acting, data: Data, asked: Annotated[_Asked, asking(_Asked)]
) -> Response:
    if not (scenario := _Scenario.of(request, data, asked, department.version())):
        return page(request, "no_club", data)
    window, planner = scenario.window, scenario.planner
    pinned, sold = ([text.partition("=")[0] for text in texts] for texts in (window.pin, window.sell))
    marked = window.into(Squad, signing=pinned, leaving=(*window.leaving, *sold))
    found = review.Review(data, scenarios.squad_after(planner) if planner else marked)
    wanted = [need | {"brief": needs.brief(found.roster, need)} for need in found.needs.to_dicts()]
    return page(
        request,
        "squad",
        data,
        **scenario.context(),
        verdict=planner and arguing.summary(planner),
        exits=dict(planner.departures["player_id", "exit"].rows()) if planner else {},
        chart=found.ahead.chart(),
        rows=found.rows.to_dicts(),
        decisions=(review.Review(data, window.into(Squad)) if planner else found).decisions.to_dicts(),
        needs=[need | {"query": need["brief"] and address_of(need["brief"])} for need in wanted],
        depth=found.depth.to_dicts(),
        effect=found.effect.to_dicts(),
        warnings=[*found.roster.caveats(), *found.roster.loans_out()],
        meaning=[review.STRENGTH, review.MEANING, review.points_meaning(found.roster), decisions.MEANING],
    )


@router.get("/plan")
def plan(
    request: Request, department: Acting, data: Data, asked: Annotated[_Asked, asking(_Asked)]
) -> Response:
    if not (scenario := _Scenario.of(request, data, asked, department.version())):
        return page(request, "no_club", data)
    planner, roster = scenario.planner, scenario.roster
    notes = [*arguing.warnings(planner), *planner.notes, *arguing.meaning(planner)] if planner else []
    small_print = ("pool", "meaning", "leagues_left_out")
    return page(
        request,
        "plan",
        data,
        **scenario.context(),
        planner=planner,
        verdict=planner and arguing.summary(planner),
        outcome=arguing.outcome(planner).to_dicts() if planner else [],
        further_advice=arguing.further_advice(planner) if planner else [],
        rules=registration_of(roster, scenario.window),
        members=roster.everyone.filter(~roster.everyone["borrowed"]).sort("player").to_dicts(),
        warnings=[note for note in notes if kind_of(note) not in small_print],
        meaning=[note for note in notes if kind_of(note) in small_print],
    )


@router.get("/plan/terms")
def typed_over(request: Request, data: Data, plan: str, deal: str, fee: str = "", wage: str = "") -> Response:
    """Back to that plan, with the user's own fee or wage. `deal` is a kind and a player's id."""
    asked, (kind, _, who) = read(_Asked, parse_qsl(plan)), deal.partition(" ")
    at_fee = [f"{who}={fee}"] * bool(fee.strip())
    asked = asked.but(
        cost=[*asked.cost, *at_fee * (kind != "ours")],
        sell=[*asked.sell, *at_fee * (kind == "ours")],
        wage=[*asked.wage, *[f"{who}={wage}"] * bool(wage.strip())],
        loan=[*asked.loan, *[who] * (kind == LOAN)],
    )
    return go_to(request, url("d", data.name, "plan", **address_of(asked)))


@router.get("/scenarios")
def side_by_side(
    request: Request,
    department: Acting,
    data: Data,
    asked: Annotated[CompareScenarios, asking(CompareScenarios)],
) -> Response:
    version = department.version()
    data.require(*asked.needs)
    data.with_values()
    return page(request, "scenarios", data, answer=data.ask(asked).worded(ON_A_PAGE), based_on=version)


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
