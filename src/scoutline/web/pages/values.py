"""What players are worth, and what they would cost."""

from typing import Annotated

from fastapi import Request, Response

from scoutline.data.clubs import our_club
from scoutline.data.players import find_player, latest_row
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.notices import kind_of
from scoutline.scouting.money.costs import kept_wages
from scoutline.scouting.money.questions import Deal, DealTerms, Values, WageFigures
from scoutline.scouting.reports.dossiers import on_the_board
from scoutline.scouting.seasons import commonest_season
from scoutline.web.access import Routes
from scoutline.web.actions import Acting
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
Asked = Annotated[Values, asking(Values)]


@router.get("/values")
def values(request: Request, data: Data, asked: Asked) -> Response:
    data.require(*asked.needs)
    data.with_values()
    answer = data.ask(asked.but(all=None))
    return page(
        request,
        "values",
        data,
        asked=asked,
        answer=answer,
        season=data.season(asked.in_season) if asked.in_season else commonest_season(data),
        warnings=[note for note in answer.notes if kind_of(note) in ("record", "few_prices", "too_few")],
        notes=[
            note for note in answer.notes if kind_of(note) not in ("record", "few_prices", "too_few", "pool")
        ],
    )


@router.get("/player/value")
def of_a_player(request: Request, data: Data, asked: Asked) -> Response:
    data.with_values()
    try:
        answer = data.ask(asked)
    except UnsupportedError:
        answer = None
    return page(request, "parts/value", data, answer=answer)


@router.get("/deal")
def deal(request: Request, department: Acting, data: Data, asked: Annotated[Deal, asking(Deal)]) -> Response:
    data.require(*asked.needs)
    data.with_values()
    latest = data.profiles.row(latest_row(data, asked.player or ""), named=True)
    player, ours = find_player(data, latest["player_id"], latest["season"]), our_club(data)
    version, answer = department.version(), data.ask(asked)
    return page(
        request,
        "deal",
        data,
        asked=asked,
        options=Deal.declared,
        answer=answer,
        him=player,
        warnings=[note for note in answer.notes if kind_of(note) not in ("verdict", "meaning")],
        is_for_us=answer.rows["team"][0] == (ours and ours["team"]) and not data.hides_seasons,
        target=on_the_board(data).get(player["player_id"]),
        version=version,
        terms=asked.into(DealTerms).given(),
        figures=asked.into(WageFigures).given(),
        wages={name: str(amount) for name, amount in kept_wages(data).items()},
    )
