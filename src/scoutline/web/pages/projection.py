"""A player's next season, at his own club or another."""

from typing import Annotated, Any

import polars as pl
from fastapi import Request, Response

from scoutline.data.clubs import our_club
from scoutline.data.players import find_player
from scoutline.domain.errors import InputError
from scoutline.domain.notices import kind_of
from scoutline.scouting.projection.figures import central
from scoutline.scouting.projection.questions import ALIKE, Project
from scoutline.web.access import Routes
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")
Asked = Annotated[Project, asking(Project)]


@router.get("/project")
def project(request: Request, data: Data, asked: Asked) -> Response:
    return page(request, "project", data, **_context(data, asked))


@router.get("/player/projection")
def in_brief(request: Request, data: Data, asked: Asked) -> Response:
    return page(request, "parts/projection", data, **_context(data, asked))


def _context(data: OpenDataset, asked: Project) -> dict[str, Any]:
    if not asked.player:
        raise InputError("Name a player to project.")
    ours = our_club(data)
    answer = data.once((asked, str(ours)), "Projecting next season", lambda: data.ask(asked))
    first = answer.rows.row(0, named=True)
    him = find_player(data, first["player_id"], asked.season)
    main = central(data, answer.rows, him["position"])
    return {
        "asked": asked,
        "ours": ours,
        "him": him,
        "first": first,
        "main": main.filter(year=1).to_dicts(),
        "others": answer.rows.filter(year=1)
        .join(main, on="metric", how="anti", maintain_order="left")
        .to_dicts(),
        "levels": answer.rows.filter(metric="level").with_columns(age=pl.col("year") + him["age"]).to_dicts(),
        "precedents": answer.details[ALIKE].to_dicts() if answer.details else [],
        "warnings": [note for note in answer.notes if kind_of(note) not in ("chance", "meaning")],
        "meaning": answer.note_of("meaning"),
    }
