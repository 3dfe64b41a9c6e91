"""Role profiles, and a form to save one."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.scouting.roles.actions import SaveRole
from scoutline.scouting.roles.finding import all_roles, find_role
from scoutline.scouting.roles.questions import Roles
from scoutline.web.access import Routes, least_role
from scoutline.web.actions import Acting, Fields, Pairs, submit
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")


@router.get("/roles")
def roles(
    request: Request, department: Acting, data: Data, role: str | None = None, change: bool = False
) -> Response:
    version = department.version()
    own = [each.name for each in all_roles(data) if each.id and department.user.may_change(each.account)]
    start, answer = find_role(data, role), data.ask(Roles())
    return page(request, "roles", data, answer=answer, start=start, own=own, change=change, based_on=version)


@router.post("/roles")
@least_role(SaveRole.least_role)
def save(request: Request, department: Acting, dataset: str, fields: Annotated[Pairs, Fields]) -> Response:
    """A threshold comes as three fields. One with no figure is left out."""
    parts = ("metric", "sign", "figure")
    columns = ([value.strip() for name, value in fields if name == part] for part in parts)
    where = [("where", "".join(texts)) for texts in zip(*columns, strict=False) if texts[2]]
    others = [(name, value) for name, value in fields if name not in parts]
    return submit(request, department, SaveRole, [*others, *where, ("dataset", dataset)])
