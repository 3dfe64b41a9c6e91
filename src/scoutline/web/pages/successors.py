"""Who plays like him, and who can replace him."""

import re
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from scoutline.data.spaces import Method
from scoutline.domain.errors import InputError
from scoutline.scouting.replace.successors import LEVEL_WEIGHT
from scoutline.scouting.similar.nearest import MEANINGS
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


def sort_notes(notes: Sequence[str], method: str) -> tuple[str, str, list[str]]:
    """The pool, the meaning of the scores, and the warnings. A note of any new kind counts as a warning."""
    pool = [note for note in notes if re.match(r"Among [\d,]+ players?:", note)]
    meaning = [note for note in notes if note.startswith(MEANINGS[method])]
    # The page lists the unpriced players itself.
    warnings = [
        note for note in notes if note not in pool + meaning and not note.startswith("No known price")
    ]
    return " ".join(pool), " ".join(meaning), warnings


def _own_club_by_its_box(text: str, asked: Likeness) -> str:
    """The library bars his own club as it would any other, where the page has a box for it."""
    if asked.not_team:
        return text
    text = re.sub(
        r"--not-team asks for not at (.+?); his is \1",
        r"He is at \1 too: tick “Include his team-mates”",
        text,
    )
    return text.replace("--not-team", "“Include his team-mates”")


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
        else:
            missing["verdict"] = _own_club_by_its_box(missing["verdict"], asked)
    pool, meaning, warnings = sort_notes(answer.notes, asked.method)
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
        warnings=[_own_club_by_its_box(warning, asked) for warning in warnings],
        pool=pool,
        meaning=meaning,
        missing=missing,
        groups=list(dict.fromkeys(style.features.groups.tolist())),
        weights=asked.options().get("weights", {}),
        usual_level_weight=LEVEL_WEIGHT,
    )
