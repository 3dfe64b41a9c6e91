"""The fitted constants that come with the package. `scripts/fit_ability` makes the file."""

import json
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np

from scoutline.domain.arrays import Array


@dataclass(frozen=True)
class Constants:
    """Each is empty until it has been fitted."""

    sources: dict[str, str]
    # Those of the equations in `model.py`, and of `potential.py`.
    weights: dict[str, Any] = field(default_factory=dict)
    growth: dict[str, Any] = field(default_factory=dict)
    # The score's variance is the first, plus the second times the filter's own.
    variance: list[float] = field(default_factory=lambda: [0.0, 0.0])
    # The log price of a score of 0, as a polynomial in age.
    price_by_age: list[float] = field(default_factory=list)
    # For "transfer" and "with his club": how standing in a league changes with a move. See `moves.py`.
    moves: dict[str, dict[str, float]] = field(default_factory=dict)
    # The score as a polynomial in a game's overall rating, and its error.
    game_rating: list[float] = field(default_factory=list)
    game_rating_error: float = 0.0
    # As "ENG 2", or "ENG 2 women": the score of a typical regular, and its error.
    leagues: dict[str, list[float]] = field(default_factory=dict)

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return {name: np.array(value) for name, value in (self.weights | self.growth).items()}


@cache
def shipped() -> Constants:
    return Constants(**json.loads((files(__package__) / "shipped.json").read_text(encoding="utf-8")))
