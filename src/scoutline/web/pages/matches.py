"""Matches and expected goals."""

import polars as pl
from fastapi import Request, Response

from scoutline.domain.errors import UnsupportedError
from scoutline.domain.notices import kind_of
from scoutline.domain.seasons import season_order
from scoutline.scouting.players.questions import Matches
from scoutline.scouting.xg.questions import Finishers, Match, PointsTable, Shots
from scoutline.web.access import Routes
from scoutline.web.rendering import page
from scoutline.web.served import Data

router = Routes("viewer", prefix="/d/{dataset}")
_MOST_LISTED = 60


@router.get("/matches")
def matches(
    request: Request, data: Data, season: str = "", competition: str = "", team: str = ""
) -> Response:
    every = data.ask(Matches()).with_columns(pl.col("competition").fill_null(""))
    seasons = sorted(every["season"].drop_nulls().unique(), key=season_order)
    season = data.season(season) if season else data.main_season
    rows = every.filter(season=season)
    # A choice left over from another season or competition gives way to the first that exists.
    competitions = rows["competition"].unique().sort().to_list()
    if not competitions:
        raise UnsupportedError(f"There are no matches in {season}.")
    competition = competition if competition in competitions else competitions[0]
    rows = rows.filter(competition=competition)
    teams = pl.concat([rows["home"], rows["away"]]).drop_nulls().unique().sort().to_list()
    if team in teams:
        rows = rows.filter((pl.col("home") == team) | (pl.col("away") == team))
    table = data.ask(PointsTable(season=season, competition=competition or None))
    finishers = []
    if not data.full_profiles.is_empty():
        theirs = data.ask(
            Finishers(season=season, competition=competition or None, team=team if team in teams else None)
        )
        finishers = theirs.rows.head(10).to_dicts()
    return page(
        request,
        "matches",
        data,
        seasons=seasons,
        season=season,
        competitions=competitions,
        competition=competition,
        teams=teams,
        team=team,
        table=table.rows.to_dicts(),
        notes=table.notes,
        finishers=finishers,
        count=rows.height,
        matches=rows.sort("date", "match_id", descending=True).head(_MOST_LISTED).to_dicts(),
    )


@router.get("/match")
def match(request: Request, data: Data, match: str) -> Response:
    answer = data.ask(Match(match_id=match))
    sides = answer.rows.to_dicts()
    shots = data.ask(Shots(match=match)).rows.drop_nulls("xg")
    return page(
        request,
        "match",
        data,
        match=data.ask(Matches()).filter(match_id=sides[0]["match_id"]).row(0, named=True),
        sides=sides,
        # A half's stoppage time shares its minutes with the start of the next half.
        running=shots.drop_nulls("minute")
        .with_columns(place=pl.col("minute").cum_max() + 1, running_xg=pl.col("xg").cum_sum().over("team"))
        .to_dicts(),
        goals=answer.details["Goals"].to_dicts(),
        shots=shots.to_dicts(),
        remarks=[note for note in answer.notes if kind_of(note) == "result"],
        notes=[note for note in answer.notes if kind_of(note) != "result"],
    )
