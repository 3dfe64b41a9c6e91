"""One player, and a few side by side."""

from typing import Annotated, Any

import polars as pl
from fastapi import Query, Request, Response

from scoutline.data.clubs import our_club
from scoutline.data.players import find_player
from scoutline.domain import currency
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.seasons import season_order
from scoutline.profiles.highlights import highlights, season_figures
from scoutline.profiles.percentiles import POOLS
from scoutline.scouting.ability import future
from scoutline.scouting.department.players import HANDLE
from scoutline.scouting.players.level import level_notes, level_parts
from scoutline.scouting.players.percentiles import percentile_tables
from scoutline.scouting.ratings.questions import Form
from scoutline.scouting.ratings.ranking import FORM_HALF_LIFE
from scoutline.scouting.reports.dossiers import dossiers
from scoutline.scouting.similarity.questions import AT_WHAT, DECISION, Compare, Similar
from scoutline.scouting.xg.questions import Shots
from scoutline.web.access import Routes
from scoutline.web.questions import Several
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")
_MOST_COMPARED = 4


def side_by_side(
    data: OpenDataset, profiles: list[dict[str, Any]], pool: str | None = None
) -> dict[str, Any]:
    """Each metric's row for every player, by group, and those of them that make the first one's radar."""
    tables, peers = percentile_tables(data, [data.row_of(profile) for profile in profiles], pool or None)
    each = [{row["metric"]: row for row in table.to_dicts()} for table in tables]
    metrics = {
        key: {**row, "each": [rows.get(key) for rows in each]} for rows in each for key, row in rows.items()
    }
    groups: dict[str, list[dict[str, Any]]] = {}
    for metric in metrics.values():
        groups.setdefault(metric["group"], []).append(metric)
    ranked = [key for key, row in each[0].items() if row["percentile"] is not None]
    spokes = [metrics[key] for key in highlights(profiles[0]["position"], ranked)]
    return {
        "people": profiles,
        "groups": groups,
        "spokes": spokes,
        "peers": peers,
        "pool": pool,
        "pools": POOLS,
    }


def _profiles(
    data: OpenDataset, players: list[str], seasons: list[str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """
    A player who is named again is taken in the nearest season that is free. With the profiles come the
    names of those who had none left.
    """
    if len(players) > _MOST_COMPARED:
        raise InputError(f"Compare at most {_MOST_COMPARED} players.")
    profiles: list[dict[str, Any]] = []
    spent = []
    for number, name in enumerate(players):
        season = seasons[number] if number < len(seasons) else None
        profile = data.find(name, season)
        taken, wanted = set(map(data.row_of, profiles)), season_order(profile["season"])
        if free := [row for row in _career(data, profile) if data.row_of(row) not in taken]:
            apart = [
                (row["season"] != profile["season"], abs(season_order(row["season"]) - wanted))
                for row in free
            ]
            profiles.append(find_player(data, profile["player_id"], free[apart.index(min(apart))]["season"]))
        else:
            spent.append(profile["player"])
    return profiles, spent


def _career(data: OpenDataset, profile: dict[str, Any]) -> list[dict[str, Any]]:
    seasons = data.full_profiles.filter(player_id=profile["player_id"]).to_dicts()
    return sorted(seasons, key=lambda row: season_order(row["season"]), reverse=True)


@router.get("/player")
def player(
    request: Request, data: Data, player: str, season: str | None = None, peers: str | None = None
) -> Response:
    if HANDLE.fullmatch(player):
        return go_to(request, url("reports", "on", player=player))
    him = find_player(data, player, season)
    thin = him["minutes"] is not None and him["minutes"] < data.regular_minutes[him["season"]]
    return page(
        request,
        "player",
        data,
        him=him,
        thin=thin,
        target=dossiers(data, [him])[0].target,
        figures=season_figures(him["position"], sorted(data.known)),
        career=[row | {"is_shown": row["season"] == him["season"]} for row in _career(data, him)],
        level_parts=[] if him["level"] is None else level_parts(him).to_dicts(),
        level_notes=level_notes(him),
        **side_by_side(data, [him], peers),
    )


@router.get("/player/potential")
def potential(request: Request, data: Data, player: str, season: str) -> Response:
    him = find_player(data, player, season)
    if him["potential"] is None:
        raise UnsupportedError(
            f"{him['player']} has no level or no age, so nothing is known of his potential."
        )
    past = [row for row in _career(data, him) if row["level"] and row["age"] and not row["tournament"]]
    return page(
        request,
        "parts/potential",
        data,
        him=him,
        past=[row for row in past if row["age"] <= him["age"]] or [him],
        curve=future.curve(data, him["basis"]).to_dicts(),
        alike=future.like_him_at_that_age(data, him["basis"]).to_dicts(),
        words=future.potential_in_words(data, him),
    )


@router.get("/player/form")
def form(request: Request, data: Data, player: str, season: str) -> Response:
    answer = data.ask(Form(player=player, season=season))
    details = {title: table.to_dicts() for title, table in answer.details.items()}
    return page(
        request,
        "parts/form",
        data,
        matches=answer.rows.to_dicts(),
        details=details,
        peers=answer.note_of("peers"),
        half_life=FORM_HALF_LIFE,
    )


@router.get("/player/maps")
def maps(request: Request, data: Data, player: str, season: str) -> Response:
    him = data.find(player, season)
    events = data.actions_of([him])[0] if data.kind == "events" else None
    shots = data.ask(Shots(season=him["season"], player=him["player_id"])).rows.drop_nulls(["x", "y", "xg"])
    return page(
        request, "parts/maps", data, events=events, shots=shots.sort("goal", -pl.col("xg")).to_dicts()
    )


@router.get("/player/similar")
def similar(request: Request, data: Data, player: str, season: str) -> Response:
    try:
        rows, why = data.ask(Similar(player=(player,), season=season, top=6)).rows.to_dicts(), ""
    except UnsupportedError as error:
        rows, why = [], error.notice
    return page(request, "parts/similar", data, rows=rows, why=why)


@router.get("/radar")
def radar(request: Request, data: Data, player: Several, season: Several) -> Response:
    if not player:
        raise InputError("Name a player to draw.")
    return page(request, "parts/radar", data, **side_by_side(data, _profiles(data, player, season)[0]))


@router.get("/compare")
def compare(
    request: Request,
    data: Data,
    player: Several,
    season: Several,
    peers: str | None = None,
    team: Annotated[str | None, Query(alias="for")] = None,
) -> Response:
    (people, spent), ours = _profiles(data, player, season), our_club(data)
    context: dict[str, Any] = {"people": people, "reasons": [], "pool": peers}
    if len(people) > 1:
        ids, seasons = (tuple(row[key] for row in people) for key in ("player_id", "season"))
        asked = Compare(player=ids, season=seasons, for_team=team or None)
        answer = data.once(
            (asked, str(ours), str(currency.current())), "Weighing them up", lambda: data.ask(asked)
        )
        reasons = [
            row for t, table in answer.details.items() if t not in answer.lead for row in table.to_dicts()
        ]
        tables = {title: answer.details[title].to_dicts() for title in answer.lead}
        context = side_by_side(data, people, peers) | {
            "reasons": reasons,
            "verdict": answer.note_of("verdict"),
        }
        context |= {"decision": tables.get(DECISION, []), "qualities": tables.get(AT_WHAT, [])}
    careers = [[row["season"] for row in _career(data, profile)] for profile in people]
    return page(
        request,
        "compare",
        data,
        careers=careers,
        team=team,
        ours=ours,
        spent=spent,
        most=_MOST_COMPARED,
        **context,
    )
