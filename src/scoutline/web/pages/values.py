"""What players are worth."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.domain.errors import UnsupportedError
from scoutline.domain.notices import kind_of
from scoutline.scouting.money.questions import Values
from scoutline.scouting.seasons import commonest_season
from scoutline.web.access import Routes
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
Asked = Annotated[Values, asking(Values)]


@router.get("/values")
def values(request: Request, data: Data, asked: Asked) -> Response:
    data.require(*asked.needs)
    data.with_values()
    answer = data.ask(asked.but(all=None))
    return page(
        request,
        "values",
        data,
        asked=asked,
        answer=answer,
        season=data.season(asked.in_season) if asked.in_season else commonest_season(data),
        warnings=[note for note in answer.notes if kind_of(note) in ("record", "few_prices", "too_few")],
        notes=[
            note for note in answer.notes if kind_of(note) not in ("record", "few_prices", "too_few", "pool")
        ],
    )


@router.get("/player/value")
def of_a_player(request: Request, data: Data, asked: Asked) -> Response:
    data.with_values()
    try:
        answer = data.ask(asked)
    except UnsupportedError:
        answer = None
    return page(request, "parts/value", data, answer=answer)
