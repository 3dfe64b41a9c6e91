"""`project`: one player's next season, or those of a table of moves."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from scoutline.data.clubs import clubs_named, find_club
from scoutline.data.players import Players, latest_row
from scoutline.data.projection import Destination, buying_club, moves_to, prospects_of, seasons_of
from scoutline.data.today import players_now, state
from scoutline.data.view import View
from scoutline.domain.competitions import describe
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold, listed, plural
from scoutline.models.ability.scale import to_level
from scoutline.models.projection.precedents import alike_moves
from scoutline.models.projection.seasons import Moves
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.projection.figures import CHANCE_MEANING, central, figures
from scoutline.scouting.projection.questions import ALIKE, Project

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_MOVES = 20_000
_FEWEST_STEPS = 300
_NEARLY_A_YEAR = 330
_FIGURES = ("label", "last", "projected", "low", "high", "from_luck", "from_age", "from_league", "from_team")
_MEANING = (
    "Counts are per 90 minutes. 8 seasons in 10 fall between low and high, if he plays 900 minutes or more. "
    "The change from last season is split into luck that wears off, age, league and team."
)


def project(data: View, asked: Project) -> Answer:
    if (asked.player is None) == (asked.moves is None):
        raise InputError(Notice("option", "Name one player, or give {option:moves}."))
    season = data.season(asked.season) if asked.season else None
    # The season that is projected must not be in the model.
    held = data.seasons
    if asked.player:
        held = data.imported_profiles.filter(player_id=data.find(asked.player, season)["player_id"])[
            "season"
        ].to_list()
    if season and (max(map(season_order, held)) - season_order(season)).days > _NEARLY_A_YEAR:
        data = data.as_of(season)
    if asked.moves:
        if asked.to or asked.to_competition:
            raise InputError(Notice("option", "{option:moves} names the clubs, so leave out {option:to}."))
        return _many(data, asked.moves, season, asked.years)
    return _one(data, _profile(data, asked.player or "", season), asked)


def _one(data: View, him: dict[str, Any], asked: Project) -> Answer:
    if asked.stay and asked.to:
        raise InputError(Notice("option", "Give {option:to} or {option:stay}, but not both."))
    place = None
    if not (asked.to_competition or asked.stay):
        place = buying_club(data, asked.to, "to", him["gender"])
    place = place or _destination(data, him, asked.to, asked.to_competition)
    moves = moves_to(data, np.array([data.row_of(him)]), [place])
    rows = _rows(data, [him], [place], moves, asked.years)
    if rows.is_empty():
        raise UnsupportedError(f"{him['player']} has no minutes and no level to project from.")
    main = central(data, rows, him["position"])
    rows = pl.concat([main, rows.join(main, on="metric", how="anti", maintain_order="left")])
    rows = rows.group_by("metric", maintain_order=True).head(asked.years).select(rows.columns)
    where = ", ".join(filter(None, [place.team or "a usual club", place.competition]))
    title = f"{labelled(him)}: next season at {where}"
    usual = f"The club's usual regular has level {to_level(float(moves.club_score[0])):.0f}."
    notes: list[str] = [tagged("chance", f"Chance that he works out: {rows['chance'][0]:.0%}. {usual}")]
    notes += _notes(data, [place], moves)

    def draw() -> "Figure":
        from scoutline.charts.projection import now_and_next

        return now_and_next(main, title, f"{notes[0]} {data.credit}")

    headline = ("year",) * (asked.years > 1) + _FIGURES
    precedents = _precedents(data, moves)
    return Answer(title, rows, tuple(notes), headline, {ALIKE: precedents} if precedents.height else {}, draw)


def _many(data: View, path: Path, season: str | None, years: int) -> Answer:
    from scoutline.readers.grids import read_grid
    from scoutline.readers.sources import gathered

    with gathered([path]) as sources:
        if len(sources) != 1:
            raise InputError(f"{path}: the moves must be one table, of player_id, team and competition.")
        grid = read_grid(sources[0], ["team"], likely=["player_id", "player", "competition"])
    if not 0 < grid.cells.height <= MOST_MOVES:
        raise InputError(f"{grid.label}: it must hold from 1 to {MOST_MOVES:,} moves.")
    names = grid.text("player" if grid.has("player") and not grid.has("player_id") else "player_id")
    leagues = grid.text("competition") if grid.has("competition") else [None] * len(names)
    facts = data.profiles.select("player_id", "player", "season", "gender")
    facts = facts.hstack(state(data).select("team", "club_id", "competition"))
    known = _latest(data, season).filter(pl.col("player_id").is_in(names.replace(data.aliases).to_list()))
    rows_of, people, rows, places = dict(known.rows()), [], [], []
    for line, name, team, league in zip(grid.row_numbers, names, grid.text("team"), leagues, strict=True):
        try:
            row = rows_of.get(data.current_id(name))
            rows.append(data.row_of(_profile(data, name or "", season)) if row is None else row)
            people.append(facts.row(rows[-1], named=True))
            places.append(_destination(data, people[-1], team, league))
        except InputError as error:
            where = {"file": grid.label, "line": line, "cause": error.notice}
            raise InputError(Notice("in_a_row", "{file}, row {line:,}: {cause}", **where)) from None
    moves = moves_to(data, np.array(rows), places)
    table, title = _rows(data, people, places, moves, years), f"Next season after {plural(len(rows), 'move')}"
    return Answer(
        title, table, tuple(_notes(data, places, moves)), ("player", "team", *_FIGURES[:5], "chance")
    )


def _latest(data: View, season: str | None) -> pl.DataFrame:
    """Each player's row in `season`; without one, in his latest season with a club."""
    rows = data.profiles.with_row_index("row").filter(season=season) if season else players_now(data)
    return rows.select("player_id", "row")


