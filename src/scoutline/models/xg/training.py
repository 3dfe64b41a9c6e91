"""Training on a dataset's own shots."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from scoutline.models.xg.model import FOLDS, XgModel, fit_model
from scoutline.models.xg.shipped import MOST_SHOTS_TO_NEED_A_PRIOR, ShippedModel

# The others are baselines, and stay as they are usually defined.
_STARTING_FROM_SHIPPED = ("network", "boosting", "ensemble")


@dataclass(frozen=True)
class TrainedModel:
    model: XgModel
    shipped: ShippedModel

    def predict(self, shots: pl.DataFrame) -> pl.Series:
        return self.model.predict(shots, self.shipped.log_odds if self.model.needs_prior else None)


def train(
    shots: pl.DataFrame,
    held_out: pl.Series,
    source: str,
    kind: str,
    *,
    features: Sequence[str] | None = None,
    folds: int = FOLDS,
    seed: int = 0,
) -> TrainedModel:
    """Fit to the shots that are not held out. A small sample starts from the shipped model."""
    shipped, training = ShippedModel(source), shots.filter(~held_out)
    small = kind in _STARTING_FROM_SHIPPED and training.height <= MOST_SHOTS_TO_NEED_A_PRIOR
    prior = shipped.log_odds if small and not shipped.has_seen(shots) else None
    return TrainedModel(
        fit_model(training, kind, features=features, prior=prior, folds=folds, seed=seed), shipped
    )
