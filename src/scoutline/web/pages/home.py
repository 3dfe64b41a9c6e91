"""The first page, the digest, and the API's manual."""

from contextlib import suppress
from datetime import date

from fastapi import Request, Response

from scoutline.data.clubs import usual_dataset
from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.scouting.department.acting import Department
from scoutline.scouting.digest.lines import KINDS, SCREEN
from scoutline.scouting.digest.reading import News, follows_anything
from scoutline.scouting.squads.questions import Squad
from scoutline.web.access import Routes
from scoutline.web.actions import Acting
from scoutline.web.jobs import Jobs, PendingError
from scoutline.web.rendering import current_dataset, go_to, page, url
from scoutline.web.served import Served, ServedWorkspace

router = Routes("viewer")


def _news(workspace: ServedWorkspace, department: Department) -> News:
    """It is worked out in the background, and kept until the records, a dataset or the day change."""
    states = []
    for name in workspace.store.names():
        with suppress(WorkspaceError):
            states.append((name, workspace.store.open(name).manifest.checksum))
    state = (department.version(), date.today(), *states)
    jobs = workspace.digests.get(state) or Jobs()
    workspace.digests = {state: jobs}
    return jobs.result(department.user.uid, "Looking for what has changed", lambda: News(department))


@router.get("/digest")
def digest(request: Request, workspace: Served, department: Acting) -> Response:
    with suppress(PendingError):
        return page(request, "digest", news=_news(workspace, department), kinds=KINDS, screen=SCREEN)
    return page(request, "digest", news=None)


@router.get("/digest/lines")
def digest_lines(request: Request, workspace: Served, department: Acting) -> Response:
    return page(request, "parts/digest", news=_news(workspace, department), kinds=KINDS, screen=SCREEN)


@router.get("/")
def start(request: Request, workspace: Served, department: Acting) -> Response:
    """The digest, if it may have news. Else the next step: import, choose the club, see its squad."""
    try:
        if _news(workspace, department).lines:
            return go_to(request, "/digest")
    except PendingError:
        if follows_anything(department):
            return go_to(request, "/digest")
    except InputError:
        pass  # The digest's own page says what is wrong.
    if (usual := usual_dataset(workspace.folder)) and usual in workspace.store.names():
        return go_to(request, url("d", usual, "squad"))
    if not (name := current_dataset(request)):
        return page(request, "welcome")
    can_choose = request.state.user.can("admin") and not any(
        workspace.view(name).lacks(n) for n in Squad.needs
    )
    return go_to(request, url("d", name, "squad") if can_choose else url("d", name))


@router.get("/docs")
def api_manual(request: Request) -> Response:
    sections: dict[str, list[dict[str, object]]] = {}
    for path, operations in request.app.openapi()["paths"].items():
        for verb, operation in operations.items():
            sections.setdefault(operation["tags"][0], []).append(operation | {"verb": verb, "path": path})
    return page(request, "api", sections=sections)
