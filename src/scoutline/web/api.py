"""The JSON API: the library's answers, as they are."""

from typing import Annotated, Any

import msgspec
import polars as pl
from fastapi import APIRouter, Body, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from scoutline.domain.errors import InputError
from scoutline.scouting.answer import Answer
from scoutline.scouting.dataset import Dataset
from scoutline.web.questions import (
    AskArchetype,
    AskBrief,
    AskLikeness,
    AskRanking,
    Brief,
    Likeness,
    Several,
    named_numbers,
)
from scoutline.web.workbench import Bench, Data

SUMMARY = "The answers of the pages and the command line, as JSON."


class Result(BaseModel):
    title: str
    rows: list[dict[str, Any]]
    notes: list[str] = Field(description="Method, pool and caveats, in plain sentences.")
    details: dict[str, list[dict[str, Any]]] = Field(description="Further tables, by title.")
    credit: str | None = Field(description="Whose data it is, or that it is made up.")


class Problem(BaseModel):
    error: str


async def _only_known_options(request: Request) -> None:
    """A misspelt filter must not give an unfiltered answer."""
    operation = request.app.openapi()["paths"][request.scope["route"].path][request.method.lower()]
    known = [option["name"] for option in operation.get("parameters", []) if option["in"] == "query"]
    if unknown := [name for name in request.query_params if name not in known]:
        raise InputError(f"{unknown[0]}: no such option. This takes {', '.join(known) or 'none'}.")


router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_only_known_options)],
    responses={200: {"model": Result}, "4XX": {"model": Problem}},
)
_IN = "/datasets/{dataset}"
Limit = Annotated[int, Query(ge=1, le=1_000_000, description="The most rows to return.")]


def answered(result: Answer | pl.DataFrame, title: str = "", data: Dataset | None = None) -> Response:
    answer = result if isinstance(result, Answer) else Answer(title, result)
    content = answer.to_dict() | {"credit": data.credit if data else None}
    return Response(msgspec.json.encode(content), media_type="application/json")


@router.get("/datasets", tags=["Players"])
def datasets(bench: Bench) -> Response:
    """The workspace's datasets."""
    return answered(bench.datasets(), "Datasets")


@router.get(f"{_IN}/search", tags=["Players"])
def search(
    bench: Bench, dataset: str, q: Annotated[str, Query(max_length=200)], limit: Limit = 8
) -> Response:
    """People by name, best fit first. Accents are optional and small slips are forgiven."""
    data = bench.dataset(dataset)
    found = data.names.search(q).head(limit)
    return answered(found.drop("short", "long", "words", "fit", strict=False), "Players", data)


@router.get(f"{_IN}/players", tags=["Players"])
def players(data: Data, q: str | None = None, season: str | None = None, limit: Limit = 1000) -> Response:
    """One row for each player and season."""
    return answered(data.players(q, season).head(limit), "Players", data=data)


@router.get(f"{_IN}/player", tags=["Players"])
def player(data: Data, player: str, season: str | None = None) -> Response:
    """One player's metrics and percentiles."""
    return answered(data.player(player, season), data=data)


@router.get(f"{_IN}/compare", tags=["Players"])
def compare(data: Data, player: Several, season: Several) -> Response:
    """Two to four players side by side, with one season for all or one each."""
    return answered(data.compare(*player, season=season), data=data)


@router.get(f"{_IN}/similar", tags=["Searches"])
def similar(data: Data, asked: AskLikeness) -> Response:
    """The players who play most like one."""
    return answered(data.similar(asked.player, **asked.options()), data=data)


@router.get(f"{_IN}/similar/why-not", tags=["Searches"])
def why_not_similar(data: Data, asked: AskLikeness) -> Response:
    """Why the other player is not among the similar players."""
    return answered(data.similar.why_not(asked.player, _other(asked), **asked.options()), data=data)


@router.get(f"{_IN}/replace", tags=["Searches"])
def replace(data: Data, asked: AskBrief) -> Response:
    """Successors, ranked on style and level together."""
    return answered(data.replace(asked.player, **asked.options()), data=data)


