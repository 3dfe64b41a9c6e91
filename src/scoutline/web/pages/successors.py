"""Who plays like him, and who can replace him."""

from typing import Annotated, Any

import numpy as np
from fastapi import Request, Response

from scoutline.data.clubs import our_club
from scoutline.data.players import Players, find_player
from scoutline.data.similarity import Method, keeper_rows, pool_of
from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.domain.notices import kind_of
from scoutline.models.similarity.style import StyleSpace
from scoutline.scouting.options import option
from scoutline.scouting.question import Question
from scoutline.scouting.replace.questions import BECAME, Replace, WhyNotASuccessor
from scoutline.scouting.replace.successors import LEVEL_WEIGHT, club_for, position_for
from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.questions import Similar, WhyNotSimilar
from scoutline.web.access import Routes
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data, OpenDataset
from scoutline.web.wording import ON_A_PAGE

router = Routes("viewer", prefix="/d/{dataset}")


class _Brief(Replace):
    """Both pages take the whole brief, so that it lasts from one to the other and back."""

    other: str | None = option(None, "Someone who is missing from the list.")


Ask = Annotated[_Brief, asking(_Brief)]


@router.get("/replace")
def replace(request: Request, data: Data, asked: Ask) -> Response:
    return _list(request, data, asked.into(Replace), WhyNotASuccessor, asked.other, {})


@router.get("/similar")
def similar(request: Request, data: Data, asked: Ask) -> Response:
    used = address_of(asked.into(Similar))
    kept = {name: value for name, value in address_of(asked.into(Replace)).items() if name not in used}
    return _list(request, data, asked.into(Similar), WhyNotSimilar, asked.other, kept)


def _list(
    request: Request,
    data: OpenDataset,
    asked: Replace | Similar,
    why_not: type[Question],
    other: str | None,
    kept: dict[str, Any],
) -> Response:
    models = [find_player(data, name, asked.season) for name in asked.player]
    keeper = bool(keeper_rows(data)[data.row_of(models[0])])
    method = method_of(asked.but(weights=None), asked.method)
    data.once((method, keeper), f"Fitting the {asked.method} model", lambda: pool_of(data, method, keeper))
    style = pool_of(data, Method(), keeper).space
    assert isinstance(style, StyleSpace)

    data.with_values()
    answer = data.ask(asked)
    rows = answer.rows
    if "level" not in rows.columns:
        listed = np.array([data.row_of(row) for row in rows.to_dicts()], int)
        rows = rows.hstack(
            Players(data, not asked.in_season).table(("level", "potential", "contract_until"), listed)
        )
    missing: dict[str, Any] | None = None
    if other:
        try:
            missing = data.ask(asked.into(why_not, other=other)).worded(ON_A_PAGE).rows.row(0, named=True)
        except WorkspaceError:
            raise
        except InputError as error:
            missing = {"player": other, "player_id": other, "verdict": error.notice, "gaps": []}
    return page(
        request,
        "successors",
        data,
        job=asked.name,
        asked=asked,
        kept=kept,
        models=models,
        him=models[0],
        rows=rows.to_dicts(),
        club=club_for(data, asked, data.find(asked.player[0], asked.season))
        if isinstance(asked, Replace)
        else None,
        position=position_for(data, asked, models[0]) if isinstance(asked, Replace) else None,
        ours=our_club(data, models[0]["gender"]),
        # The page has a place of its own for these three. A note of any other kind is a warning.
        warnings=[note for note in answer.notes if kind_of(note) not in ("pool", "meaning")],
        pool=answer.note_of("pool"),
        meaning=answer.note_of("meaning"),
        missing=missing,
        became=answer.details[BECAME].to_dicts() if BECAME in answer.details else [],
        groups=list(dict.fromkeys(style.features.groups.tolist())),
        weights=asked.weights,
        role_weights=find_role(data, asked.role).weights,
        usual_level_weight=LEVEL_WEIGHT,
    )
