"""The past moves that were most like a given one."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.projection.seasons import Moves, Seasons

_MOST, _YEARS_SINCE = 5, 1.9
# Further apart than this, in the units below, two moves say nothing of each other.
_FARTHEST = 3.0


def alike_moves(seasons: Seasons, move: Moves) -> tuple[Array, Array, Array]:
    """Their profiles before and after, and whether each worked out. Men who stayed are like one who stays."""

    def traits(of: Moves) -> Array:
        scales = {"age": 3.0, "score": 0.5, "share": 0.3, "league_score": 0.7, "club_score": 1.0}
        new = [of.league_score / 0.7, of.club_score / 0.6]
        return np.column_stack([*(seasons[name][of.rows] / unit for name, unit in scales.items()), *new])

    moves, after = seasons.past
    row = move.rows[0]
    comparable = (moves.stays == move.stays[0]) & (seasons["job"][moves.rows] == seasons["job"][row])
    comparable &= seasons["person"][moves.rows] != seasons["person"][row]
    moves, after = moves[comparable], after[comparable]
    distances = np.linalg.norm(traits(moves) - traits(move), axis=1)
    nearest = np.argsort(distances, kind="stable")[:_MOST]
    nearest = nearest[distances[nearest] <= _FARTHEST]
    return moves.rows[nearest], after[nearest], seasons["share"][after[nearest]] >= REGULAR_SHARE


def alike_at_his_age(seasons: Seasons, row: int) -> tuple[Array, Array]:
    """
    The profiles of players who were most like him at his age two years or more before the data ends, and
    the last that was seen of each. Those who then vanished are among them.
    """
    time, person = seasons["time"], seasons["person"]
    units = {"age": 0.7, "score": 0.3, "share": 0.3, "league_score": 0.7}
    rows = np.flatnonzero(
        (seasons["job"] == seasons["job"][row])
        & (person != person[row])
        & (time <= time.max() - _YEARS_SINCE)
        & ~seasons["tournament"]
        & (np.abs(seasons["age"] - seasons["age"][row]) <= 1)
    )
    distances = np.sqrt(
        sum(((seasons[name][rows] - seasons[name][row]) / unit) ** 2 for name, unit in units.items())
    )
    rows = rows[np.argsort(distances, kind="stable")[: (distances <= _FARTHEST).sum()]]
    rows = rows[np.sort(np.unique(person[rows], return_index=True)[1])][:_MOST]
    in_clubs = time - 100 * seasons["tournament"]
    return rows, np.array([np.where(person == person[one], in_clubs, -np.inf).argmax() for one in rows], int)
