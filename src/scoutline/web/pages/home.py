"""The front door, and the API's manual."""

from fastapi import APIRouter, Request, Response

from scoutline.scouting.squads.questions import Squad
from scoutline.web.rendering import current_dataset, go_to, page, url

router = APIRouter()


@router.get("/")
def front_door(request: Request) -> Response:
    """Leads to the next step: import data, choose the club, look at its squad."""
    bench = request.app.state.workbench
    if (usual := bench.records.setting("dataset")) in bench.store.names() and bench.records.setting("club"):
        return go_to(request, url("d", usual, "squad"))
    if not (name := current_dataset(request)):
        return page(request, "welcome")
    can_choose = request.state.user.can("admin") and not any(map(bench.view(name).lacks, Squad.needs))
    return go_to(request, url("d", name, "squad") if can_choose else url("d", name))


@router.get("/docs")
def api_manual(request: Request) -> Response:
    sections: dict[str, list[dict[str, object]]] = {}
    for path, operations in request.app.openapi()["paths"].items():
        for verb, operation in operations.items():
            sections.setdefault(operation["tags"][0], []).append(operation | {"verb": verb, "path": path})
    return page(request, "api", sections=sections)
