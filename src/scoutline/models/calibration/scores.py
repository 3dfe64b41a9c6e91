"""How good forecasts are, all told."""

import numpy as np
from numpy.typing import ArrayLike

from scoutline.domain.arrays import Array
from scoutline.models.calibration.forecasts import Tally, checked
from scoutline.models.calibration.logistic import logit


def log_losses(scores: ArrayLike, outcomes: ArrayLike) -> Array:
    forecast, happened = checked(scores, outcomes)
    return np.asarray(np.logaddexp(0, (1 - 2 * happened) * logit(forecast)))


def log_loss(scores: ArrayLike, outcomes: ArrayLike) -> float:
    return float(log_losses(scores, outcomes).mean())


def brier_score(scores: ArrayLike, outcomes: ArrayLike) -> float:
    forecast, happened = checked(scores, outcomes)
    return float(((forecast - happened) ** 2).mean())


def auc(scores: ArrayLike, outcomes: ArrayLike) -> float | None:
    """The chance that a success had a higher forecast than a failure; unknown without one of each."""
    tally = Tally.of(scores, outcomes)
    failures = tally.counts - tally.successes
    pairs = int(failures.sum()) * int(tally.successes.sum())
    return float(tally.successes @ (failures.cumsum() - failures / 2)) / pairs if pairs else None
