"""The leagues of a dataset, their strengths, and a form to correct one."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response

from scoutline.data.competitions import named
from scoutline.domain.nations import nation_name
from scoutline.scouting.leagues.questions import Leagues
from scoutline.web.access import Routes
from scoutline.web.questions import asking, read
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
Text = Annotated[str, Form()]


async def _form(request: Request) -> dict[str, str]:
    return {name: str(value).strip() for name, value in (await request.form()).items()}


@router.get("/leagues")
def leagues(request: Request, data: Data, asked: Annotated[Leagues, asking(Leagues)]) -> Response:
    data.require("performances")
    answer = data.ask(asked.but(competition=None))
    rows = answer.rows.to_dicts()
    name = asked.competition and named(data, asked.competition)["competition"]
    chosen = next((row for row in rows if row["competition"] == name), None)
    return page(request, "leagues", data, rows=rows, chosen=chosen, notes=answer.notes, nation=nation_name)


@router.post("/leagues")
def correct(request: Request, data: Data, form: Annotated[dict[str, str], Depends(_form)]) -> Response:
    """The form holds every fact. Only those that were changed are corrections."""
    now = named(data, form.get("competition", ""))
    shown = now | {
        "rename": now["competition"],
        "competition": None,
        "country": now["country"] and nation_name(now["country"]),
        "gender": None if now["gender_assumed"] else now["gender"],
    }
    changed = [(name, value) for name, value in form.items() if value != str(shown.get(name))]
    data.ask(read(Leagues, changed, changing=True))
    return go_to(request, url("d", data.name, "leagues"))


@router.post("/leagues/strength")
def set_strength(request: Request, data: Data, competition: Text, strength: Text = "") -> Response:
    """A blank gives the league its estimate back."""
    if strength.strip():
        data.ask(Leagues(strengths={competition: strength.replace(",", ".")}))  # type: ignore[dict-item]
    else:
        data.ask(Leagues(unset=(competition,)))
    return go_to(request, url("d", data.name, "leagues"))