def _profile(data: View, name: str, season: str | None) -> dict[str, Any]:
    row = data.row_of(data.find(name, season)) if season else latest_row(data, name)
    return Players(data, today=False).people(np.array([row]))[0]


def _destination(data: View, him: dict[str, Any], team: str | None, competition: str | None) -> Destination:
    """
    With the league named, a club that the dataset lacks is a usual one there. So only a whole name counts.
    """
    if not team:
        is_his = not competition or fold(competition) == fold(him["competition"] or "")
        return Destination.of(data, him if is_his else {}, competition)
    clubs = clubs_named(data, team, him["gender"], partly=not competition)
    if competition and team not in clubs["club_id"]:
        league = data.competitions.filter(competition=Destination.of(data, {}, competition).competition)
        if country := league["country"][0] if league.height else describe(competition).country:
            clubs = clubs.filter((pl.col("country") == country).fill_null(True))
    if him["club_id"] in clubs["club_id"] and fold(team) == fold(him["team"]):
        return Destination.of(data, him, competition)
    if clubs.height == 1:
        return Destination.of(data, clubs.row(0, named=True), competition)
    return Destination.of(data, {"team": team} if competition else find_club(data, team, "to"), competition)


def _rows(
    data: View, people: list[dict[str, Any]], places: list[Destination], moves: Moves, years: int
) -> pl.DataFrame:
    who = pl.DataFrame(
        [
            (
                him["player_id"],
                him["player"],
                him["season"],
                at.team,
                at.competition,
                at.league_score is not None,
            )
            for him, at in zip(people, places, strict=True)
        ],
        dict.fromkeys(["player_id", "player", "season", "team", "competition"], pl.String)
        | {"league_known": pl.Boolean},
        orient="row",
    )
    table = figures(data, moves, years)
    return who[table["move"]].hstack(table.drop("move")).select(pl.exclude("league_known"), "league_known")


def _notes(data: View, places: list[Destination], moves: Moves) -> list[str]:
    notes: list[str] = []
    if unknown := sorted({place.competition or "no name" for place in places if place.league_score is None}):
        notes.append(
            f"Of unknown strength, so taken to be like the league that he leaves: {listed(unknown)}."
        )
    if strangers := sorted({place.team for place in places if place.team and not place.club_id}):
        notes.append(f"Not in the data, so taken to be a usual club of its league: {listed(strangers)}.")
    steps = prospects_of(data, bool(seasons_of(data)["keeper"][moves.rows[0]])).steps
    basis = (
        f"The model has learned from {steps:,} steps from one season to the next in this dataset."
        if steps >= _FEWEST_STEPS
        else "Few players here have two seasons, so the shipped weights serve, with wider intervals."
    )
    return [*notes, *(tagged("meaning", text) for text in (_MEANING, CHANCE_MEANING, basis))]


def _precedents(data: View, moves: Moves) -> pl.DataFrame:
    before, after, worked = alike_moves(seasons_of(data), moves)
    then, later = (data.full_profiles[rows] for rows in (before, after))
    club = pl.format("{} ({})", "team", pl.col("competition").fill_null("–"))
    return then.select(
        "player_id",
        "player",
        "age",
        left=club,
        joined=pl.lit("stayed") if moves.stays[0] else later.select(club).to_series(),
        season=later["season"],
        level_before=pl.col("level"),
        level_after=later["level"],
        minutes=later["minutes"],
        worked_out=pl.Series(worked),
    )
