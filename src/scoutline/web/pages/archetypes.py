"""A player who does not exist yet."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.domain.errors import UnsupportedError
from scoutline.scouting.archetypes.blend import LEVELS, parse_blend
from scoutline.scouting.archetypes.questions import ODDS, PROFILE, SUBTYPES, Archetype, Sample
from scoutline.scouting.options import Texts, option
from scoutline.web import worker
from scoutline.web.access import Routes
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
_EXAMPLES = ({"LB": 70.0, "LW": 30.0}, {"DF": 70.0, "MF": 30.0})


class _Form(Archetype):
    blend: Texts = option((), "Default: an example.")


@router.get("/archetype")
def archetype(request: Request, data: Data, asked: Annotated[_Form, asking(_Form)]) -> Response:
    if not data.positions:
        raise UnsupportedError("Archetypes need players with positions. Import events or player tables.")
    examples = [example for example in _EXAMPLES if data.positions.issuperset(example)]
    usual = next(iter(examples), {data.position_list[-1]: 100.0})
    question = asked.into(Archetype, blend=asked.blend or usual)
    blend = {position: round(100 * share, 2) for position, share in parse_blend(question.blend).items()}
    method, keeper = asked.method, bool(blend.get("GK"))

    def fit() -> None:
        if method == "gan":
            worker.run("train_gan", data.store.workspace, dataset=data.name, blend=blend, gender=asked.gender)
        data.ask(question.into(Sample))

    data.once(("archetype", method, keeper, asked.gender), "Learning what each position looks like", fit)
    answer = data.ask(question)
    details = {title: table.to_dicts() for title, table in answer.details.items()}
    return page(
        request,
        "archetype",
        data,
        asked=asked,
        blend=blend,
        method=method,
        levels=(*LEVELS, "any"),
        answer=answer,
        rows=answer.rows.to_dicts(),
        profile=details.get(PROFILE),
        subtypes=details.get(SUBTYPES),
        odds=details.get(ODDS),
    )
