"""The list of players, and the same view as a file."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Request, Response

from scoutline.scouting.export import save_rows
from scoutline.scouting.options import option
from scoutline.scouting.players.listing import PlayerList
from scoutline.scouting.players.questions import Listing
from scoutline.web.access import Routes
from scoutline.web.downloads import download_written
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
_PAGE_SIZE = 25


class _Paged(Listing):
    page: int = option(1, least=1, most=100_000)


Asked = Annotated[_Paged, asking(_Paged)]


@router.get("")
def players(request: Request, data: Data, asked: Asked) -> Response:
    if data.full_profiles.is_empty():
        return page(request, "no_players", data)
    data.with_values()
    found = PlayerList(data, asked)
    pages = max(1, -(-len(found.rows) // _PAGE_SIZE))
    number = min(asked.page, pages)
    return page(
        request,
        "players",
        data,
        asked=asked,
        query=address_of(asked.but(page=1)),
        table=found,
        rows=found.table((number - 1) * _PAGE_SIZE, _PAGE_SIZE).to_dicts(),
        number=number,
        pages=pages,
    )


@router.get("/players.{kind}")
def export(data: Data, asked: Asked, kind: Literal["csv", "xlsx"]) -> Response:
    rows = data.ask(asked.into(Listing)).rows
    return download_written(partial(save_rows, rows), f"Players of {data.name}", kind)
