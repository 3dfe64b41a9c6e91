"""Five estimators of the calibration error `(E|s - E[y | s]|^p)^(1/p)`."""

import math

import numpy as np
from numpy.typing import ArrayLike

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.models.calibration.forecasts import Tally

ESTIMATORS = ("equal_width", "equal_mass", "label_binned", "debiased", "sweep")
BINS = 15
MAX_BINS = 1_000_000
_PROBES_AT_ONCE = 100_000


def calibration_error(
    scores: ArrayLike, outcomes: ArrayLike, estimator: str = "debiased", *, bins: int = BINS, norm: int = 2
) -> float:
    """The error as a fraction. Tied scores share a bin. `sweep` chooses its own number of bins."""
    return estimate(Tally.of(scores, outcomes), estimator, bins, norm)[0]


def estimate(tally: Tally, estimator: str, bins: int, norm: int) -> tuple[float, int]:
    """The error, and the number of bins that it was asked, or chose, to use."""
    _check_options(estimator, bins, norm)
    if estimator == "sweep":
        bins = monotone_bins(tally)
    starts = tally.equal_width_starts(bins) if estimator == "equal_width" else tally.equal_mass_starts(bins)
    binned = tally.merged(starts)
    if estimator == "label_binned":
        rates = np.repeat(binned.rates, np.diff(starts, append=len(tally.scores)))
        gaps, weights = np.abs(tally.scores - rates) ** norm, tally.counts
    elif estimator == "debiased":
        gaps, weights = _debiased_gaps(binned, norm), binned.counts
    else:
        gaps, weights = np.abs(binned.scores - binned.rates) ** norm, binned.counts
    error = max(float((gaps * weights).sum()) / tally.size, 0.0) ** (1 / norm)
    return error, len(starts) if estimator == "sweep" else bins


def _check_options(estimator: str, bins: int, norm: int) -> None:
    if estimator not in ESTIMATORS:
        raise InputError(f"'{estimator}' is not an estimator. They are {', '.join(ESTIMATORS)}.")
    if norm not in (1, 2):
        raise InputError(f"The norm must be 1 or 2, not {norm}.")
    if not 1 <= bins <= MAX_BINS:
        raise InputError(f"The number of bins must be from 1 to {MAX_BINS:,}, not {bins}.")


def _debiased_gaps(binned: Tally, norm: int) -> Array:
    gaps = np.abs(binned.scores - binned.rates)
    variance = binned.rates * (1 - binned.rates) / np.maximum(binned.counts - 1, 1)
    if norm == 2:
        return np.asarray(gaps**2 - variance)
    # Take off what one more dose of sampling noise would add: the mean of a folded normal, less its centre.
    spread = np.sqrt(2 * variance)
    ratio = gaps / np.maximum(spread, 1e-12)
    added = spread * np.exp(-(ratio**2)) / math.sqrt(math.pi) - gaps * np.vectorize(math.erfc)(ratio)
    return np.asarray(gaps - added)


def monotone_bins(tally: Tally) -> int:
    """
    One fewer than the first number of equal-mass bins at which the success rate falls from a bin to the next.
    """
    # Two bins can only be out of order if one of them holds a group after which the rate falls. Looking
    # only there keeps nearly perfect forecasts, which stay in order up to a huge count, from taking n² steps.
    falls = np.flatnonzero(np.diff(tally.rates) < 0)
    first = 2
    while len(falls) and first <= tally.size:
        step = max(1, min(first + 16, _PROBES_AT_ONCE // min(len(falls), 2 * first)))
        bins = np.arange(first, min(first + step, tally.size + 1))[:, None]
        most = int(bins.max())
        probes = falls[None, :] if len(falls) < most else tally.start_of(np.arange(most), bins)
        broken = _out_of_order(tally, probes, bins).any(axis=1)
        if broken.any():
            return first + int(broken.argmax()) - 1
        first += step
    return tally.size


def _out_of_order(tally: Tally, probes: Array, bins: Array) -> Array:
    """
    Whether the bin of each probed group has a lower rate than the bin before, or a higher than the next.
    """

    def bin_around(group: Array) -> tuple[Array, Array, Array]:
        number = tally.bin_of(group.clip(0, len(tally.scores) - 1), bins)
        start, end = tally.start_of(number, bins), tally.start_of(number + 1, bins)
        successes = tally.successes_before[end] - tally.successes_before[start]
        return start, end, successes / (tally.counts_before[end] - tally.counts_before[start])

    start, end, rate = bin_around(probes)
    return np.asarray((bin_around(start - 1)[2] > rate) | (rate > bin_around(end)[2]))
