"""Who moves where, as a user names it: one player and a club, or a table of moves."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.clubs import clubs_named, find_club
from scoutline.data.players import Players, latest_row
from scoutline.data.projection import Destination
from scoutline.data.today import players_now, state
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.competitions import describe
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import parse_position
from scoutline.domain.text import fold

MOST_MOVES = 20_000


def read_moves(
    data: View, path: Path, season: str | None
) -> tuple[list[dict[str, Any]], Array, list[Destination], list[str | None]]:
    """For each row of the file: the player, his profile's row, the club, and the position if it is given."""
    from scoutline.readers.grids import read_grid
    from scoutline.readers.sources import gathered

    with gathered([path]) as sources:
        if len(sources) != 1:
            raise InputError(f"{path}: the moves must be one table, of player_id, team and competition.")
        grid = read_grid(sources[0], ["team"], likely=["player_id", "player", "competition", "position"])
    if not 0 < grid.cells.height <= MOST_MOVES:
        raise InputError(f"{grid.label}: it must hold from 1 to {MOST_MOVES:,} moves.")
    names = grid.text("player" if grid.has("player") and not grid.has("player_id") else "player_id")
    leagues, typed = (
        grid.text(name) if grid.has(name) else [None] * len(names) for name in ("competition", "position")
    )
    facts = data.profiles.select("player_id", "player", "season", "gender")
    facts = facts.hstack(state(data).select("team", "club_id", "competition"))
    known = _latest(data, season).filter(pl.col("player_id").is_in(names.replace(data.aliases).to_list()))
    rows_of, people, rows, places, positions = dict(known.rows()), [], [], [], []
    for line, name, team, league, position in zip(
        grid.row_numbers, names, grid.text("team"), leagues, typed, strict=True
    ):
        try:
            row = rows_of.get(data.current_id(name))
            rows.append(data.row_of(starting_profile(data, name or "", season)) if row is None else row)
            people.append(facts.row(rows[-1], named=True))
            places.append(destination(data, people[-1], team, league))
            positions.append(position and parse_position(position))
        except InputError as error:
            where = {"file": grid.label, "line": line, "cause": error.notice}
            raise InputError(Notice("in_a_row", "{file}, row {line:,}: {cause}", **where)) from None
    return people, np.array(rows), places, positions


def _latest(data: View, season: str | None) -> pl.DataFrame:
    """Each player's row in `season`; without one, in his latest season with a club."""
    rows = data.profiles.with_row_index("row").filter(season=season) if season else players_now(data)
    return rows.select("player_id", "row")


def starting_profile(data: View, name: str, season: str | None) -> dict[str, Any]:
    row = data.row_of(data.find(name, season)) if season else latest_row(data, name)
    return Players(data, today=False).people(np.array([row]))[0]


def destination(data: View, him: dict[str, Any], team: str | None, competition: str | None) -> Destination:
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
