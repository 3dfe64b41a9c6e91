"""The list of players, and the same view as a file."""

from functools import partial
from typing import Annotated, Literal

import polars as pl
from fastapi import Request, Response

from scoutline.domain import currency
from scoutline.domain.columns import COLUMNS, heading, is_money
from scoutline.scouting.export import save_rows
from scoutline.scouting.options import option
from scoutline.scouting.players.listing import PlayerList
from scoutline.scouting.players.questions import Listing
from scoutline.scouting.thresholds import column_named
from scoutline.web.access import Routes
from scoutline.web.downloads import download_written
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data, OpenDataset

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
    """A workbook is for people, and has the page's headings. A CSV file is for programs, and has the keys."""
    rows = data.ask(asked.into(Listing)).rows
    if kind == "xlsx":
        rows = _with_headings(data, rows.select(pl.exclude("player_id"), "player_id"))
    return download_written(partial(save_rows, rows), f"Players of {data.name}", kind)


def _with_headings(data: OpenDataset, rows: pl.DataFrame) -> pl.DataFrame:
    money = currency.current()
    columns: list[pl.Series] = []
    for column in rows:
        key = column.name if column.name in data.catalogue else column.name.removesuffix("_per90")
        title = (
            column_named(data, key).heading if key in data.catalogue and key not in COLUMNS else heading(key)
        )
        if is_money(key, rows.columns):
            column, title = money.from_euros(column).round(), f"{title} ({money.code})"
        # A table's own metric may be labelled like one of our columns.
        columns.append(column.alias(f"{title} ({key})" if title in (c.name for c in columns) else title))
    return pl.DataFrame(columns)
