"""What a move means for a player, in numbers that every part of the model reads."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.projection.seasons import Moves, Seasons

# Age does nothing between 26 and 28. It is given as this to see what else changes.
PEAK_AGE = 27.0


@dataclass(frozen=True)
class Circumstances:
    """Differences are in units of the level's score, and are held within what clubs really try."""

    one: Array
    moves: Array  # 1 for a new club.
    unknown_club: Array
    league_step: Array  # From the leagues that he has played in.
    promotion: Array  # His own club's change of league.
    club_step: Array  # In how far the club stands above its league.
    club_edge: Array  # The new club's.
    lead: Array  # His own, over the new club's usual regular.
    share: Array
    thinness: Array  # From 0 for a long career to 1 for no minutes.
    ageing: Array  # A column each for under 22, under 26, over 28 and over 32: by how much.

    @classmethod
    def of(cls, seasons: Seasons, moves: Moves, age: Array | None = None) -> Self:
        def own(column: str) -> Array:
            return seasons[column][moves.rows]

        moved, club_edge = 1.0 - moves.stays, moves.club_score - moves.league_score
        return cls(
            np.ones(len(moves)),
            moved,
            moved * (moves.squad < 0),
            (moves.league_score - own("usual_league_score")).clip(-3, 3),
            moves.stays * (moves.league_score - own("league_score")).clip(-2, 2),
            (club_edge - own("usual_club_score") + own("usual_league_score")).clip(-2, 2),
            club_edge.clip(-2, 2),
            np.nan_to_num(own("next_score") - moves.club_score).clip(-4, 3),
            own("share") - 0.6,
            900 / (own("minutes_seen") + 900),
            ageing(own("age") if age is None else age),
        )


def ageing(age: Array) -> Array:
    return np.asarray(np.column_stack([22 - age, 26 - age, age - 28, age - 32]).clip(0, 8) / 4)
