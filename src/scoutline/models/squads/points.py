"""
From a side's level to league points.

Its lead over the league gives a goal difference a match, and that gives points. The weights are fitted by
`scripts/fit_points.py`.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from scoutline.models.ability.scale import INTERVAL_WIDTH, to_score

# The errors are fitted for a season of this many matches.
USUAL_MATCHES = 34
# The variance of one match's goal difference is the number of goals in it.
_GOALS_A_MATCH = 2.7
_LEAGUE_SCORES = (-4, 1)
_FEWEST_POINTS, _MOST_POINTS = 0.3, 2.7  # A match.


class Estimate(NamedTuple):
    """With its 80% interval."""

    expected: float
    low: float
    high: float

    @classmethod
    def around(cls, expected: float, error: float) -> "Estimate":
        return cls(*(float(expected + z * INTERVAL_WIDTH * error) for z in (0, -1, 1)))


@cache
def shipped() -> Mapping[str, float]:
    weights: Mapping[str, float] = json.loads((resources.files(__package__) / "points.json").read_bytes())
    return weights


def league_score(level: float) -> float:
    return float(np.clip(to_score(level), *_LEAGUE_SCORES))


@dataclass(frozen=True)
class Season:
    """In one league."""

    league: float  # The level of its usual club.
    matches: int

    @property
    def points_a_level(self) -> float:
        """What one point of a side's level is worth over the season."""
        return self.matches * shipped()["points_a_goal"] * shipped()["goals_a_level"]

    def goals(self, side: float) -> Estimate:
        """The goal difference a match."""
        return Estimate.around(*self._goals(side))

    def points(self, side: float) -> Estimate:
        w, (goals, error) = shipped(), self._goals(side)
        a_match = np.clip(w["usual_points"] + w["points_a_goal"] * goals, _FEWEST_POINTS, _MOST_POINTS)
        luck = w["points_error"] * np.sqrt(USUAL_MATCHES / self.matches)
        ends = Estimate.around(a_match, np.hypot(w["points_a_goal"] * error, luck))
        return Estimate(*(self.matches * min(max(end, 0), 3) for end in ends))

    def gain(self, levels: float, error: float) -> Estimate:
        """The points from a change of the side's level. They are those to expect, so without any luck."""
        doubt = np.hypot(error, levels * shipped()["slope_error"])
        return Estimate.around(levels * self.points_a_level, doubt * self.points_a_level)

    def _goals(self, side: float) -> tuple[float, float]:
        w = shipped()
        usual = w["goals_error"] + w["error_by_league"] * league_score(self.league)
        variance = usual**2 + _GOALS_A_MATCH * (1 / self.matches - 1 / USUAL_MATCHES)
        return w["goals"] + w["goals_a_level"] * (side - self.league), float(np.sqrt(variance))
