"""Rankings by role, position and zones of the pitch."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.domain.notices import kind_of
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


@router.get("/rankings")
def rankings(request: Request, data: Data, asked: Annotated[Ratings, asking(Ratings, top=30)]) -> Response:
    data.require(*asked.needs)
    season = data.season(asked.season) if asked.season else data.main_season
    asked = asked.but(method=asked.method or ("adjusted" if data.kind == "events" else "level"))
    # The first use of a method, or of zones, goes through every event.
    zones = ("A1",) if asked.zones else ()
    data.once(
        ("ratings", asked.method, *zones),
        "Rating the players",
        lambda: data.ask(Ratings(method=asked.method, zones=zones, top=1)),
    )
    is_latest = asked.method == "level" and not asked.season
    answer = data.ask(asked if is_latest else asked.but(season=season))
    chosen = parse_zones(asked.zones) if asked.zones else []
    return page(
        request,
        "rankings",
        data,
        asked=asked,
        season=season,
        is_latest=is_latest,
        roles=ROLES,
        cells={name: cell in chosen for name, cell in _CELLS.items()},
        rows=answer.rows.to_dicts(),
        notes=[note for note in answer.notes if kind_of(note) != "leagues_left_out"],
        left_out=[note for note in answer.notes if kind_of(note) == "leagues_left_out"],
    )
