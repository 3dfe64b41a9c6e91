"""Understat's shots as soccerdata saves them, with what it leaves blank or runs together put back."""

from dataclasses import replace

import polars as pl

from scoutline.readers.shots.cells import Cells, translated
from scoutline.readers.tables.periods import competition_name, understat_season

_PENALTY_SPOT = (0.885, 0.5)


def restored(cells: Cells) -> Cells:
    """It has no word for a penalty or a header, and a match is `2024-09-01 Home-Away`."""
    on_the_spot = ((cells.numbers("x") - _PENALTY_SPOT[0]).abs() < 0.01) & (
        (cells.numbers("y") - _PENALTY_SPOT[1]).abs() < 0.01
    )
    columns = {
        "situation": pl.coalesce(cells.text("situation"), pl.when(on_the_spot).then(pl.lit("Penalty"))),
        "bodypart": pl.lit(cells.text("body_part").fill_null("Head")),
        "season": pl.lit(translated(cells.text("season"), lambda text: understat_season(text, True))),
        "league": pl.lit(translated(cells.text("competition"), competition_name)),
    }
    grid = cells.grid
    if grid.has("game"):
        game = grid.text("game").str.extract_groups(r"^(\d{4}-\d\d-\d\d) (.+)$").struct
        sides, team = pl.lit(game[1]), pl.lit(cells.text("team"))
        # A club's name may hold a hyphen, so the shooter's club shows where the two part.
        at_home = sides.str.starts_with(team + "-")
        columns["hometeam"] = pl.when(at_home).then(team).otherwise(sides.str.strip_suffix("-" + team))
        columns["awayteam"] = pl.when(at_home).then(sides.str.strip_prefix(team + "-")).otherwise(team)
        columns["side"] = pl.when(at_home).then(pl.lit("h")).otherwise(pl.lit("a"))
        columns["date"] = pl.lit(game[0])
    kept = [place for place, key in enumerate(grid.keys) if key not in columns]
    table = grid.cells.select(pl.nth(kept), **columns)
    return replace(cells, grid=replace(grid, cells=table, header=(*(grid.header[n] for n in kept), *columns)))
