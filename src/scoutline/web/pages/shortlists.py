"""Shortlists, and the packs that are made from them."""

from typing import Annotated

import msgspec
from fastapi import Request, Response

from scoutline.data.clubs import find_club_again
from scoutline.domain.errors import InputError
from scoutline.scouting.department.players import PlayerIndex
from scoutline.scouting.replace.questions import Brief, Replace
from scoutline.scouting.reports.dossiers import dossier_of
from scoutline.scouting.reports.views import summary
from scoutline.scouting.shortlists.opened import open_list
from scoutline.scouting.shortlists.running import why_outdated
from scoutline.web import worker
from scoutline.web.access import Routes
from scoutline.web.actions import Acting
from scoutline.web.api import router as api
from scoutline.web.downloads import PackKind, download
from scoutline.web.questions import Several, address_of, asking
from scoutline.web.rendering import page, url
from scoutline.web.served import Data, Served

router = Routes("viewer")
AskBrief = Annotated[Replace, asking(Replace)]


@router.get("/shortlists")
def shortlists(request: Request, workspace: Served) -> Response:
    rows = workspace.shortlists().sort("updated", descending=True, nulls_last=True, maintain_order=True)
    made_up = [
        name for name in workspace.store.names() if name in rows["dataset"] and workspace.view(name).made_up
    ]
    return page(request, "shortlists", rows=rows.to_dicts(), made_up=made_up)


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
def shortlist(request: Request, workspace: Served, department: Acting, name: str) -> Response:
    opened = open_list(department, name)
    saved, data, lines = opened.saved, opened.data, opened.in_view()
    ids = tuple((now or man).player_id for man, now in zip(saved.outgoing, opened.outgoing, strict=True))
    people = (
        PlayerIndex.of(department).in_dataset(data, [line.now for line in lines if line.now]) if data else []
    )
    with department.reading() as records:
        scouts = {
            who.columns["player_id"]: summary(dossier_of(records, who).reports, short=True) for who in people
        }
    club = find_club_again(data, saved.club) if data and saved.club else None
    brief = Replace(player=ids, **saved.options | ({"for_team": club["club_id"]} if club else {}))
    return page(
        request,
        "shortlist",
        workspace.view(data.name) if data else None,
        saved=saved,
        alive=data is not None,
        rows=[
            row
            | {
                "unavailable": line.unavailable,
                "notes": line.notes,
                "now": line.now and line.now.season,
                "scouts": scouts.get(line.player_id),
            }
            for line, row in zip(lines, opened.rows(lines).to_dicts(), strict=True)
        ],
        removed=opened.in_state("removed"),
        pick=opened.pick,
        club_id=club and club["club_id"],
        outdated=why_outdated(opened),
        left_out=opened.left_out,
        staleness=opened.staleness,
        pinned=opened.pinned,
        based_on=opened.version,
        brief=url("d", saved.dataset, "replace", **address_of(brief)),
    )


@api.get("/files/pack", tags=["Shortlists"])
def pack(
    workspace: Served,
    shortlist: Several,
    target: Several,
    headline: str = "",
    budget: str = "",
    kind: PackKind = "pdf",
) -> Response:
    """The director's pack for some shortlists, or for some targets of the board, under one budget."""
    if bool(shortlist) == bool(target):
        raise InputError("Choose shortlists for the pack, or else targets.")
    task, chosen = (
        ("shortlist_pack", {"name": shortlist}) if shortlist else ("board_pack", {"players": target})
    )
    content = worker.run(task, workspace.folder, kind=kind, headline=headline, budget=budget, **chosen)
    return download(content, "Signings", kind)
