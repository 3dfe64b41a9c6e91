"""Scouts' reports: the list, one player's, and the form."""

from datetime import date
from typing import Any

from fastapi import Request, Response

from scoutline.data.recognising import Typed, identify, person_of
from scoutline.domain.text import fold
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import PlayerIndex, Who, player_meant
from scoutline.scouting.reports import views
from scoutline.scouting.reports.dossiers import dossier_of
from scoutline.scouting.shortlists.opened import lists_with
from scoutline.store import log
from scoutline.store.department import Player, Report
from scoutline.store.records import Records
from scoutline.web.access import Routes, least_role
from scoutline.web.actions import Acting
from scoutline.web.rendering import current_dataset, page, url
from scoutline.web.served import Data, Served

router = Routes("viewer")
_PAGE_SIZE = 40


@router.get("/reports")
def listing(
    request: Request, department: Acting, q: str = "", removed: bool = False, start: int = 0
) -> Response:
    held = views.latest_first([r for r in Records(department.folder).all(Report) if r.removed == removed])
    index = PlayerIndex.of(department)
    people = index.located({report.player for report in held})

    def fits(report: Report) -> bool:
        who = people[report.player]
        texts = [*index.names(who), who.team, report.author, report.match, report.recommendation, report.text]
        return all(word in fold(" ".join(filter(None, texts))) for word in fold(q).split())

    found, end = list(filter(fits, held)) if q else held, start + _PAGE_SIZE
    rows = [(report, people[report.player].columns) for report in found[start:end]]
    older = url("reports", q=q, removed=removed or None, start=end) * (end < len(found))
    return page(request, "reports", rows=rows, count=len(found), q=q, removed=removed, older=older)


@router.get("/reports/new")
@least_role("scout")
def new(request: Request, department: Acting, player: str = "", dataset: str = "") -> Response:
    who = player_meant(department, player, dataset or None) if player else None
    with department.reading() as records:
        target = who and dossier_of(records, who).target
    data = who and who.data
    return page(request, "report_form", data, who=who, target=target, report=None, today=date.today())  # type: ignore[arg-type]


@router.get("/reports/on")
def on_a_player(
    request: Request, workspace: Served, department: Acting, player: str, dataset: str = ""
) -> Response:
    who = player_meant(department, player, dataset or None)
    data = workspace.view(name) if (name := who.data.name if who.data else current_dataset(request)) else None
    is_open = data and not who.person and not data.lacks("players")
    with department.reading() as records:
        context: dict[str, Any] = {
            "history": log.lines(records, department.user, who.records).to_dicts(),
            "names": [records.get(Player, record) for record in who.records],
            "candidates": identify(data, [Typed(who.name, who.team)])[0].candidates
            if data and is_open
            else (),
        }
    return page(request, "reports_on", data, **context, **_dossier(department, who))


@router.get("/d/{dataset}/player/reports")
def on_his_page(request: Request, department: Acting, data: Data, player: str, season: str) -> Response:
    [who] = PlayerIndex.of(department).in_dataset(data, [person_of(data.find(player, season))])
    return page(request, "parts/dossier", data, **_dossier(department, who))


@router.get("/reports/{report_id}")
@least_role("scout")
def edit_form(request: Request, department: Acting, report_id: int) -> Response:
    with department.reading() as records:
        report, version = department.own(records.get(Report, report_id), "report"), records.version
    who = PlayerIndex.of(department).located([report.player])[report.player]
    return page(request, "report_form", who=who, report=report, based_on=version)


def _dossier(department: Department, who: Who) -> dict[str, Any]:
    with department.reading() as records:
        dossier, profile, version = dossier_of(records, who), who.profile, records.version
    return {
        "who": who,
        "dossier": dossier,
        "on_lists": lists_with(department, who),
        "based_on": version,
        "scouts": views.summary(dossier.reports),
        "model": views.models_view(profile),
        "disagreements": views.disagreements(dossier.reports, profile),
    }
