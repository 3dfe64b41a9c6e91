"""The API's routes and the form handlers, made from the actions' declarations."""

import re
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

import polars as pl
from fastapi import Depends, Request, Response
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool

from scoutline.domain.errors import InputError
from scoutline.domain.notices import tagged
from scoutline.domain.text import one_line
from scoutline.scouting.action import Action, all_actions
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.store.files import explaining_write_failure
from scoutline.web import uploads
from scoutline.web.access import Routes, Visitor, least_role
from scoutline.web.api import Limited, answered, api_routes
from scoutline.web.downloads import download_written
from scoutline.web.questions import body_schema, json_body, query_schema, read
from scoutline.web.rendering import from_script, go_to, on_this_site
from scoutline.web.served import Served
from scoutline.web.wording import ON_A_PAGE

api, forms = api_routes(), Routes("admin", prefix="/do")
Pairs = list[tuple[str, Any]]
_A_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


async def _department(workspace: Served, user: Visitor) -> Department:
    return workspace.department(user)


async def _in_the_address(request: Request) -> Pairs:
    return [*request.query_params.multi_items(), *request.path_params.items()]


async def _in_the_form(request: Request) -> Pairs:
    fields = [(name, value) for name, value in (await request.form()).multi_items() if isinstance(value, str)]
    return [*request.query_params.multi_items(), *fields]


async def _in_the_body(request: Request) -> Pairs:
    body = await json_body(request) if await request.body() else {}
    return [*body.items(), *await _in_the_address(request)]


async def _received(request: Request) -> AsyncIterator[Path]:
    """The body, as a file that lasts as long as the request. The address may give its `name`."""
    name = re.sub(r"[^\w .+-]", "_", PurePosixPath(request.query_params.get("name", "")).name)[-60:].strip(
        ". "
    )
    with TemporaryDirectory() as folder, explaining_write_failure(Path(folder)):
        path, size = Path(folder) / (name or "upload.xlsx"), 0
        with path.open("wb") as file:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > uploads.MAX_UPLOAD_BYTES:
                    raise InputError("That file is too large to upload. Use the command line on the server.")
                await run_in_threadpool(file.write, chunk)
        yield path


Acting = Annotated[Department, Depends(_department)]
Address, Fields, Body = (Depends(each) for each in (_in_the_address, _in_the_form, _in_the_body))


def perform(
    department: Department, action: type[Action], sent: Iterable[tuple[str, Any]], **more: Any
) -> Answer:
    result = department.run(read(action, sent, changing=True, keep_blanks=True, **more))
    if isinstance(result, str):
        return Answer(
            "Copy the token now. It is not shown again.", pl.DataFrame({"token": [result]}), (result,)
        )
    return result if isinstance(result, Answer) else Answer(action.call.split(".")[-1].capitalize(), result)


def submit(request: Request, department: Department, action: type[Action], fields: Pairs) -> Response:
    """The field `then` is the page to go on to. It may name a field or a column, such as `{target}`."""
    here = urlsplit(request.headers.get("referer", "/"))._replace(scheme="", netloc="").geturl()
    answer = perform(department, action, [(name, value) for name, value in fields if name != "then"])
    if "token" in answer.rows.columns:
        return JSONResponse({"say": [answer.title, *answer.notes]})
    row = dict(fields) | next(answer.rows.iter_rows(named=True), {})
    then = row.get("then", here)
    address = on_this_site(
        re.sub(r"\{(\w+)\}", lambda name: quote(one_line(str(row.get(name[1]) or "")), ":"), then)
    )
    if not from_script(request):
        return go_to(request, address)
    done = answer.title if answer.title.endswith(".") else "Saved."
    return JSONResponse({"go": address, "done": done, "change": department.last_change})


def _reply(request: Request, department: Department, answer: Answer) -> Response:
    return answered(
        answer.worded(ON_A_PAGE) if from_script(request) else answer, change=department.last_change
    )


def _add_routes(action: type[Action]) -> None:
    def get(request: Request, department: Acting, sent: Annotated[Pairs, Address]) -> Response:
        limit = read(Limited, [pair for pair in sent if pair[0] == "limit"]).limit
        read(
            action, sent := [pair for pair in sent if pair[0] != "limit"]
        )  # It refuses what would change something.
        answer = perform(department, action, sent)
        return _reply(request, department, replace(answer, rows=answer.rows[:limit]))

    def post(request: Request, department: Acting, sent: Annotated[Pairs, Body]) -> Response:
        return _reply(request, department, perform(department, action, sent))

    def upload(
        request: Request,
        department: Acting,
        sent: Annotated[Pairs, Address],
        path: Annotated[Path, Depends(_received)],
    ) -> Response:
        sent = [(name, value) for name, value in sent if name != "name"]
        try:
            return _reply(request, department, perform(department, action, sent, path=path))
        except InputError as error:  # He knows the file by its name, and not by where the server put it.
            if str(path.parent) in str(error):
                error.notice = tagged(error.kind, str(error).replace(str(path.parent / "_")[:-1], ""))
            raise

    def download(department: Acting, sent: Annotated[Pairs, Address]) -> Response:
        name, _, kind = action.download.format(today=date.today()).rpartition(".")
        return download_written(lambda path: perform(department, action, sent, path=path), name, kind)

    def form(request: Request, department: Acting, fields: Annotated[Pairs, Fields]) -> Response:
        return submit(request, department, action, fields)

    takes_a_file = "path" in action.declared
    if action.changes and not takes_a_file:
        forms.post("/" + action.call.replace(".", "/"))(least_role(action.least_role)(form))
    if not action.address():
        return
    verb, path = action.address()
    in_path = re.findall(r"\{(\w+)", path)
    routes: list[tuple[str, Any, str]] = [(verb, post if action.changes else get, action.least_role)]
    if takes_a_file:
        routes = [(verb, upload if action.changes else download, action.least_role)]
    if action.also_reads():
        routes.append(("GET", get, "viewer"))
    for verb, endpoint, role in routes:
        schema = body_schema(action, in_path) if endpoint is post else query_schema(action, in_path)
        named = [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in in_path
        ]
        schema |= {"parameters": named + schema.get("parameters", [])} | (
            _A_FILE if endpoint is upload else {}
        )
        about: dict[str, Any] = {
            "name": action.call,
            "description": action.__doc__,
            "openapi_extra": schema,
        }
        tag = action.__module__.split(".")[-2].capitalize()
        api.add_api_route(path, least_role(role)(endpoint), methods=[verb], tags=[tag], **about)


# The longest paths first, since a name may hold a slash and so fits them all.
for _action in sorted(all_actions().values(), key=lambda action: -len("".join(action.address()[1:]))):
    _add_routes(_action)
