"""Templates, and the addresses that they link to."""

import re
from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import quote, unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from scoutline.data.clubs import usual_dataset
from scoutline.domain.columns import COLUMNS, OFFERED
from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.domain.positions import NAMES
from scoutline.domain.text import plural
from scoutline.scouting import video
from scoutline.scouting.filters import Filters
from scoutline.scouting.players.glossary import TERMS
from scoutline.version import __version__
from scoutline.web import shapes, wording
from scoutline.web.served import OpenDataset, ServedWorkspace

_LAST_DATASET = "scoutline_dataset"
_VIDEO: ContextVar[str | None] = ContextVar("video", default=None)  # Macros cannot see a page's context.


def url(*parts: str, **query: Any) -> str:
    """`url("d", "my data", "player", player="a:1")`. Blank values are left out, and lists repeat."""
    given = {key: value for key, value in query.items() if value not in (None, "", [])}
    path = "/" + "/".join(quote(part, safe="") for part in parts)
    return f"{path}?{urlencode(given, doseq=True, safe=':/')}".removesuffix("?")


templates = Environment(
    loader=PackageLoader("scoutline.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.do"],
)
templates.globals.update(url=url, shapes=shapes, plural=plural, POSITIONS=NAMES, release=__version__, zip=zip)
templates.globals.update(FILTERS=Filters.declared, TERMS=TERMS, COLUMNS=COLUMNS, OFFERED=OFFERED)
templates.globals.update(
    METERS=("level", "similarity"), video_of=lambda row: video.address(_VIDEO.get(), row)
)
templates.filters.update({function.__name__: function for function in wording.FILTERS})


def compile_templates() -> None:
    for name in templates.list_templates():
        templates.get_template(name)


def from_script(request: Request) -> bool:
    """Whether a page's own script is asking. It takes problems and progress as JSON."""
    return "x-scoutline" in request.headers


def current_dataset(request: Request) -> str | None:
    """The one in the address, else the last one visited, else the default one or the first."""
    workspace: ServedWorkspace = request.app.state.workspace
    names, last = workspace.store.names(), unquote(request.cookies.get(_LAST_DATASET, ""))
    wanted = (request.path_params.get("dataset"), last, usual_dataset(workspace.folder), *names)
    return next((name for name in wanted if name in names), None)


def page(
    request: Request, template: str, data: OpenDataset | None = None, *, status: int = 200, **context: Any
) -> Response:
    workspace: ServedWorkspace = request.app.state.workspace
    if data is None and (name := current_dataset(request)):
        try:
            data = workspace.view(name)
        except WorkspaceError as error:
            # Shortlists and the Import page must still open, to put it right.
            context["damage"] = error.notice
    with suppress(WorkspaceError):  # The page that reports damaged records must still open.
        _VIDEO.set(video.pattern_of(workspace.folder))
    text = templates.get_template(f"{template}.html").render(
        context, request=request, user=request.state.user, data=data, datasets=workspace.store.names()
    )
    response = HTMLResponse(text, status)
    if data and quote(data.name) != request.cookies.get(_LAST_DATASET):
        response.set_cookie(_LAST_DATASET, quote(data.name), max_age=365 * 24 * 3600, httponly=True)
    return response


def sign_in_page(
    request: Request, then: str, problem: str = "", name: str = "", status: int = 200
) -> Response:
    authenticator = request.app.state.authenticator
    text = templates.get_template("sign_in.html").render(
        then=then,
        problem=problem,
        name=name,
        by_password=authenticator.has_accounts(),
        by_token=bool(authenticator.token),
    )
    return HTMLResponse(text, status)


def on_this_site(address: str) -> str:
    """A link or a form must not lead on to another site."""
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/"


def go_to(request: Request, address: str, done: str = "") -> Response:
    """`done` is said on the next page."""
    if not from_script(request):
        return RedirectResponse(address, 303)
    return JSONResponse({"go": address} | ({"done": done} if done else {}))


def ask_first(request: Request, question: str) -> Response:
    """If the user says yes, the page sends its form again with `confirmed`."""
    if not from_script(request):
        raise InputError(f"Nothing was changed, because this question needs an answer: {question}")
    return JSONResponse({"question": question})
