"""A player who does not exist yet."""

from fastapi import APIRouter, Request, Response

from scoutline.archetypes.settings import DEFAULT_METHOD
from scoutline.domain.errors import UnsupportedError
from scoutline.scouting.archetypes.portrait import ODDS, PROFILE, SUBTYPES
from scoutline.web import worker
from scoutline.web.questions import AskArchetype, named_numbers
from scoutline.web.rendering import page
from scoutline.web.workbench import Data

router = APIRouter(prefix="/d/{dataset}")
_EXAMPLES = ({"LB": 70.0, "LW": 30.0}, {"DF": 70.0, "MF": 30.0})


@router.get("/archetype")
def archetype(request: Request, data: Data, asked: AskArchetype) -> Response:
    if not data.positions:
        raise UnsupportedError("Archetypes need players with positions. Import events or player tables.")
    examples = [example for example in _EXAMPLES if data.positions.issuperset(example)]
    blend = named_numbers(asked.blend, "share") or next(iter(examples), {data.position_list[-1]: 100.0})
    method, keeper = asked.method or DEFAULT_METHOD, bool(blend.get("GK"))

    def fit() -> None:
        if method == "gan":
            worker.run("train_gan", data.store.workspace, dataset=data.name, blend=blend, gender=asked.gender)
        data.archetype.sample(blend, method=method, gender=asked.gender)

    data.once(("archetype", method, keeper, asked.gender), "Learning what each position looks like", fit)
    answer = data.archetype(blend, **asked.given("blend"))
    details = {title: table.to_dicts() for title, table in answer.details.items()}
    return page(
        request,
        "archetype",
        data,
        asked=asked,
        blend=blend,
        method=method,
        levels=data.archetype.levels,
        answer=answer,
        rows=answer.rows.to_dicts(),
        profile=details.get(PROFILE),
        subtypes=details.get(SUBTYPES),
        odds=details.get(ODDS),
    )
