"""The board for the window."""

from typing import Annotated

from fastapi import Form, Request, Response

from scoutline.domain.errors import NotFoundError
from scoutline.scouting.board import reading, stages
from scoutline.scouting.board.declared import NewTarget, StageChange, Terms
from scoutline.web.access import Routes, least_role
from scoutline.web.desks import Fields, TheBoard, changes
from scoutline.web.questions import read
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Served

router = Routes("viewer", prefix="/board")
Text = Annotated[str, Form()]
_MOST_EVENTS = 1000


@router.get("")
def show(request: Request, board: TheBoard) -> Response:
    cards = reading.cards(board.desk)
    with board.desk.reading() as book:
        order = stages.in_order(book)
    return page(
        request,
        "board",
        stages=order,
        rows=[card.row() | {"outcome": card.stage.outcome} for card in cards],
        in_the_pack=[card.row()["target"] for card in reading.furthest(cards)],
        removed=[card.row() for card in reading.cards(board.desk, removed=True)],
    )


@router.get("/target")
def target(request: Request, workspace: Served, board: TheBoard, player: str) -> Response:
    if not (found := reading.cards(board.desk, only=board.record_of(player))):
        raise NotFoundError("He has just been removed from the board.")
    [card] = found
    return page(
        request,
        "target",
        row=card.row(),
        stages=board.stages().rows["stage"].to_list(),
        owners=workspace.accounts().filter(role="scout")["name"].to_list(),
        history=reading.history(board.desk, (card.target.player, *card.who.records)).to_dicts(),
    )


@router.get("/history")
def history(request: Request, board: TheBoard) -> Response:
    rows = board.history().rows
    return page(request, "history", history=rows.head(_MOST_EVENTS).to_dicts(), count=rows.height)


@router.post("/add")
@least_role("scout")
def add(request: Request, board: TheBoard, fields: Fields) -> Response:
    added = board.add(**read(NewTarget, fields.items()).given())
    return go_to(request, url("board", "target", player=added.rows["target"][0]))


@router.post("/edit")
@least_role("scout")
def edit(request: Request, board: TheBoard, player: str, fields: Fields) -> Response:
    # The form says what it showed, so that a field which he left alone cannot undo a colleague's change.
    was = {name.removeprefix("was_"): fields.pop(name) for name in list(fields) if name.startswith("was_")}
    edited = [(name, value) for name, value in fields.items() if value.split() != was.get(name, "?").split()]
    board.edit(player, **changes(Terms, edited))
    return go_to(request, f"/board#{player}")


@router.post("/remove")
@least_role("scout")
def remove(request: Request, board: TheBoard, player: Text) -> Response:
    board.remove(player)
    return go_to(request, url("board", undo=player))


@router.post("/restore")
@least_role("scout")
def restore(request: Request, board: TheBoard, player: Text) -> Response:
    board.restore(player)
    return go_to(request, f"/board#{player}")


@router.post("/link")
@least_role("scout")
def link(request: Request, board: TheBoard, player: Text, to: Text, dataset: Text) -> Response:
    [him] = board.link(player, to, dataset).rows.to_dicts()
    return go_to(request, url("reports", "on", player=him["player_id"], dataset=dataset))


@router.post("/seen")
@least_role("scout")
def seen(request: Request, board: TheBoard) -> Response:
    board.seen()
    return go_to(request, "/board")


@router.post("/stages")
def change_stages(request: Request, board: TheBoard, fields: Fields) -> Response:
    board.stages(**read(StageChange, fields.items()).given())
    return go_to(request, "/board")
