"""The first page, and the API's manual."""

from fastapi import Request, Response

from scoutline.data.clubs import usual_dataset
from scoutline.scouting.squads.questions import Squad
from scoutline.web.access import Routes
from scoutline.web.rendering import current_dataset, go_to, page, url

router = Routes("viewer")


@router.get("/")
def start(request: Request) -> Response:
    """Leads to the next step: import data, choose the club, look at its squad."""
    workspace = request.app.state.workspace
    if (usual := usual_dataset(workspace.folder)) and usual in workspace.store.names():
        return go_to(request, url("d", usual, "squad"))
    if not (name := current_dataset(request)):
        return page(request, "welcome")
    can_choose = request.state.user.can("admin") and not any(map(workspace.view(name).lacks, Squad.needs))
    return go_to(request, url("d", name, "squad") if can_choose else url("d", name))


@router.get("/docs")
def api_manual(request: Request) -> Response:
    sections: dict[str, list[dict[str, object]]] = {}
    for path, operations in request.app.openapi()["paths"].items():
        for verb, operation in operations.items():
            sections.setdefault(operation["tags"][0], []).append(operation | {"verb": verb, "path": path})
    return page(request, "api", sections=sections)
