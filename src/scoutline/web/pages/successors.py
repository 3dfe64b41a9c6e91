"""Who plays like him, and who can replace him."""

from typing import Any

from fastapi import APIRouter, Request, Response

from scoutline.domain.errors import InputError
from scoutline.scouting.replacing import LEVEL_WEIGHT
from scoutline.scouting.spaces import Method
from scoutline.similarity.style import StyleSpace
from scoutline.web.questions import AskBrief, AskLikeness, Likeness
from scoutline.web.rendering import page
from scoutline.web.workbench import Data, OpenDataset

router = APIRouter(prefix="/d/{dataset}")


@router.get("/replace")
def replace(request: Request, data: Data, asked: AskBrief) -> Response:
    return _list(request, data, asked, "replace")


@router.get("/similar")
def similar(request: Request, data: Data, asked: AskLikeness) -> Response:
    return _list(request, data, asked, "similar")


def _list(request: Request, data: OpenDataset, asked: Likeness, job: str) -> Response:
    models = [data.find(name, asked.season, full=True) for name in asked.player]
    keeper = bool(data.spaces.keepers[data.row_of(models[0])])
    method, search = Method(asked.method), getattr(data, job)
    data.once((method, keeper), f"Fitting the {asked.method} model", lambda: data.spaces.pool(method, keeper))
    style = data.spaces.pool(Method(), keeper).space
    assert isinstance(style, StyleSpace)

    answer = search(asked.player, **asked.options())
    rows = answer.rows
    if "level" not in rows.columns:
        levels = data.full_profiles.select("player_id", "season", "level", "contract_until")
        rows = rows.join(levels, on=["player_id", "season"], how="left", maintain_order="left")
    missing: dict[str, Any] | None = None
    if asked.other:
        try:
            missing = search.why_not(asked.player, asked.other, **asked.options()).rows.row(0, named=True)
        except InputError as error:
            missing = {"player": asked.other, "player_id": asked.other, "verdict": str(error), "gaps": []}
    *warnings, pool, meaning = answer.notes
    return page(
        request,
        "successors",
        data,
        job=job,
        asked=asked,
        models=models,
        him=models[0],
        rows=rows.to_dicts(),
        unpriced=answer.details["No known price"].to_dicts() if "No known price" in answer.details else [],
        warnings=[warning for warning in warnings if not warning.startswith("No known price")],
        pool=pool,
        meaning=meaning,
        missing=missing,
        groups=list(dict.fromkeys(style.features.groups.tolist())),
        weights=asked.options().get("weights", {}),
        usual_level_weight=LEVEL_WEIGHT,
    )
