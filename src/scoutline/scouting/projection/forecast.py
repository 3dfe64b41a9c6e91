"""`project`: one player's next season, or those of a table of moves."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from scoutline.data.projection import Destination, buying_club, moves_to, prospects_of, seasons_of
from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.positions import parse_position
from scoutline.domain.seasons import season_order
from scoutline.domain.text import listed, plural
from scoutline.models.ability.scale import to_level
from scoutline.models.projection.precedents import alike_moves
from scoutline.models.projection.seasons import Moves
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.projection.figures import CHANCE_MEANING, central, figures
from scoutline.scouting.projection.moves import destination, read_moves, starting_profile
from scoutline.scouting.projection.questions import ALIKE, Project

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_STEPS = 300
_NEARLY_A_YEAR = 330
_FIGURES = ("label", "last", "projected", "low", "high", "from_luck", "from_age", "from_league", "from_team")
_MEANING = (
    "Counts are per 90 minutes. If he plays 900 minutes or more, 8 seasons in 10 fall in the likely range, "
    "from low to high. The change from last season is split into luck that wears off, age, league and team."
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
        return _many(data, asked.moves, season, asked)
    return _one(data, starting_profile(data, asked.player or "", season), asked)


def _one(data: View, him: dict[str, Any], asked: Project) -> Answer:
    if asked.stay and asked.to:
        raise InputError(Notice("option", "Give {option:to} or {option:stay}, but not both."))
    place = None
    if not (asked.to_competition or asked.stay):
        place = buying_club(data, asked.to, "to", him["gender"])
    place = place or destination(data, him, asked.to, asked.to_competition)
    moves = moves_to(data, np.array([data.row_of(him)]), [place])
    moves = moves.playing([asked.position and parse_position(asked.position)])
    rows = _rows(data, [him], [place], moves, asked.years)
    if rows.is_empty():
        raise UnsupportedError(f"{him['player']} has no minutes and no level to project from.")
    main = central(
        data, rows, parse_position(asked.position) if moves.placed[0] and asked.position else him["position"]
    )
    rows = pl.concat([main, rows.join(main, on="metric", how="anti", maintain_order="left")])
    rows = rows.group_by("metric", maintain_order=True).head(asked.years).select(rows.columns)
    where = ", ".join(filter(None, [place.team or "a usual club", place.competition]))
    title = f"{labelled(him)}: next season at {where}"
    usual = f"The club's usual regular has level {to_level(float(moves.club_score[0])):.0f}."
    level = "".join(
        "Expect level {projected:.0f} next season, and likely from {low:.0f} to {high:.0f}. ".format(**row)
        for row in rows.filter(metric="level", year=1).to_dicts()
    )
    chance = f"Chance that he is a regular: {rows['chance'][0]:.0%}."
    notes: list[str] = [tagged("chance", f"{level}{chance} {usual}")]
    notes += _notes(data, [place], moves)

    def draw() -> "Figure":
        from scoutline.charts.projection import now_and_next

        return now_and_next(main, title, f"{chance} {usual} {data.credit}")

    headline = ("year",) * (asked.years > 1) + _FIGURES
    precedents = _precedents(data, moves)
    return Answer(
        title,
        rows,
        tuple(notes),
        headline,
        {ALIKE: precedents} if precedents.height else {},
        draw,
        leading=main.height,
    )


def _many(data: View, path: Path, season: str | None, asked: Project) -> Answer:
    people, rows, places, positions = read_moves(data, path, season)
    usual, years = asked.position and parse_position(asked.position), asked.years
    moves = moves_to(data, rows, places).playing([position or usual for position in positions])
    table, title = _rows(data, people, places, moves, years), f"Next season after {plural(len(rows), 'move')}"
    return Answer(
        title, table, tuple(_notes(data, places, moves)), ("player", "team", *_FIGURES[:5], "chance")
    )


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
        f"The model has learned from {steps:,} pairs of seasons in this dataset."
        if steps >= _FEWEST_STEPS
        else "Few players here have two seasons, so it learned from other data, and its ranges are wider."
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
        regular=pl.Series(worked),
    )
