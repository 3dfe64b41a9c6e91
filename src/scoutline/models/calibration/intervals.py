"""Estimates and the reliability curve, each with its sampling noise."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from scoutline.models.calibration.estimators import BINS, ESTIMATORS, estimate
from scoutline.models.calibration.forecasts import Tally

_RESAMPLED_GROUPS = 3000
_Z = 1.959964


def estimates(
    scores: ArrayLike,
    outcomes: ArrayLike,
    *,
    bins: int = BINS,
    norm: int = 2,
    resamples: int = 300,
    seed: int = 0,
) -> pl.DataFrame:
    """
    Every estimator's `bins` and `error`, with a 95% bootstrap interval from `low` to `high`.

    A resample carries the sample's noise and its own, so its error is too high, and plain percentiles would
    lie above the estimate for good forecasts. The spread of the resamples is laid around the estimate
    instead.
    """
    tally = Tally.of(scores, outcomes)
    found = [estimate(tally, name, bins, norm) for name in ESTIMATORS]
    errors = np.array([error for error, _ in found])
    table = pl.DataFrame({"estimator": ESTIMATORS, "bins": [used for _, used in found], "error": errors})
    if resamples < 1:
        return table.with_columns(low=pl.lit(None, pl.Float64), high=pl.lit(None, pl.Float64))
    coarse, random = tally.coarsened(_RESAMPLED_GROUPS), np.random.default_rng(seed)
    samples = (_resampled(coarse, random) for _ in range(resamples))
    powers = np.array([[estimate(s, name, bins, norm)[0] ** norm for name in ESTIMATORS] for s in samples])
    spread = np.quantile(powers, [0.025, 0.975], axis=0) - np.median(powers, axis=0)
    low, high = (errors**norm + spread).clip(0, 1) ** (1 / norm)
    return table.with_columns(low=np.minimum(low, errors), high=np.maximum(high, errors))


def _resampled(tally: Tally, random: np.random.Generator) -> Tally:
    counts = random.multinomial(tally.size, tally.counts / tally.size)
    drawn = counts > 0
    return Tally(tally.scores[drawn], counts[drawn], random.binomial(counts[drawn], tally.rates[drawn]))


def reliability(scores: ArrayLike, outcomes: ArrayLike, *, bins: int = BINS) -> pl.DataFrame:
    """
    For each equal-mass bin: its `forecasts`, their mean, the `observed` rate and its 95% Wilson interval.
    """
    tally = Tally.of(scores, outcomes)
    binned = tally.merged(tally.equal_mass_starts(max(bins, 1)))
    counts, rates = binned.counts, binned.rates
    centre = (binned.successes + _Z**2 / 2) / (counts + _Z**2)
    reach = _Z * np.sqrt(counts * rates * (1 - rates) + _Z**2 / 4) / (counts + _Z**2)
    return pl.DataFrame(
        {
            "forecasts": counts,
            "forecast": binned.scores,
            "observed": rates,
            "low": (centre - reach).clip(0, rates),
            "high": (centre + reach).clip(rates, 1),
        }
    )
