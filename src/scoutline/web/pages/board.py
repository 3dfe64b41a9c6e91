"""The board for the window, who is not available, and the history of all changes."""

from fastapi import Request, Response

from scoutline.domain.errors import NotFoundError
from scoutline.scouting.availability import marking
from scoutline.scouting.board import reading, stages
from scoutline.store import log
from scoutline.store.department import Account
from scoutline.web.access import Routes
from scoutline.web.actions import Acting
from scoutline.web.rendering import page

router = Routes("viewer")
_PAGE_SIZE = 300


@router.get("/board")
def board(request: Request, department: Acting) -> Response:
    cards = reading.cards(department)
    with department.reading() as records:
        order = stages.in_order(records)
    return page(
        request,
        "board",
        stages=order,
        rows=[
            card.row()
            | {"outcome": card.stage.outcome, "terms": card.target, "league": card.profile.get("competition")}
            for card in cards
        ],
        in_the_pack=[card.row()["target"] for card in reading.furthest(cards)],
        removed=[card.row() for card in reading.cards(department, removed=True)],
    )


@router.get("/board/target")
def target(request: Request, department: Acting, player: str) -> Response:
    if not (found := reading.cards(department, only=reading.find_target(department, player))):
        raise NotFoundError("He has just been removed from the board.")
    [card] = found
    with department.reading() as records:
        return page(
            request,
            "target",
            row=card.row(),
            stages=[stage.name for stage in stages.in_order(records)],
            owners=[account.name for account in records.all(Account) if account.role == "scout"],
            history=log.lines(records, department.user, card.who.records).to_dicts(),
        )


@router.get("/board/availability")
def availability(request: Request, department: Acting) -> Response:
    version = department.version()
    return page(request, "availability", rows=marking.listing(department).rows.to_dicts(), based_on=version)


@router.get("/history")
def history(request: Request, department: Acting, start: int = 0) -> Response:
    with department.reading() as records:
        rows = log.lines(records, department.user)
    shown = rows["number"].unique(maintain_order=True)[start : start + _PAGE_SIZE]
    older = start + _PAGE_SIZE if start + _PAGE_SIZE < rows["number"].n_unique() else None
    return page(
        request, "history", history=rows.filter(rows["number"].is_in(shown.to_list())).to_dicts(), older=older
    )
