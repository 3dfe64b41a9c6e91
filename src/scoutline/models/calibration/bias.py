"""
Bias by construction: fit a population whose true error is known, and see what each estimator makes of it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.progress import track
from scoutline.models.calibration.estimators import BINS, ESTIMATORS, estimate
from scoutline.models.calibration.forecasts import Tally
from scoutline.models.calibration.logistic import expit, logit

BIN_COUNTS = (2, 4, 8, 16, 32, 64, 128)
# Scores travel as log odds, which keep apart the many that would round to 0 or 1.
_TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    "logit": lambda log_odds: log_odds,
    "log": lambda log_odds: -np.logaddexp(0, -log_odds),
    "logflip": lambda log_odds: -np.logaddexp(0, log_odds),
}
_INVERSE_LINKS: dict[str, Callable[[Array], Array]] = {
    "logit": expit,
    "log": lambda value: np.exp(value.clip(max=1)),
    "logflip": lambda value: 1 - np.exp(value.clip(max=1)),
}
# Link, transform, and the slope that a model has when it does not fit one.
_FAMILIES = (("log", "log", 1), ("logflip", "logflip", 1), ("logit", "logit", 1), ("logit", "logflip", -1))
_FITTED_GROUPS = 2000
_QUANTILES = 20_000
# A simulated mean's precision depends on the forecasts drawn in all, so large samples need few simulations.
_MOST_DRAWS = 5_000_000


@dataclass(frozen=True)
class Curve:
    """
    The true chance T at score s: `link(T) = b0 + b1 * transform(s)`. The default is perfect calibration.
    """

    link: str = "logit"
    transform: str = "logit"
    b0: float = 0.0
    b1: float = 1.0

    def at(self, log_odds: Array) -> Array:
        return _INVERSE_LINKS[self.link](self.b0 + self.b1 * _TRANSFORMS[self.transform](log_odds))

    def __str__(self) -> str:
        return f"{self.link}(T) = {self.b0:.3f} {self.b1:+.3f} {self.transform}(s)"


@dataclass(frozen=True)
class Population:
    """Scores drawn from Beta(alpha, beta), and outcomes drawn from the curve."""

    alpha: float
    beta: float
    curve: Curve = Curve()

    def true_error(self, norm: int = 2) -> float:
        from scipy.special import betaincinv

        levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
        scores, rests = (
            betaincinv(self.alpha, self.beta, levels),
            betaincinv(self.beta, self.alpha, 1 - levels),
        )
        gaps = np.abs(scores - self.curve.at(_log_ratio(scores, rests)))
        return float((gaps**norm).mean() ** (1 / norm))

    def sample(self, size: int, random: np.random.Generator) -> Tally:
        log_odds = np.sort(
            _log_ratio(random.gamma(self.alpha, size=size), random.gamma(self.beta, size=size))
        )
        successes = random.random(size) < self.curve.at(log_odds)
        return Tally(expit(log_odds), np.ones(size, dtype=int), successes.astype(int))


def _log_ratio(above: Array, below: Array) -> Array:
    return np.asarray(np.log(above.clip(min=1e-300)) - np.log(below.clip(min=1e-300)))


def fit_population(scores: ArrayLike, outcomes: ArrayLike) -> Population:
    """
    A beta law for the scores, and of twelve curves the one with the lowest AIC that stays within [0, 1].
    """
    from scipy import stats

    tally = Tally.of(scores, outcomes)
    inside = np.repeat(tally.scores, tally.counts).clip(1e-12, 1 - 1e-12)
    if inside.std() < 1e-6:
        raise InputError("Bias by construction needs forecasts that differ; these are all the same.")
    try:
        alpha, beta, _, _ = stats.beta.fit(inside, floc=0, fscale=1)
    except stats.FitError as error:
        raise InputError("Bias by construction needs forecasts that a beta law can describe.") from error
    coarse = tally.coarsened(_FITTED_GROUPS)
    fits = [_fit_curve(coarse, *family, free) for family in _FAMILIES for free in ([0], [1], [0, 1])]
    ends = np.array([-700.0, 700.0])  # Every curve is monotone, so it is in range if its ends are.
    valid = [(aic, curve) for aic, curve in fits if (np.abs(curve.at(ends) - 0.5) <= 0.5).all()]
    return Population(float(alpha), float(beta), min(valid, key=lambda fit: fit[0])[1])


def _fit_curve(tally: Tally, link: str, transform: str, slope: float, free: list[int]) -> tuple[float, Curve]:
    from scipy.optimize import minimize

    log_odds, failures = logit(tally.scores), tally.counts - tally.successes
    start = np.array([0.0, slope])

    def curve(changes: Array) -> Curve:
        coefficients = start.copy()
        coefficients[free] += changes
        return Curve(link, transform, *coefficients.tolist())

    def deviance(changes: Array) -> float:
        chances = curve(changes).at(log_odds).clip(1e-12, 1 - 1e-12)
        return -2 * float(tally.successes @ np.log(chances) + failures @ np.log1p(-chances))

    simplex = np.vstack([np.zeros(len(free)), -0.2 * np.eye(len(free))])
    best = minimize(deviance, simplex[0], method="Nelder-Mead", options={"initial_simplex": simplex})
    return best.fun + 2 * len(free), curve(best.x)


def estimator_bias(
    population: Population,
    size: int,
    *,
    estimators: Sequence[str] = ESTIMATORS,
    bins: Sequence[int] = (BINS,),
    norm: int = 2,
    simulations: int | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """
    Each estimator's mean over simulated samples of `size`, less the true error, at each number of bins.

    There are 1,000 simulations by default, and fewer once samples pass 5,000. `bins` is null for `sweep`.
    """
    if size < 1:
        raise InputError(f"The sample size must be 1 or more, not {size}.")
    simulations = simulations or min(1000, max(20, _MOST_DRAWS // size))
    cases = [(name, count) for name in estimators for count in ([None] if name == "sweep" else bins)]
    random = np.random.default_rng(seed)
    errors = np.empty((simulations, len(cases)))
    for row in track(errors, "Simulating forecasts", simulations):
        sample = population.sample(size, random)
        row[:] = [estimate(sample, name, count or BINS, norm)[0] for name, count in cases]
    return pl.DataFrame(cases, {"estimator": pl.String, "bins": pl.Int64}, orient="row").with_columns(
        bias=errors.mean(axis=0) - population.true_error(norm),
        standard_error=errors.std(axis=0) / np.sqrt(simulations),
    )


def least_biased_bins(bias: pl.DataFrame) -> pl.DataFrame:
    """Of a table from `estimator_bias`, each estimator's row with the bias nearest to zero."""
    return bias.group_by("estimator", maintain_order=True).agg(pl.all().get(pl.col("bias").abs().arg_min()))
