"""The front door, the list of players, and the API's manual."""

from typing import Annotated

import numpy as np
import polars as pl
from fastapi import APIRouter, Request, Response

from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.options import option
from scoutline.scouting.question import Question
from scoutline.scouting.thresholds import parse_threshold
from scoutline.web.questions import asking
from scoutline.web.rendering import current_dataset, go_to, page, url
from scoutline.web.workbench import Data

router = APIRouter()
_PAGE_SIZE = 25


class Listing(Filters, Question):
    sort: str | None = option(None, choices=("level", "value", "minutes", "age"))
    page: int = option(1, least=1, most=100_000)


@router.get("/")
def front_door(request: Request) -> Response:
    bench = request.app.state.workbench
    if (usual := bench.records.setting("dataset")) in bench.store.names() and bench.records.setting("club"):
        return go_to(request, url("d", usual, "squad"))
    name = current_dataset(request)
    return go_to(request, url("d", name)) if name else page(request, "welcome")


@router.get("/d/{dataset}")
def players(request: Request, data: Data, asked: Annotated[Listing, asking(Listing)]) -> Response:
    if data.full_profiles.is_empty():
        return page(request, "no_players", data)
    sort = asked.sort or ("value" if "value" in data.known else "level")
    if asked.max_value:
        data.with_values()
    candidates = Candidates(data, asked)
    thresholds = {
        t.name: t for t in (parse_threshold(data, text) for text in (*candidates.role.where, *asked.where))
    }
    facts = pl.col("player_id", "player", "team", "competition", "season", "position", "age", "minutes")
    rows = (
        data.full_profiles.select(
            facts,
            pl.col("value", "level", "contract_until"),
            *(threshold.value.alias(f"has {name}") for name, threshold in thresholds.items()),
        )
        .filter(candidates.passing)
        .pipe(candidates.shown, np.flatnonzero(candidates.passing))
        .sort(
            pl.col(sort) * (1 if sort == "age" else -1),
            -pl.col("value"),
            "player_id",
            nulls_last=True,
        )
    )
    pages = max(1, -(-rows.height // _PAGE_SIZE))
    number = min(asked.page, pages)
    return page(
        request,
        "players",
        data,
        asked=asked.but(sort=sort),
        season=candidates.season,
        seasons=candidates.seasons,
        rows=rows.slice((number - 1) * _PAGE_SIZE, _PAGE_SIZE).to_dicts(),
        extra=list(thresholds),
        count=rows.height,
        number=number,
        pages=pages,
        advice=candidates.advice(1),
    )


@router.get("/docs")
def api_manual(request: Request) -> Response:
    sections: dict[str, list[dict[str, object]]] = {}
    for path, operations in request.app.openapi()["paths"].items():
        for verb, operation in operations.items():
            sections.setdefault(operation["tags"][0], []).append(operation | {"verb": verb, "path": path})
    return page(request, "api", sections=sections)
