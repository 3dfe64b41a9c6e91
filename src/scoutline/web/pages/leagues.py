"""The leagues of a dataset, their strengths, and a form to correct one."""

from typing import Annotated

from fastapi import Depends, Request, Response

from scoutline.data.competitions import named
from scoutline.domain.nations import nation_name
from scoutline.domain.notices import kind_of
from scoutline.domain.text import fold
from scoutline.models.ability.columns import SET_BY_USER
from scoutline.models.ability.scale import POINTS
from scoutline.scouting.leagues.questions import Leagues
from scoutline.web.access import Routes
from scoutline.web.questions import asking, read
from scoutline.web.rendering import ask_first, go_to, page, url
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")


async def _form(request: Request) -> dict[str, str]:
    return {name: str(value).strip() for name, value in (await request.form()).items()}


@router.get("/leagues")
def leagues(request: Request, data: Data, asked: Annotated[Leagues, asking(Leagues)]) -> Response:
    data.require("performances")
    answer = data.ask(asked.but(competition=None))
    rows = [row | {"anchor": _anchor(row["competition"])} for row in answer.rows.to_dicts()]
    name = asked.competition and named(data, asked.competition)["competition"]
    return page(
        request,
        "leagues",
        data,
        rows=rows,
        chosen=next((row for row in rows if row["competition"] == name), None),
        own_strength=name and _own_strength(data, name),
        notes=[note for note in answer.notes if kind_of(note) in ("unit", "method")],
        questions=[note for note in answer.notes if kind_of(note) not in ("unit", "method")],
        nation=nation_name,
        points=POINTS,
    )


@router.post("/leagues")
def correct(request: Request, data: Data, form: Annotated[dict[str, str], Depends(_form)]) -> Response:
    """The form holds every fact. Only those that were changed are corrections."""
    now = named(data, form.pop("competition", ""))
    name, is_confirmed = now["competition"], form.pop("confirmed", "")
    others = {fold(other): other for other in data.competitions["competition"] if other != name}
    if (joins := others.get(fold(form.get("rename", "")))) and not is_confirmed:
        return ask_first(request, f"Make {name} and {joins} one league, called {joins}?")
    shown = now | {
        "rename": name,
        "country": now["country"] and nation_name(now["country"]),
        "gender": None if now["gender_assumed"] else now["gender"],
        "strength": _own_strength(data, name),
    }
    changed = {fact: value for fact, value in form.items() if value != str(shown.get(fact))}
    new_name = joins or changed.get("rename") or name
    if strength := changed.pop("strength", None):
        changed["strengths"] = f"{new_name}={strength.replace(',', '.')}"
    elif strength is not None:
        changed["unset"] = new_name
    data.ask(read(Leagues, [("competition", name), *changed.items()], changing=True))
    done = f"{name} is now part of {joins}." if joins else f"Saved {new_name}."
    return go_to(request, f"{url('d', data.name, 'leagues')}#{_anchor(new_name)}", done)


def _own_strength(data: OpenDataset, name: str) -> str:
    """As the form shows it: empty while the estimate is in use."""
    row = data.ask(Leagues(competition=name)).rows.row(0, named=True)
    return f"{round(row['strength'], 2):g}" if row["basis"] == SET_BY_USER else ""


def _anchor(name: str) -> str:
    return "league-" + fold(name).replace(" ", "-")
