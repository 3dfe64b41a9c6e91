"""Scouts' reports: the list, one player's, and the form."""

from datetime import date
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from scoutline.domain.errors import NotFoundError
from scoutline.domain.text import fold
from scoutline.scouting.board.reading import history
from scoutline.scouting.department.desk import best_guess
from scoutline.scouting.department.register import Who, handle
from scoutline.scouting.reports import views
from scoutline.scouting.reports.declared import NewReport, Opinion
from scoutline.scouting.reports.dossiers import dossier_of
from scoutline.scouting.reports.filing import Reports
from scoutline.store.department import Report
from scoutline.web.access import Routes, least_role
from scoutline.web.desks import Fields, TheReports, changes
from scoutline.web.questions import read
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data

router = Routes("viewer")
_PAGE_SIZE = 40


@router.get("/reports")
def listing(
    request: Request, reports: TheReports, q: str = "", removed: bool = False, start: int = 0
) -> Response:
    with reports.desk.reading() as book:
        found = views.latest_first(book.all(Report, removed=removed))
    if words := fold(q).split():
        players = reports.desk.register().players

        def fits(report: Report) -> bool:
            player = players[report.player]
            text = fold(f"{player.name} {player.team} {report.author} {report.match} {report.text}")
            return all(word in text for word in words)

        found = list(filter(fits, found))
    shown = found[start : start + _PAGE_SIZE]
    return page(
        request,
        "reports",
        rows=list(zip(shown, reports.table(shown).to_dicts(), strict=True)),
        count=len(found),
        q=q,
        removed=removed,
        older=url("reports", q=q, removed=removed or None, start=start + _PAGE_SIZE)
        * (start + _PAGE_SIZE < len(found)),
    )


@router.get("/reports/new")
@least_role("scout")
def new(request: Request, reports: TheReports, player: str = "", dataset: str | None = None) -> Response:
    who = reports.desk.who(player, dataset) if player else None
    return page(
        request, "report_form", who=who, report=None, today=date.today(), author=reports.desk.author()
    )


@router.post("/reports")
@least_role("scout")
def file(reports: TheReports, fields: Fields) -> Response:
    """With no connection the name box suggests nobody, so what was typed has to be enough."""
    player_id, desk = fields.pop("player_id", ""), reports.desk
    asked = read(NewReport, fields.items())
    try:
        who = desk.who(player_id, asked.dataset) if player_id else None
    except NotFoundError:  # The data has changed while the report was waiting.
        who = None
    data = desk.views().get(asked.dataset or "")
    who = who or best_guess(desk.register(), data, asked.player, asked.team)
    [row] = reports.file(who, asked).rows.to_dicts()
    return JSONResponse({"go": url("reports", "on", player=row["player_id"], dataset=row["dataset"])})


@router.get("/reports/on")
def on_a_player(request: Request, reports: TheReports, player: str, dataset: str | None = None) -> Response:
    who = reports.desk.who(player, dataset)
    his = who.data.find(who.person.player_id, full=True) if who.data and who.person else {}
    events = history(reports.desk, who.records).to_dicts()
    data = request.app.state.workspace.view(who.data.name) if who.data else None
    return page(request, "reports_on", data, history=events, **_dossier(reports, who, his))


@router.get("/d/{dataset}/player/reports")
def on_his_page(request: Request, reports: TheReports, data: Data, player: str, season: str) -> Response:
    his = data.find(player, season, full=True)
    [who] = reports.desk.register().in_dataset(data, [his])
    return page(request, "parts/dossier", data, **_dossier(reports, who, his))


@router.get("/reports/{report_id}")
@least_role("scout")
def edit_form(request: Request, reports: TheReports, report_id: int) -> Response:
    with reports.desk.reading() as book:
        report = reports.own(book, report_id)
    return page(request, "report_form", who=reports.desk.who(handle(report.player)), report=report)


@router.post("/reports/{report_id}")
@least_role("scout")
def edit(request: Request, reports: TheReports, report_id: int, fields: Fields) -> Response:
    [row] = reports.edit(report_id, **changes(Opinion, fields.items())).rows.to_dicts()
    return go_to(request, url("reports", "on", player=row["player_id"], dataset=row["dataset"]))


@router.post("/reports/{report_id}/remove")
@least_role("scout")
def remove(request: Request, reports: TheReports, report_id: int) -> Response:
    reports.remove(report_id)
    return go_to(request, url("reports", undo=report_id))


@router.post("/reports/{report_id}/restore")
@least_role("scout")
def restore(request: Request, reports: TheReports, report_id: int) -> Response:
    reports.restore(report_id)
    return go_to(request, "/reports")


def _dossier(reports: Reports, who: Who, his: dict[str, Any]) -> dict[str, Any]:
    with reports.desk.reading() as book:
        dossier = dossier_of(book, who)
    return {
        "who": who,
        "dossier": dossier,
        "scouts": views.summary(dossier.reports),
        "model": views.models_view(his),
        "disagreements": views.disagreements(dossier.reports, his),
    }
