"""Shortlists, and the packs that are made from them."""

import secrets
from typing import Annotated

import msgspec
from fastapi import Form, Request, Response

from scoutline.domain.text import one_line
from scoutline.scouting.department.desk import usual_author
from scoutline.scouting.department.register import Register
from scoutline.scouting.replace.questions import Brief, Replace
from scoutline.scouting.reports.dossiers import dossier_of
from scoutline.scouting.reports.views import summary
from scoutline.web import worker
from scoutline.web.access import Routes, Visitor, least_role
from scoutline.web.downloads import PackKind, download
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data, Served

router = Routes("viewer")
AskBrief = Annotated[Replace, asking(Replace)]
Text = Annotated[str, Form()]
Token = Annotated[str, Form(pattern="^[0-9a-f]{16}$")]


@router.get("/shortlists")
def shortlists(request: Request, workspace: Served) -> Response:
    rows = workspace.shortlists().sort("updated", descending=True, nulls_last=True, maintain_order=True)
    made_up = [
        name for name in workspace.store.names() if name in rows["dataset"] and workspace.view(name).made_up
    ]
    return page(request, "shortlists", rows=rows.to_dicts(), made_up=made_up)


@router.post("/d/{dataset}/save")
@least_role("scout")
def save(request: Request, workspace: Served, data: Data, asked: AskBrief, name: Text) -> Response:
    options = asked.given()
    # The form always sends his season. Only one that the user chose should hold the list in the past.
    if asked.season and all(data.find(him)["season"] == data.season(asked.season) for him in asked.player):
        del options["season"]
    workspace.shortlists.save(name, dataset=data.name, **options)
    return go_to(request, url("shortlists", one_line(name)))


@router.post("/shortlists/{name:path}/note")
@least_role("scout")
def note(
    request: Request,
    workspace: Served,
    user: Visitor,
    name: str,
    entry: Text,
    token: Token,
    text: Text = "",
    author: Text = "",
) -> Response:
    workspace.shortlists.keep_draft(
        name, entry, token, text, user.name or author, only_own=not user.can("admin")
    )
    return go_to(request, url("shortlists", name) + "#list")


@router.post("/shortlists/{name:path}/recommend")
@least_role("scout")
def recommend(
    request: Request, workspace: Served, name: str, headline: Text = "", pick: Text = "", budget: Text = ""
) -> Response:
    workspace.shortlists.recommend(name, headline=headline, pick=pick, budget=budget)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/restore")
@least_role("scout")
def restore(request: Request, workspace: Served, name: str, player: Text) -> Response:
    workspace.shortlists.restore(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/add")
@least_role("scout")
def add(request: Request, workspace: Served, name: str, player: Text) -> Response:
    workspace.shortlists.add(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/remove")
@least_role("scout")
def remove(request: Request, workspace: Served, name: str, player: Text) -> Response:
    workspace.shortlists.remove(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/refresh")
@least_role("scout")
def refresh(request: Request, workspace: Served, name: str, latest: bool = False) -> Response:
    changes = workspace.shortlists.refresh(name, latest).rows
    came, went = (changes.filter(change=change)["player"].to_list() for change in ("came", "went"))
    return go_to(request, url("shortlists", name, refreshed=1, came=came, went=went))


@router.post("/shortlists/{name:path}/delete")
def delete(request: Request, workspace: Served, name: str) -> Response:
    workspace.shortlists.delete(name)
    return go_to(request, "/shortlists")


@router.get("/shortlists/{name:path}/export.json")
def export(workspace: Served, name: str) -> Response:
    return download(msgspec.json.format(msgspec.json.encode(workspace.shortlists.export(name))), name, "json")


@router.get("/shortlists/{name:path}/pack.{kind}")
def shortlist_pack(workspace: Served, name: str, kind: PackKind) -> Response:
    return download(worker.run("shortlist_pack", workspace.folder, name=name, kind=kind), name, kind)


@router.get("/d/{dataset}/pack.{kind}")
def brief_pack(workspace: Served, data: Data, asked: AskBrief, kind: PackKind) -> Response:
    name = f"Replacing {data.find(asked.player[0], asked.season)['player']}"
    brief = {"dataset": data.name, "players": asked.player, "options": asked.into(Brief).given()}
    return download(worker.run("brief_pack", workspace.folder, kind=kind, **brief), name, kind)


# Last, since a name may hold a slash, and so fits every address above.
@router.get("/shortlists/{name:path}")
def shortlist(request: Request, workspace: Served, name: str) -> Response:
    opened = workspace.shortlists.open(name)
    saved, data = opened.saved, opened.data
    ids = tuple((now or man).player_id for man, now in zip(saved.outgoing, opened.outgoing, strict=True))
    lines = opened.in_view()
    with workspace.desk().reading() as book:
        people = Register(book).with_records(data, [line.now for line in lines if line.now]) if data else []
        scouts = {
            who.columns["player_id"]: summary(dossier_of(book, who).reports, short=True) for who in people
        }
    return page(
        request,
        "shortlist",
        workspace.view(data.name) if data else None,
        saved=saved,
        alive=data is not None,
        rows=[
            row
            | {
                "notes": [(entry.id, note) for entry in line.entries for note in entry.notes],
                "now": line.now and line.now.season,
                "scouts": scouts.get(line.player_id),
                "token": secrets.token_hex(8),
            }
            for line, row in zip(lines, opened.rows(lines).to_dicts(), strict=True)
        ],
        removed=opened.in_state("removed"),
        pick=opened.pick and opened.pick.handle,
        pinned=opened.pinned,
        author=usual_author(),
        brief=url("d", saved.dataset, "replace", **address_of(Replace(player=ids, **saved.options))),
    )
