"""The JSON API: the library's answers, as they are."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
import polars as pl
from fastapi import Depends, Query, Request, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from scoutline.data.clubs import suggested_clubs
from scoutline.data.view import View
from scoutline.domain.text import fold
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.players import handle
from scoutline.scouting.options import Options, option, unknown_option
from scoutline.scouting.question import Question, all_questions
from scoutline.store.department import Player
from scoutline.store.records import Records
from scoutline.web.access import Routes, least_role
from scoutline.web.questions import Body, asking, body_schema, query_schema, read
from scoutline.web.served import Data, Served

SUMMARY = "The answers of the pages and the command line, as JSON."


class Result(BaseModel):
    title: str
    rows: list[dict[str, Any]]
    notes: list[str] = Field(description="Method, pool and caveats, in plain sentences.")
    details: dict[str, list[dict[str, Any]]] = Field(description="Further tables, by title.")
    credit: str | None = Field(description="Whose data it is, or that it is made up.")


class Problem(BaseModel):
    error: str
    kind: str | None
    field: str | None = Field(description="The option that is at fault.")


_RESPONSES: dict[int | str, dict[str, Any]] = {200: {"model": Result}, "4XX": {"model": Problem}}
# Where a program gets fewer rows than the library gives, unless it asks for more.
_USUAL: dict[str, dict[str, Any]] = {"players": {"limit": 1000}, "ratings": {"top": 30}}


class Limited(Options):
    limit: int | None = option(None, "The most rows to return.", least=1, most=1_000_000)


async def _only_known_options(request: Request) -> None:
    """For the routes that are not made from a declaration, which checks its own."""
    operation = request.app.openapi()["paths"][request.scope["route"].path_format][request.method.lower()]
    known = [option["name"] for option in operation.get("parameters", []) if option["in"] == "query"]
    if unknown := [name for name in request.query_params if name not in known]:
        raise unknown_option(unknown[0], known)


# For the schema alone. The guard checks the token.
_TOKEN = Depends(HTTPBearer(auto_error=False, description="Needed if the server has accounts or a token."))
questions = Routes("viewer", prefix="/api/datasets/{dataset}", dependencies=[_TOKEN], responses=_RESPONSES)


def api_routes(*checks: Any) -> Routes:
    return Routes("viewer", prefix="/api", dependencies=[_TOKEN, *checks], responses=_RESPONSES)


router = api_routes(Depends(_only_known_options))  # For routes that are written by hand.
_IN = "/datasets/{dataset}"
Limit = Annotated[int, Query(ge=1, le=1_000_000, description="The most rows to return.")]


def answered(
    result: Answer | pl.DataFrame, title: str = "", data: View | None = None, **more: Any
) -> Response:
    answer = result if isinstance(result, Answer) else Answer(title, result)
    content = answer.to_dict() | {"credit": data.credit if data else None, "currency": "EUR"} | more
    return Response(msgspec.json.encode(content), media_type="application/json")


@router.get("/datasets", tags=["Players"])
def datasets(workspace: Served) -> Response:
    """The workspace's datasets."""
    return answered(workspace.datasets(), "Datasets")


@router.get(f"{_IN}/search", tags=["Players"])
def search(
    workspace: Served, dataset: str, q: Annotated[str, Query(max_length=200)], limit: Limit = 8
) -> Response:
    """People by name, the best known first. Accents are optional, and a club may follow the name."""
    data = workspace.view(dataset)
    return answered(_suggested(data, q).head(limit), "Players", data)


@router.get(f"{_IN}/everyone", tags=["Players"])
def everyone(
    workspace: Served, dataset: str, q: Annotated[str, Query(max_length=200)], limit: Limit = 8
) -> Response:
    """As `search`, with the players whom the department has written about and no dataset has."""
    data, words = workspace.view(dataset), fold(q).split()
    own = [
        (handle(player.id), player.name, player.team)
        for player in Records(data.store.workspace).all(Player)
        if not player.identities and all(f" {w}" in f" {fold(f'{player.name} {player.team}')}" for w in words)
    ]
    typed = pl.DataFrame(own, dict.fromkeys(["player_id", "player", "team"], pl.String), orient="row")
    found = _suggested(data, q)
    # A few letters fit many of our own, who must not crowd out the well known.
    ours = typed.head(max(limit // 2, limit - found.height))
    found = pl.concat([found.head(limit - ours.height), ours], how="diagonal")
    return answered(found, "Players", data)


def _suggested(data: View, text: str) -> pl.DataFrame:
    return data.names.suggest(text).drop("short", "long", "usual", "words", "fit", "fame", strict=False)


@router.get(f"{_IN}/clubs", tags=["Players"])
def clubs(
    workspace: Served, dataset: str, q: Annotated[str, Query(max_length=200)], limit: Limit = 8
) -> Response:
    """Clubs by name, each as it was last seen. The best known come first."""
    data = workspace.view(dataset)
    return answered(suggested_clubs(data, q).head(limit), "Clubs", data)


def _add_routes(question: type[Question], path: str) -> None:
    """GET asks. POST, with the options as a JSON object, is for a question that changes the dataset."""
    limited = type(question.__name__, (Limited, question), {"__module__": question.__module__})

    def get(data: Data, asked: Annotated[Any, asking(limited, **_USUAL.get(question.name, {}))]) -> Response:
        result = data.ask(asked.into(question))
        answer = result if isinstance(result, Answer) else Answer(question.__name__, result)
        return answered(replace(answer, rows=answer.rows[: asked.limit]), data=data)

    def post(request: Request, data: Data, body: Body) -> Response:
        sent = [*request.query_params.multi_items(), *body.items()]
        return answered(data.ask(read(question, sent, changing=True)), data=data)

    family = question.__module__.split(".")[-2].capitalize()
    about: dict[str, Any] = {"name": question.name, "description": question.__doc__, "tags": [family]}
    if not question.changes:
        questions.get(f"/{path}", openapi_extra=query_schema(limited), **about)(get)
    if question.changes or any(option.changes for option in question.declared.values()):
        questions.post(f"/{path}", openapi_extra=body_schema(question), **about)(
            least_role(question.least_role)(post)
        )


for _question in all_questions().values():
    if _path := _question.route or _question.command.replace(" ", "/"):
        _add_routes(_question, _path)
