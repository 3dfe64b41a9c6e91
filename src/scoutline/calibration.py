"""
How far can binary forecasts be believed? Arrays in, numbers out.

The estimators and bias by construction follow Roelofs, Cain, Shlens and Mozer (2022).
"""

from scoutline.models.calibration.bias import (
    Curve,
    Population,
    estimator_bias,
    fit_population,
    least_biased_bins,
)
from scoutline.models.calibration.estimators import ESTIMATORS, calibration_error
from scoutline.models.calibration.intervals import estimates, reliability
from scoutline.models.calibration.recalibration import (
    METHODS,
    Recalibrator,
    compare_recalibration,
    recalibrate,
)
from scoutline.models.calibration.scores import auc, brier_score, log_loss

__all__ = [
    "ESTIMATORS",
    "METHODS",
    "Curve",
    "Population",
    "Recalibrator",
    "auc",
    "brier_score",
    "calibration_error",
    "compare_recalibration",
    "estimates",
    "estimator_bias",
    "fit_population",
    "least_biased_bins",
    "log_loss",
    "recalibrate",
    "reliability",
]
