"""Players in the order of their level or their potential."""

import numpy as np
import polars as pl

from scoutline.data.projection import buying_club
from scoutline.data.view import View
from scoutline.scouting.ability.future import chances_of_reaching
from scoutline.scouting.candidates import Candidates

_COLUMNS = (
    *("player_id", "player", "team", "competition", "season", "position", "age", "matches", "minutes"),
    *("level", "level_low", "level_high", "level_percentile", "above_club"),
    *("potential", "potential_low", "potential_high", "age_percentile"),
)


def by_ability(data: View, candidates: Candidates, method: str) -> pl.DataFrame:
    """Those who pass, with `rating`, `low` and `high` for the level or the potential."""
    rows = np.flatnonzero(candidates.passing)
    basis = candidates.players.basis(rows)
    table = candidates.table(_COLUMNS, rows).with_columns(
        *data.profiles["tournament", "gender"][rows],
        data.full_profiles["league_known"].gather(basis),
        rating=method,
        low=f"{method}_low",
        high=f"{method}_high",
    )
    if method == "potential" and (ours := buying_club(data, None, "", None)):
        table = table.with_columns(reaches=chances_of_reaching(data, basis, ours))
    return table.drop("level_low", "level_high").drop_nulls("rating")
