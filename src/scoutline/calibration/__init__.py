"""
How far can binary forecasts be believed? Arrays in, numbers out.

The estimators and bias by construction follow Roelofs, Cain, Shlens and Mozer (2022).
"""

from scoutline.calibration.bias import Curve, Population, estimator_bias, fit_population, least_biased_bins
from scoutline.calibration.estimators import ESTIMATORS, calibration_error
from scoutline.calibration.intervals import estimates, reliability
from scoutline.calibration.recalibration import METHODS, Recalibrator, compare_recalibration, recalibrate
from scoutline.calibration.scores import auc, brier_score, log_loss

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
