"""The leagues of a dataset, and their strengths."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from scoutline.scouting.ratings.questions import Leagues
from scoutline.web.rendering import go_to, page, url
from scoutline.web.workbench import Data

router = APIRouter(prefix="/d/{dataset}")
Text = Annotated[str, Form()]


@router.get("/leagues")
def leagues(request: Request, data: Data) -> Response:
    answer = data.ask(Leagues())
    return page(request, "leagues", data, rows=answer.rows.to_dicts(), notes=answer.notes)


@router.post("/leagues/strength")
def set_strength(request: Request, data: Data, competition: Text, strength: Text = "") -> Response:
    """A blank gives the league its estimate back."""
    if strength.strip():
        data.ask(Leagues(strengths={competition: strength.replace(",", ".")}))  # type: ignore[dict-item]
    else:
        data.ask(Leagues(unset=(competition,)))
    return go_to(request, url("d", data.name, "leagues"))
