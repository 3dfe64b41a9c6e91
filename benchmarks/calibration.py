"""Calibration of a million forecasts."""

import numpy as np
from sklearn.calibration import calibration_curve

from scoutline import calibration


def run(bench):
    random = np.random.default_rng(0)
    scores = random.beta(2, 3, 1_000_000)
    outcomes = random.random(len(scores)) < scores**1.1
    # One miss among the successes: the bins stay in order until there are very many.
    separable = scores > 0.4
    separable[np.argsort(scores)[(~separable).sum() + 1]] = False
    timed = {
        "Sweep estimator, a million forecasts": (
            lambda: calibration.calibration_error(scores, outcomes, "sweep"),
            "under 1 s",
        ),
        "The same, nearly separable": (
            lambda: calibration.calibration_error(scores, separable, "sweep"),
            "under 1 s",
        ),
        "Five estimators with bootstrap intervals": (lambda: calibration.estimates(scores, outcomes), ""),
        "Reliability curve": (lambda: calibration.reliability(scores, outcomes), ""),
        "Peer: scikit-learn's calibration_curve": (
            lambda: calibration_curve(outcomes, scores, n_bins=15, strategy="quantile"),
            "",
        ),
    }
    for what, (work, target) in timed.items():
        bench.record(what, bench.seconds(work, repeat=3), "s", target)
