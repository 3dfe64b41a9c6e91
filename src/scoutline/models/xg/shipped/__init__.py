"""
The models that come with the package, fitted on the Wyscout open data (Pappalardo and Massucco, CC BY 4.0).

There is one for each depth of description, and a shot goes to the deepest that its source can fill.
`scripts/fit_shipped_xg.py` makes the files.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.xg.features import BUILD_UP, CONTEXT, FEATURES, LOCATION, STRIKE
from scoutline.models.xg.model import XgModel, chances, unit_keys

# Beyond this many shots, starting from the shipped model no longer helps.
MOST_SHOTS_TO_NEED_A_PRIOR = 10_000


@dataclass(frozen=True)
class Depth:
    name: str
    needs: tuple[str, ...]  # The shot's columns that must be known.
    features: Sequence[str]


DEPTHS = (
    # How duels and touches are logged differs by provider, so this one is for Wyscout's events alone.
    Depth("wyscout", ("header", "move_passes"), list(FEATURES)),
    Depth("events", ("header", "move_passes"), [*LOCATION, *STRIKE, *CONTEXT, *BUILD_UP]),
    Depth("assist", ("header", "assist"), [*LOCATION, *STRIKE, *CONTEXT]),
    Depth("strike", ("header",), [*LOCATION, *STRIKE]),
    Depth("location", ("x",), list(LOCATION)),
)


@cache
def load(name: str) -> XgModel:
    with (files(__name__) / f"{name}.npz").open("rb") as stream, np.load(stream, allow_pickle=False) as saved:
        return XgModel.from_arrays(dict(saved))


@dataclass(frozen=True)
class ShippedModel:
    source: str  # The provider of the shots to be scored.

    def log_odds(self, shots: pl.DataFrame) -> Array:
        log_odds, waiting = np.empty(shots.height, np.float32), np.ones(shots.height, bool)
        for depth in DEPTHS[0 if self.source == "wyscout" else 1 :]:
            fits = (
                waiting
                & shots.select(pl.all_horizontal(pl.col(depth.needs).is_not_null())).to_series().to_numpy()
            )
            if fits.any():
                log_odds[fits] = load(depth.name).log_odds(shots.filter(fits))
            waiting &= ~fits
        return log_odds

    def predict(self, shots: pl.DataFrame) -> pl.Series:
        return chances(shots, self.log_odds, load("location"))

    def has_seen(self, shots: pl.DataFrame) -> bool:
        """Whether any of these matches is in the open data. Then no fair test may start from this model."""
        return bool(np.isin(unit_keys(shots), load("location").trained_on).any())
