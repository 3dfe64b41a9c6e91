"""Shortlists, and the packs that are made from them."""

import secrets
from typing import Annotated

import msgspec
from fastapi import APIRouter, Form, Request, Response

from scoutline.domain.text import one_line
from scoutline.scouting.department.desk import usual_author
from scoutline.scouting.department.register import Register
from scoutline.scouting.replace.questions import Brief, Replace
from scoutline.scouting.reports.dossiers import dossier_of
from scoutline.scouting.reports.views import summary
from scoutline.web import worker
from scoutline.web.access import Visitor
from scoutline.web.downloads import PackKind, download
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import go_to, page, url
from scoutline.web.workbench import Bench, Data

router = APIRouter()
AskBrief = Annotated[Replace, asking(Replace)]
Text = Annotated[str, Form()]
Token = Annotated[str, Form(pattern="^[0-9a-f]{16}$")]


@router.get("/shortlists")
def shortlists(request: Request, bench: Bench) -> Response:
    rows = bench.shortlists().sort("updated", descending=True, nulls_last=True, maintain_order=True)
    made_up = [name for name in bench.store.names() if name in rows["dataset"] and bench.view(name).made_up]
    return page(request, "shortlists", rows=rows.to_dicts(), made_up=made_up)


@router.post("/d/{dataset}/save")
def save(request: Request, bench: Bench, data: Data, asked: AskBrief, name: Text) -> Response:
    options = asked.given()
    # The form always sends his season. Only one that the user chose should hold the list in the past.
    if asked.season and all(data.find(him)["season"] == data.season(asked.season) for him in asked.player):
        del options["season"]
    bench.shortlists.save(name, dataset=data.name, **options)
    return go_to(request, url("shortlists", one_line(name)))


@router.post("/shortlists/{name:path}/note")
def note(
    request: Request,
    bench: Bench,
    user: Visitor,
    name: str,
    entry: Text,
    token: Token,
    text: Text = "",
    author: Text = "",
) -> Response:
    bench.shortlists.keep_draft(name, entry, token, text, user.name or author, only_own=not user.can("admin"))
    return go_to(request, url("shortlists", name) + "#list")


@router.post("/shortlists/{name:path}/recommend")
def recommend(
    request: Request, bench: Bench, name: str, headline: Text = "", pick: Text = "", budget: Text = ""
) -> Response:
    bench.shortlists.recommend(name, headline=headline, pick=pick, budget=budget)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/restore")
def restore(request: Request, bench: Bench, name: str, player: Text) -> Response:
    bench.shortlists.restore(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/add")
def add(request: Request, bench: Bench, name: str, player: Text) -> Response:
    bench.shortlists.add(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/remove")
def remove(request: Request, bench: Bench, name: str, player: Text) -> Response:
    bench.shortlists.remove(name, player)
    return go_to(request, url("shortlists", name))


@router.post("/shortlists/{name:path}/refresh")
def refresh(request: Request, bench: Bench, name: str, latest: bool = False) -> Response:
    changes = bench.shortlists.refresh(name, latest).rows
    came, went = (changes.filter(change=change)["player"].to_list() for change in ("came", "went"))
    return go_to(request, url("shortlists", name, refreshed=1, came=came, went=went))


@router.post("/shortlists/{name:path}/delete")
def delete(request: Request, bench: Bench, name: str) -> Response:
    bench.shortlists.delete(name)
    return go_to(request, "/shortlists")


@router.get("/shortlists/{name:path}/export.json")
def export(bench: Bench, name: str) -> Response:
    return download(msgspec.json.format(msgspec.json.encode(bench.shortlists.export(name))), name, "json")


@router.get("/shortlists/{name:path}/pack.{kind}")
def shortlist_pack(bench: Bench, name: str, kind: PackKind) -> Response:
    return download(worker.run("shortlist_pack", bench.folder, name=name, kind=kind), name, kind)


@router.get("/d/{dataset}/pack.{kind}")
def brief_pack(bench: Bench, data: Data, asked: AskBrief, kind: PackKind) -> Response:
    name = f"Replacing {data.find(asked.player[0], asked.season)['player']}"
    brief = {"dataset": data.name, "players": asked.player, "options": asked.into(Brief).given()}
    return download(worker.run("brief_pack", bench.folder, kind=kind, **brief), name, kind)


# Last, since a name may hold a slash, and so fits every address above.
@router.get("/shortlists/{name:path}")
def shortlist(request: Request, bench: Bench, name: str) -> Response:
    opened = bench.shortlists.open(name)
    saved, data = opened.saved, opened.data
    ids = tuple((now or man).player_id for man, now in zip(saved.outgoing, opened.outgoing, strict=True))
    lines = opened.in_view()
    with bench.desk().reading() as book:
        people = Register(book).with_records(data, [line.now for line in lines if line.now]) if data else []
        scouts = {
            who.columns["player_id"]: summary(dossier_of(book, who).reports, short=True) for who in people
        }
    return page(
        request,
        "shortlist",
        bench.view(data.name) if data else None,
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