@router.get(f"{_IN}/replace/why-not", tags=["Searches"])
def why_not_a_successor(data: Data, asked: AskBrief) -> Response:
    """Why the other player is not among the successors."""
    return answered(data.replace.why_not(asked.player, _other(asked), **asked.options()), data=data)


@router.get(f"{_IN}/archetype", tags=["Searches"])
def archetype(data: Data, asked: AskArchetype) -> Response:
    """A generated type of player, and the real players nearest to it."""
    return answered(data.archetype(named_numbers(asked.blend, "share"), **asked.given("blend")), data=data)


@router.get(f"{_IN}/clusters", tags=["Searches"])
def clusters(
    data: Data,
    method: str = "kmeans",
    k: Annotated[int | None, Query(ge=1, le=100)] = None,
    season: str | None = None,
    keepers: bool = False,
) -> Response:
    """Each regular player's group and his place on the map."""
    return answered(data.clusters(method=method, k=k, season=season, keepers=keepers), data=data)


@router.get(f"{_IN}/ratings", tags=["Ratings and xG"])
def ratings(data: Data, asked: AskRanking) -> Response:
    """Rankings, by role, position or zones of the pitch."""
    return answered(data.ratings(**asked.model_dump()), data=data)


@router.get(f"{_IN}/form", tags=["Ratings and xG"])
def form(data: Data, player: str, season: str | None = None, method: str = "adjusted") -> Response:
    """One player's match ratings, roles and the parts of his rating."""
    return answered(data.ratings.form(player, season, method), data=data)


@router.get(f"{_IN}/matches", tags=["Ratings and xG"])
def matches(data: Data, season: str | None = None) -> Response:
    """The matches and their scores."""
    return answered(data.matches(season), "Matches", data=data)


@router.get(f"{_IN}/xg/match", tags=["Ratings and xG"])
def xg_match(data: Data, match: str) -> Response:
    """Both sides' xG and their chances of each result."""
    return answered(data.xg.match(match), data=data)


@router.get(f"{_IN}/xg/shots", tags=["Ratings and xG"])
def xg_shots(
    data: Data, season: str | None = None, player: str | None = None, match: str | None = None
) -> Response:
    """Shots and their xG."""
    return answered(data.xg.shots(season, player=player, match=match), data=data)


@router.get(f"{_IN}/xg/table", tags=["Ratings and xG"])
def xg_table(data: Data, season: str | None = None, competition: str | None = None) -> Response:
    """The expected-points table."""
    return answered(data.xg.table(season, competition=competition), data=data)


@router.get(f"{_IN}/xg/players", tags=["Ratings and xG"])
def xg_players(data: Data, season: str | None = None, competition: str | None = None) -> Response:
    """Finishing: goals against xG, with an interval."""
    return answered(data.xg.players(season, competition=competition), data=data)


@router.get("/shortlists", tags=["Shortlists"])
def shortlists(bench: Bench) -> Response:
    """The saved shortlists."""
    return answered(bench.shortlists(), "Shortlists")


@router.get("/shortlists/{name}", tags=["Shortlists"])
def shortlist(bench: Bench, name: str) -> Response:
    """A shortlist as it was last run, with its notes."""
    return answered(bench.shortlists.show(name))


@router.post("/shortlists/{name}", tags=["Shortlists"])
def save_shortlist(bench: Bench, name: str, dataset: str, brief: Brief) -> Response:
    """Run a brief and save it. The body is a JSON object with the options of replace."""
    return answered(bench.shortlists.save(name, brief.player, dataset, **brief.options()))


@router.put("/shortlists/{name}/note", tags=["Shortlists"])
def write_note(bench: Bench, name: str, player: str, text: Annotated[str, Body(embed=True)]) -> Response:
    """Write the note on one of its players. The body is {"text": "…"}."""
    return answered(bench.shortlists.note(name, player, text))


@router.delete("/shortlists/{name}", tags=["Shortlists"])
def delete_shortlist(bench: Bench, name: str) -> Response:
    """Delete a shortlist, and list those that remain."""
    bench.shortlists.delete(name)
    return shortlists(bench)


def _other(asked: Likeness) -> str:
    if not asked.other:
        raise InputError("other: name the player who is missing from the list.")
    return asked.other
