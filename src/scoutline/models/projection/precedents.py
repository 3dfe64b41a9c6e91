"""The past moves that were most like a given one."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.projection.seasons import Moves, Seasons
from scoutline.models.projection.standing import worked_out

_MOST = 5
# Further apart than this, in the units below, two moves say nothing of each other.
_FARTHEST = 3.0


def alike_moves(seasons: Seasons, move: Moves) -> tuple[Array, Array, Array]:
    """Their profiles before and after, and whether each worked out. Men who stayed are like one who stays."""

    def traits(of: Moves) -> Array:
        his = {"age": 3.0, "score": 0.5, "share": 0.3, "league_score": 0.7, "club_score": 1.0}
        new = [of.league_score / 0.7, of.club_score / 0.6]
        return np.column_stack([*(seasons[name][of.rows] / unit for name, unit in his.items()), *new])

    moves, after = seasons.past
    row = move.rows[0]
    comparable = (moves.stays == move.stays[0]) & (seasons["job"][moves.rows] == seasons["job"][row])
    comparable &= seasons["person"][moves.rows] != seasons["person"][row]
    moves, after = moves[comparable], after[comparable]
    distances = np.linalg.norm(traits(moves) - traits(move), axis=1)
    nearest = np.argsort(distances, kind="stable")[:_MOST]
    nearest = nearest[distances[nearest] <= _FARTHEST]
    return moves.rows[nearest], after[nearest], worked_out(seasons, moves[nearest], after[nearest])
