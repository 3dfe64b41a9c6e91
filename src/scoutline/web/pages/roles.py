"""Role profiles, and a form to save one."""

from typing import Annotated

from fastapi import Depends, Form, Request, Response

from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.roles.questions import DeleteRole, Roles, SaveRole
from scoutline.web.access import Routes, least_role
from scoutline.web.questions import read
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")


async def _fields(request: Request) -> list[tuple[str, str]]:
    return [(name, str(value).strip()) for name, value in (await request.form()).multi_items()]


@router.get("/roles")
def roles(request: Request, data: Data, role: str | None = None) -> Response:
    return page(request, "roles", data, answer=data.ask(Roles()), start=find_role(data, role))


@router.post("/roles")
@least_role("scout")
def save(
    request: Request, data: Data, fields: Annotated[list[tuple[str, str]], Depends(_fields)]
) -> Response:
    """A threshold comes as three fields. One with no figure is left out."""
    parts = ("metric", "sign", "figure")
    columns = ([value for name, value in fields if name == part] for part in parts)
    where = [("where", "".join(texts)) for texts in zip(*columns, strict=False) if texts[2]]
    data.ask(read(SaveRole, [*((name, value) for name, value in fields if name not in parts), *where]))
    return go_to(request, url("d", data.name, "roles"))


@router.post("/roles/delete")
@least_role("scout")
def delete(request: Request, data: Data, role: Annotated[str, Form()]) -> Response:
    data.ask(DeleteRole(role=role))
    return go_to(request, url("d", data.name, "roles"))
