"""Putting a dataset right: its imports, its name, who is who, and whose price is whose."""

from contextlib import suppress
from typing import Annotated, Any

import polars as pl
from fastapi import Form, Request, Response

from scoutline.data import prices
from scoutline.domain.errors import NotFoundError, UnsupportedError
from scoutline.importing import history
from scoutline.scouting.players.identity import doubts
from scoutline.scouting.prices.questions import Link
from scoutline.web.access import Routes
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import OpenDataset, Served

router = Routes("admin", prefix="/d/{dataset}")
Text = Annotated[str, Form()]
_MOST_SHOWN = 20


@router.get("/imports")
def imports(request: Request, workspace: Served, dataset: str, q: str = "") -> Response:
    snapshot = workspace.store.snapshot(dataset)
    # An emptied dataset still has this page, from which its last change can be undone.
    data = workspace.view(dataset) if snapshot.manifest.source or not snapshot.manifest.changes else None
    people: list[pl.DataFrame] = []
    with suppress(UnsupportedError, NotFoundError):
        people = doubts(data, q) if data else []
    links = _links(data, q) if data else pl.DataFrame()
    return page(
        request,
        "corrections",
        data,
        name=dataset,
        manifest=snapshot.manifest,
        imports=history.listing(snapshot).reverse().to_dicts(),
        people=[rows.to_dicts() for rows in people[:_MOST_SHOWN]],
        people_count=len(people),
        links=links.head(_MOST_SHOWN).to_dicts(),
        links_count=links.height,
        q=q,
    )


def _links(data: OpenDataset, name: str) -> pl.DataFrame:
    if prices.brought(data, "players") is None:
        return pl.DataFrame()
    rows: pl.DataFrame = data.ask(Link()).rows
    if name:
        return rows.join(data.names.search(name), "player_id", how="semi", maintain_order="left")
    return rows.filter(status="doubtful")


def _back(request: Request, dataset: str, part: str = "imports", **query: Any) -> Response:
    return go_to(request, url("d", dataset, "imports", **query) + f"#{part}")


@router.post("/imports/{number}/remove")
def remove_import(request: Request, workspace: Served, dataset: str, number: int) -> Response:
    workspace.dataset(dataset).imports(remove=number)
    return _back(request, dataset)


@router.post("/imports/{number}/relabel")
def relabel(
    request: Request, workspace: Served, dataset: str, number: int, season: Text = "", competition: Text = ""
) -> Response:
    labels = {"season": season.strip() or None, "competition": competition.strip() or None}
    workspace.dataset(dataset).imports(relabel=number, **labels)
    return _back(request, dataset)


@router.post("/undo")
def undo(request: Request, workspace: Served, dataset: str, state: Text) -> Response:
    # A second click, or a page left open, must not take back a change that it never showed.
    if workspace.store.snapshot(dataset).manifest.checksum == state:
        workspace.undo(dataset)
    return (
        _back(request, dataset)
        if workspace.store.snapshot(dataset).manifest.checksum
        else go_to(request, "/import")
    )


@router.post("/rename")
def rename(request: Request, workspace: Served, dataset: str, name: Text) -> Response:
    workspace.rename(dataset, name.strip())
    return _back(request, name.strip())


@router.post("/remove")
def remove(request: Request, workspace: Served, dataset: str) -> Response:
    workspace.remove(dataset)
    return go_to(request, "/import")


@router.post("/people/merge")
def merge(
    request: Request, workspace: Served, dataset: str, one: Text, other: Text, q: Text = ""
) -> Response:
    workspace.dataset(dataset).identity.merge(one, other)
    return _back(request, dataset, "people", q=q)


@router.post("/people/split")
def split(
    request: Request,
    workspace: Served,
    dataset: str,
    player: Text,
    season: Text,
    team: Text = "",
    q: Text = "",
) -> Response:
    workspace.dataset(dataset).identity.split(player, team=team or None, season=season)
    return _back(request, dataset, "people", q=q)


@router.post("/people/confirm")
def confirm(
    request: Request, workspace: Served, dataset: str, player: Annotated[list[str], Form()]
) -> Response:
    workspace.dataset(dataset).identity.confirm(player)
    return _back(request, dataset, "people")


@router.post("/links")
def link(
    request: Request, workspace: Served, dataset: str, player: Text, to: Text = "", q: Text = ""
) -> Response:
    workspace.dataset(dataset).link(**({"set": {player: to}} if to.strip() else {"unlink": [player]}))
    return _back(request, dataset, "links", q=q)
