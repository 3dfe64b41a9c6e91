"""
The shipped model, adapted to a dataset. Providers place and count shots differently, so that its total can be
a sixth too high. Three numbers mend that, and one more for each competition and season. Each moves only as
far as the dataset's shots support.
"""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.models.calibration.logistic import expit, fit_logistic
from scoutline.models.xg.model import FOLDS, MODELLED, chances, unit_keys
from scoutline.models.xg.shipped import ShippedModel, load

FEWEST_SHOTS = 500
# How far providers differ, in log odds: for all shots, for good chances against poor ones, and for headers.
_SPREADS = np.array([0.2, 0.08, 0.15])
_SEASON_SPREAD = 0.08


def can_adapt(shipped: ShippedModel, shots: pl.DataFrame) -> bool:
    """Not to the shots that it was fitted on, nor to so few that luck would decide."""
    return shots.select(MODELLED.sum()).item() >= FEWEST_SHOTS and not shipped.has_seen(shots)


def adapted_xg(shipped: ShippedModel, shots: pl.DataFrame) -> pl.Series:
    """No shot's xG rests on the goals of its own match."""

    def log_odds(modelled: pl.DataFrame) -> Array:
        plain = shipped.log_odds(modelled).astype(float)
        headed = modelled["header"].fill_null(False).to_numpy().astype(float)
        inputs = np.column_stack([np.ones(len(plain)), plain - plain.mean(), headed - headed.mean()])
        goals, folds = modelled["goal"].to_numpy().astype(float), unit_keys(modelled) % FOLDS
        seasons, adapted = group_numbers(modelled, "competition", "season"), plain.copy()
        for own in (folds == fold for fold in np.unique(folds)):
            shifted = plain + inputs @ fit_logistic(inputs[~own], goals[~own], _SPREADS**-2, plain[~own])
            chance = expit(shifted)
            excess, information = (
                np.bincount(seasons, ~own * each) for each in (goals - chance, chance * (1 - chance))
            )
            adapted[own] = (shifted + (excess / (information + _SEASON_SPREAD**-2))[seasons])[own]
        return adapted

    return chances(shots, log_odds, load("location"))
