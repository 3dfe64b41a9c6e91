"""The API's reports, board, packs and backups."""

from collections.abc import AsyncIterator
from datetime import date
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import polars as pl
from fastapi import Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from scoutline.domain.errors import InputError
from scoutline.scouting.answer import Answer
from scoutline.scouting.board.declared import NewTarget, StageChange, Terms
from scoutline.scouting.reports.declared import NewReport, Opinion
from scoutline.store.files import explaining_write_failure
from scoutline.web import uploads, worker
from scoutline.web.access import least_role
from scoutline.web.api import answered, plain_router
from scoutline.web.desks import TheBoard, TheReports, changes
from scoutline.web.downloads import PackKind, download, download_written
from scoutline.web.questions import Body, Several, body_schema, read
from scoutline.web.served import Served

reports_router, board_router, files_router = map(plain_router, ("Reports", "Board", "Files"))
ROUTERS = (reports_router, board_router, files_router)
_A_FILE: dict[str, Any] = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


@reports_router.get("/reports")
def list_reports(
    reports: TheReports, player: str | None = None, dataset: str | None = None, removed: bool = False
) -> Response:
    """All reports, or one player's with the model's view of him."""
    return answered(reports(player, dataset, removed=removed))


@reports_router.post("/reports", openapi_extra=body_schema(NewReport))
@least_role("scout")
def add_report(reports: TheReports, body: Body) -> Response:
    """File a report."""
    return answered(reports.add(**read(NewReport, body.items()).given()))


@reports_router.put("/reports/{report_id}", openapi_extra=body_schema(Opinion))
@least_role("scout")
def edit_report(reports: TheReports, report_id: int, body: Body) -> Response:
    """Correct a report of your own. A null clears a field."""
    return answered(reports.edit(report_id, **changes(Opinion, body.items())))


@reports_router.delete("/reports/{report_id}")
@least_role("scout")
def remove_report(reports: TheReports, report_id: int) -> Response:
    """Remove a report of your own."""
    return answered(reports.remove(report_id))


@reports_router.post("/reports/{report_id}/restore")
@least_role("scout")
def restore_report(reports: TheReports, report_id: int) -> Response:
    """Put a removed report back."""
    return answered(reports.restore(report_id))


@board_router.get("/board")
def show(board: TheBoard, stage: str | None = None, removed: bool = False) -> Response:
    """The targets, and whose level, price, club or contract has changed."""
    return answered(board(stage, removed=removed))


@board_router.post("/board", openapi_extra=body_schema(NewTarget))
@least_role("scout")
def add(board: TheBoard, body: Body) -> Response:
    """Put a player on the board."""
    return answered(board.add(**read(NewTarget, body.items()).given()))


@board_router.put("/board", openapi_extra=body_schema(Terms))
@least_role("scout")
def edit(board: TheBoard, player: str, body: Body) -> Response:
    """Move a target, or change his terms. A null clears a field."""
    return answered(board.edit(player, **changes(Terms, body.items())))


@board_router.delete("/board")
@least_role("scout")
def remove(board: TheBoard, player: str) -> Response:
    """Take a target off the board."""
    return answered(board.remove(player))


@board_router.post("/board/restore")
@least_role("scout")
def restore(board: TheBoard, player: str) -> Response:
    """Put a removed target back in his place."""
    return answered(board.restore(player))


@board_router.post("/board/link")
@least_role("scout")
def link(board: TheBoard, player: str, to: str, dataset: str | None = None) -> Response:
    """Say who a man of the board or of a report is in a dataset."""
    return answered(board.link(player, to, dataset))


@board_router.post("/board/seen")
@least_role("scout")
def seen(board: TheBoard, player: str | None = None) -> Response:
    """Mark the changes in the data as seen, for one target or for all."""
    return answered(board.seen(player))


@board_router.get("/board/history")
def history(board: TheBoard, player: str | None = None) -> Response:
    """Every change to the board and the reports."""
    return answered(board.history(player))


@board_router.get("/board/stages")
def stages(board: TheBoard) -> Response:
    """The stages, in their order."""
    return answered(board.stages())


@board_router.post("/board/stages", openapi_extra=body_schema(StageChange))
def change_stages(board: TheBoard, body: Body) -> Response:
    """Add, rename or remove a stage."""
    return answered(board.stages(**read(StageChange, body.items()).given()))


async def _received(request: Request, name: str = "sheet.xlsx") -> AsyncIterator[Path]:
    """The body, as a file that lasts as long as the request. Its `name` says what kind it is."""
    with TemporaryDirectory() as folder, explaining_write_failure(Path(folder)):
        path, size = Path(folder) / f"upload{PurePosixPath(name).suffix[:8]}", 0
        with path.open("wb") as file:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > uploads.MAX_UPLOAD_BYTES:
                    raise InputError("That file is too large to upload. Use the command line on the server.")
                await run_in_threadpool(file.write, chunk)
        yield path


Received = Annotated[Path, Depends(_received)]


@files_router.get("/files/reports")
def export_reports(reports: TheReports) -> Response:
    """All reports, for Excel."""
    return download_written(reports.export, "Reports", "xlsx")


@files_router.put("/files/reports", openapi_extra=_A_FILE)
def import_reports(
    reports: TheReports,
    file: Received,
    dataset: str | None = None,
    out_of: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """Take in a sheet of reports. The body is the file."""
    return answered(reports.import_sheet(file, dataset, out_of))


@files_router.get("/files/board")
def export_board(board: TheBoard) -> Response:
    """The board and its history, for Excel."""
    return download_written(board.export, "Board", "xlsx")


@files_router.put("/files/board", openapi_extra=_A_FILE)
def import_board(board: TheBoard, file: Received, dataset: str | None = None) -> Response:
    """Take in a sheet of targets. The body is the file."""
    return answered(board.import_sheet(file, dataset))


@files_router.get("/files/pack")
def pack(
    workspace: Served,
    shortlist: Several,
    target: Several,
    headline: str | None = None,
    budget: str | None = None,
    kind: PackKind = "pdf",
) -> Response:
    """The director's pack for some shortlists, or for some targets of the board, under one budget."""
    if bool(shortlist) == bool(target):
        raise InputError("Choose shortlists for the pack, or else targets.")
    task, chosen = (
        ("shortlist_pack", {"name": shortlist}) if shortlist else ("board_pack", {"players": target})
    )
    content = worker.run(task, workspace.folder, kind=kind, headline=headline, budget=budget, **chosen)
    return download(content, "Signings", kind)


@files_router.get("/files/backup")
@least_role("admin")
def backup(workspace: Served) -> Response:
    """The whole workspace as one file."""
    return download_written(workspace.backup, f"Scoutline backup {date.today()}", "zip")


@files_router.put("/files/backup", openapi_extra=_A_FILE)
def restore_backup(workspace: Served, file: Received, replace: bool = False) -> Response:
    """Restore a backup. The body is the file. Everyone has to sign in again."""
    old = workspace.restore(file, replace=replace)
    notes = (f"What was here is set aside in the workspace, under replaced/{old.name}.",) if old else ()
    return answered(Answer("The backup is restored.", pl.DataFrame(), notes))
