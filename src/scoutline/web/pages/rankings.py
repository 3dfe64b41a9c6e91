"""Rankings by role, position and zones of the pitch."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.domain.notices import kind_of
from scoutline.domain.seasons import season_order
from scoutline.models.ratings.roles import GRID, ROLES, parse_zones
from scoutline.scouting.ratings.questions import Ratings
from scoutline.web.access import Routes
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
# As drawn: the left touchline on top, attacking to the right.
_CELLS = {
    name: parse_zones([name])[0]
    for name in (f"{chr(ord('A') + column)}{row + 1}" for row in range(GRID) for column in range(GRID))
}
# The figures beside each player, the one that orders them first. A phone shows two.
_FIGURES = {
    "level": ["rating", "range", "potential", "above_club"],
    "potential": ["rating", "range", "level", "reaches"],
    "adjusted": ["rating", "range", "level"],
    "playerank": ["rating", "form"],
}


@router.get("/rankings")
def rankings(request: Request, data: Data, asked: Annotated[Ratings, asking(Ratings, top=30)]) -> Response:
    data.require(*asked.needs)
    asked = asked.but(in_season=asked.in_season or asked.season, season=None)
    asked = asked.but(method=asked.method or ("adjusted" if data.kind == "events" else "level"))
    # A tournament is in no league's season, so a competition that is picked brings its own.
    picked = data.competitions.filter(data.competitions["competition"].is_in(asked.competition))
    usual = max(picked["seasons"].list.last(), key=season_order, default=data.main_season)
    season = data.season(asked.in_season) if asked.in_season else usual
    # The first use of a method, or of zones, goes through every event.
    zones = ("A1",) if asked.zones else ()
    data.once(
        ("ratings", asked.method, *zones),
        "Rating the players",
        lambda: data.ask(Ratings(method=asked.method, zones=zones, top=1)),
    )
    is_ability = asked.method in ("level", "potential")
    answer = data.ask(asked if is_ability else asked.but(in_season=season))
    chosen = parse_zones(asked.zones) if asked.zones else []
    keys = ["zone_score", "presence", "rating"] if asked.zones else _FIGURES[asked.method or "level"]
    return page(
        request,
        "rankings",
        data,
        asked=asked,
        season=season,
        is_ability=is_ability,
        keys=[key for key in keys if key == "range" or key in answer.rows.columns],
        advice=answer.note_of("too_few"),
        roles=ROLES,
        cells={name: cell in chosen for name, cell in _CELLS.items()},
        rows=answer.rows.to_dicts(),
        notes=[note for note in answer.notes if kind_of(note) not in ("leagues_left_out", "too_few")],
        left_out=[note for note in answer.notes if kind_of(note) == "leagues_left_out"],
    )
