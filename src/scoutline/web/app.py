"""The application: its routes, and what each kind of failure looks like."""

import mimetypes
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from scoutline.data.currency import use_currency_of
from scoutline.data.names import AmbiguousNameError
from scoutline.domain.errors import (
    ClashError,
    DamagedError,
    ForbiddenError,
    InputError,
    NotFoundError,
    UnsupportedError,
    WorkspaceError,
)
from scoutline.scouting.workspace import Workspace
from scoutline.version import __version__
from scoutline.web import actions, api, pages, rendering, uploads
from scoutline.web.access import check_role
from scoutline.web.authentication import Authenticator, TooManyGuessesError
from scoutline.web.guard import Guard
from scoutline.web.jobs import PendingError
from scoutline.web.served import ServedWorkspace
from scoutline.web.wording import field_problem, short_and_full

_MOST_NAMESAKES = 20
_PROBLEMS: dict[type[Exception], tuple[int, str]] = {
    ClashError: (409, "Someone else has changed this"),
    DamagedError: (503, "The workspace needs attention"),
    ForbiddenError: (403, "Not for your role"),
    TooManyGuessesError: (429, "Please wait"),
    NotFoundError: (404, "Not found"),
    UnsupportedError: (422, "This needs other data"),
    WorkspaceError: (503, "The workspace needs attention"),
}


def create_app(workspace: Workspace, *, token: str | None = None, shared: bool = False) -> FastAPI:
    """Visitors must sign in if it is `shared`, or has a `token`, or the workspace has accounts."""
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(
        title="Scoutline",
        version=__version__,
        summary=api.SUMMARY,
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(check_role)],
    )
    app.state.workspace = ServedWorkspace(workspace.folder)
    app.state.authenticator = Authenticator(workspace.folder, token, shared)
    for module in pkgutil.iter_modules(pages.__path__):
        app.include_router(import_module(f"{pages.__name__}.{module.name}").router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(api.questions)
    app.include_router(actions.api)
    app.include_router(actions.forms, include_in_schema=False)
    app.include_router(uploads.router, include_in_schema=False)
    # Some Windows machines call these plain text, and a browser then refuses them.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_exception_handler(PendingError, _still_working)
    # A phone that loses its signal in the middle of a form is no fault, and hears no answer.
    app.add_exception_handler(ClientDisconnect, lambda *_: Response(status_code=400))
    for kind in (InputError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _failed)
    app.add_middleware(_in_currency, workspace=workspace.folder)
    app.add_middleware(Guard, authenticator=app.state.authenticator)
    rendering.compile_templates()
    return app


def _in_currency(app: ASGIApp, workspace: Path) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        use_currency_of(workspace)
        await app(scope, receive, send)

    return answer


def _still_working(request: Request, pending: Exception) -> Response:
    assert isinstance(pending, PendingError)
    if rendering.from_script(request):
        return JSONResponse(pending.job.state(), 202)
    return rendering.page(request, "working", status=202, job=pending.job)


def _failed(request: Request, error: Exception) -> Response:
    status, title = _PROBLEMS.get(type(error), (400, "That did not work"))
    message: str = error.notice if isinstance(error, InputError) else ""
    for_program = request.url.path.startswith("/api/")
    if isinstance(error, RequestValidationError) and not for_program:
        message = " ".join(map(field_problem, error.errors()))
    elif isinstance(error, RequestValidationError):
        message = " ".join(f"{e['loc'][:2][-1]}: {e['msg']}." for e in error.errors())
    elif isinstance(error, HTTPException):
        status, title = error.status_code, error.detail
        message = "Nothing answers at this address." if status in (404, 405) else error.detail
    elif not isinstance(error, InputError):
        status, title = 500, "Something went wrong"
        message = (
            "This is a fault in Scoutline, not in your data. The details are where the server was started."
        )
    on_a_page = short_and_full(message)[0]
    if rendering.from_script(request):
        clash = error.values["what"] if isinstance(error, ClashError) else None
        # A slip in a form is part of the conversation, and no error for the browser's console.
        return JSONResponse(
            {"problem": on_a_page, "field": getattr(error, "field", None), "clash": clash},
            status if status >= 500 else 200,
        )
    # A visitor who is not signed in must not see the menu, which names the datasets.
    if for_program or not getattr(request.state, "user", None):
        return JSONResponse({"error": message} | _as_data(error), status)
    if people := _namesakes(request, error):
        title, on_a_page = "Which one do you mean?", "Several players fit that name."
    locked = isinstance(error, UnsupportedError)
    # These two pages answer the question. They report no failure.
    status = 200 if people or locked else status
    context = {"title": title, "message": on_a_page, "people": people, "locked": locked}
    return rendering.page(request, "problem", None, status=status, **context)


def _as_data(error: Exception) -> dict[str, Any]:
    return {"kind": error.kind, "field": error.field} if isinstance(error, InputError) else {}


def _namesakes(request: Request, error: Exception) -> list[tuple[str, dict[str, Any]]]:
    """For a name that fits several people: each of them, with this page's address for him."""
    if not isinstance(error, AmbiguousNameError) or "dataset" not in request.path_params:
        return []
    asked = request.query_params.multi_items()
    for place, (key, name) in enumerate(asked):
        if key in ("player", "mark") and name == error.values["query"]:
            found = request.app.state.workspace.view(request.path_params["dataset"]).names.search(name)
            return [
                (
                    "?"
                    + urlencode([*asked[:place], (key, him["player_id"]), *asked[place + 1 :]], safe=":/"),
                    him,
                )
                for him in found.head(_MOST_NAMESAKES).to_dicts()
            ]
    return []
