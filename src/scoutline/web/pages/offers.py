"""Players whom an agent has offered."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.domain.notices import kind_of
from scoutline.scouting.offers.assessing import WHICH
from scoutline.scouting.offers.questions import Assess
from scoutline.scouting.options import option
from scoutline.web.access import Routes
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")


class _FromAnAgent(Assess):
    agent: str | None = option(None)


@router.get("/offers")
def offers(request: Request, data: Data, asked: Annotated[_FromAnAgent, asking(_FromAnAgent)]) -> Response:
    data.require(*asked.needs)
    if not asked.names:
        return page(request, "offers", data, asked=asked, answer=None)
    data.with_values()
    answer = data.ask(asked.into(Assess))
    return page(
        request,
        "offers",
        data,
        asked=asked,
        answer=answer,
        query=address_of(asked),
        candidates=answer.details[WHICH].to_dicts() if answer.details else [],
        notes=[note for note in answer.notes if kind_of(note) != "how"],
    )
