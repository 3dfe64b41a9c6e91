"""A Gaussian mixture for each class, fitted to the rows and their level together and then given the level."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain import progress
from scoutline.domain.arrays import Array

_SIZES = (1, 2, 3, 4, 6, 8, 12)
_FEWEST_ROWS_A_COMPONENT = 40
FLOOR = 0.002  # Added to every variance.


def draw(chances: Array, rng: np.random.Generator) -> Array:
    """One column from each row of chances, which need not add up to 1."""
    totals = chances.cumsum(axis=1)
    return np.asarray((totals > rng.random((len(chances), 1)) * totals[:, -1:]).argmax(axis=1))


@dataclass(frozen=True)
class Mixture:
    """One entry a component. The level is the last column of `means` and `covariances`."""

    classes: Array
    shares: Array
    means: Array
    covariances: Array

    @classmethod
    def fit(cls, rows: Array, classes: Array, levels: Array, seed: int, floor: float = FLOOR) -> "Mixture":
        from threadpoolctl import threadpool_limits

        joint, count = np.column_stack([rows, levels]), int(classes.max()) + 1
        # Threads only slow down matrices this small.
        with threadpool_limits(1):
            fitted = [
                _best_mixture(joint[classes == number], seed, floor)
                for number in progress.track(range(count), "Fitting the mixture", count)
            ]
        owners = np.repeat(np.arange(count), [len(shares) for shares, _, _ in fitted])
        return cls(owners, *map(np.concatenate, zip(*fitted, strict=True)))

    def sample(self, weights: Array, levels: Array, rng: np.random.Generator) -> Array:
        gaps, variances = levels[:, None] - self.means[:, -1], self.covariances[:, -1, -1]
        fit = np.log(self.shares) - (gaps**2 / variances + np.log(variances)) / 2
        fit = np.where(self.classes == draw(weights, rng)[:, None], fit, -np.inf)
        chosen = draw(np.exp(fit - fit.max(axis=1, keepdims=True)), rng)
        rows = rng.standard_normal((len(levels), self.means.shape[1] - 1))
        for component in np.unique(chosen):
            own, covariance = chosen == component, self.covariances[component]
            slope = covariance[:-1, -1] / variances[component]
            spread = np.linalg.cholesky(covariance[:-1, :-1] - np.outer(slope, covariance[:-1, -1]))
            rows[own] = (
                self.means[component, :-1] + np.outer(gaps[own, component], slope) + rows[own] @ spread.T
            )
        return rows


def _best_mixture(rows: Array, seed: int, floor: float) -> tuple[Array, Array, Array]:
    """Components are added until two sizes running fail to make a held-out quarter of the rows likelier."""
    import warnings

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    def fitted(size: int, to: Array) -> GaussianMixture:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return GaussianMixture(size, reg_covar=floor, tol=0.01, random_state=seed).fit(to)

    held, kept = np.split(np.random.default_rng(seed).permutation(rows), [len(rows) // 4])
    likelihoods: list[float] = []
    for size in _SIZES:
        stalled = len(likelihoods) > 2 and np.argmax(likelihoods) < len(likelihoods) - 2
        if stalled or size > max(1, len(kept) / _FEWEST_ROWS_A_COMPONENT):
            break
        likelihoods.append(fitted(size, kept).score(held))
    best = fitted(_SIZES[int(np.argmax(likelihoods))], rows)
    return best.weights_, best.means_, best.covariances_
