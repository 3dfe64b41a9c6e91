"""The fitted constants that come with the package. `scripts/fit_shipped_level.py` makes the file."""

import json
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Constants:
    """Each is empty until it has been fitted."""

    sources: dict[str, str]
    # What one standard deviation of each quality adds to the score, by job.
    qualities: dict[str, dict[str, float]] = field(default_factory=dict)
    club: dict[str, float] = field(default_factory=dict)
    playing_time: dict[str, float] = field(default_factory=dict)
    # By job: what playing time gives a typical regular, which is taken off.
    usual_playing_time: dict[str, float] = field(default_factory=dict)
    # Men differ less in a weaker league: by this share for each unit of score below the big five.
    narrowing: float = 0.0
    # The score's variance is the first, plus the second over the minutes seen.
    variance: list[float] = field(default_factory=lambda: [0.0, 0.0])
    # The log price of a score of 0, as a polynomial in age.
    price_by_age: list[float] = field(default_factory=list)
    # For "transfer" and "with his club": how standing in a league changes with a move. See `moves.py`.
    moves: dict[str, dict[str, float]] = field(default_factory=dict)
    # The score as a polynomial in a game's overall rating, and its error.
    game_rating: list[float] = field(default_factory=list)
    game_rating_error: float = 0.0
    # Men's leagues, as "ENG 2": the score of a typical regular, and its error.
    leagues: dict[str, list[float]] = field(default_factory=dict)


@cache
def shipped() -> Constants:
    return Constants(**json.loads((files(__package__) / "shipped.json").read_text(encoding="utf-8")))
