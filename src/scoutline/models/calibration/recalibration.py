"""
Maps from forecasts to better calibrated ones, and their ranking on forecasts that they were not fitted to.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.models.calibration.estimators import BINS, ESTIMATORS, estimate
from scoutline.models.calibration.forecasts import Tally, checked, checked_scores
from scoutline.models.calibration.logistic import expit, fit_logistic, logit
from scoutline.models.calibration.scores import brier_score, log_loss

METHODS = ("logistic", "beta", "isotonic")
FOLDS = 5
FEWEST_TO_COMPARE = 4 * FOLDS
# Toward leaving the forecasts as they are. It only tells when the outcomes are separable, or all alike.
_PENALTY = 0.01


@dataclass(frozen=True)
class Recalibrator:
    """Call it on new forecasts."""

    method: str
    parameters: Array  # The weights of the method's terms; for isotonic, a row of scores and a row of rates.

    def __call__(self, scores: ArrayLike) -> Array:
        forecast = checked_scores(scores)
        if self.method == "isotonic":
            return np.asarray(np.interp(forecast, *self.parameters))
        return expit(_terms(self.method, forecast) @ self.parameters)


def recalibrate(scores: ArrayLike, outcomes: ArrayLike, method: str = "beta") -> Recalibrator:
    """
    Fit `logistic` (a line in the log odds), `beta` (a slope for each tail) or `isotonic` (any rising map).
    """
    if method not in METHODS:
        raise InputError(f"'{method}' is not a way to recalibrate. They are {', '.join(METHODS)}.")
    forecast, happened = checked(scores, outcomes)
    if method == "isotonic":
        return Recalibrator(method, _isotonic_steps(Tally.of(forecast, happened)))
    terms = _terms(method, forecast)
    unchanged = np.minimum(np.arange(terms.shape[1]), 1.0)
    weights = unchanged + fit_logistic(terms, happened, _PENALTY, terms @ unchanged)
    if method == "beta" and weights[1:].min() < 0:
        # A negative slope would bend the map back on itself, so that tail's term is dropped.
        kept = np.arange(3) != 1 + weights[1:].argmin()
        weights = np.zeros(3)
        weights[kept] = fit_logistic(terms[:, kept], happened, _PENALTY)
    return Recalibrator(method, weights)


def _terms(method: str, forecast: Array) -> Array:
    log_odds = logit(forecast)
    slopes = [log_odds] if method == "logistic" else [-np.logaddexp(0, -log_odds), np.logaddexp(0, log_odds)]
    return np.column_stack([np.ones(len(forecast)), *slopes])


def _isotonic_steps(tally: Tally) -> Array:
    from scipy.optimize import isotonic_regression

    fitted = isotonic_regression(tally.rates, weights=tally.counts)
    corners = np.union1d(fitted.blocks[:-1], fitted.blocks[1:] - 1)
    return np.stack([tally.scores[corners], fitted.x[corners].clip(0, 1)])


def held_out_recalibration(scores: ArrayLike, outcomes: ArrayLike, method: str, seed: int = 0) -> Array:
    """Each forecast as recalibrated by a map that was fitted to the other folds."""
    forecast, happened = checked(scores, outcomes)
    if len(forecast) < FEWEST_TO_COMPARE:
        raise InputError(f"Recalibration needs {FEWEST_TO_COMPARE} forecasts or more, not {len(forecast)}.")
    # Dealt from sorted order, so that the order of the rows changes nothing.
    folds = np.empty(len(forecast), dtype=int)
    folds[np.lexsort([happened, forecast])] = np.random.default_rng(seed).permutation(len(forecast)) % FOLDS
    improved = np.empty(len(forecast))
    for fold in range(FOLDS):
        held = folds == fold
        improved[held] = recalibrate(forecast[~held], happened[~held], method)(forecast[held])
    return improved


def compare_recalibration(
    scores: ArrayLike, outcomes: ArrayLike, *, bins: int = BINS, norm: int = 2, seed: int = 0
) -> pl.DataFrame:
    """Each method, and `none`: its held-out error and rank under each estimator, log loss and Brier score."""
    rows = []
    for method in ("none", *METHODS):
        improved = scores if method == "none" else held_out_recalibration(scores, outcomes, method, seed)
        tally = Tally.of(improved, outcomes)
        errors = {name: estimate(tally, name, bins, norm)[0] for name in ESTIMATORS}
        overall = {"log_loss": log_loss(improved, outcomes), "brier": brier_score(improved, outcomes)}
        rows.append({"method": method, **errors, **overall})
    return pl.DataFrame(rows).with_columns(pl.col(ESTIMATORS).rank("min").name.suffix("_rank"))
