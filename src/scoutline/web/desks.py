"""Reports and the board, as the visitor who is signed in may use them."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import Depends, Request

from scoutline.scouting.board.targets import Board
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.options import Options, unknown_option
from scoutline.scouting.reports.filing import Reports
from scoutline.web.access import Visitor
from scoutline.web.questions import read
from scoutline.web.served import Served


async def _desk(workspace: Served, user: Visitor) -> Desk:
    return workspace.desk(user.name, user.can("admin"))


async def _reports(desk: Annotated[Desk, Depends(_desk)]) -> Reports:
    return Reports(desk)


async def _board(desk: Annotated[Desk, Depends(_desk)]) -> Board:
    return Board(desk)


async def _fields(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


TheReports = Annotated[Reports, Depends(_reports)]
TheBoard = Annotated[Board, Depends(_board)]
Fields = Annotated[dict[str, str], Depends(_fields)]


def changes(declaration: type[Options], sent: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """As `read` does, except that a blank or a null clears its field."""
    pairs = list(sent)
    cleared = {name: "" for name, value in pairs if value in ("", None, [])}
    if unknown := cleared.keys() - declaration.declared.keys():
        raise unknown_option(min(unknown), declaration.declared)
    return (
        cleared | read(declaration, [(name, value) for name, value in pairs if name not in cleared]).given()
    )
