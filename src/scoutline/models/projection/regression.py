"""Least squares that start from shipped weights, and the 80% intervals around what they predict."""

import numpy as np

from scoutline.domain.arrays import Array

TAILS = (0.1, 0.9)
# The shipped interval counts for as much as this many of the user's own cases.
_CASES_OF_PRIOR = 300
# Other people's data is not quite like the user's.
_WIDER_WHEN_SHIPPED = 1.08


def ridge(inputs: Array, outcomes: Array, weights: Array, prior: Array, strength: float) -> Array:
    """With no rows it gives the prior, and with many it forgets it."""
    weighted = inputs * weights[:, None].astype(inputs.dtype)
    products = (weighted.T @ inputs).astype(float)
    pull = weighted.T @ outcomes.astype(inputs.dtype) - products @ prior
    return np.asarray(prior + np.linalg.solve(products + strength * np.eye(len(products)), pull))


def trust(cases: int) -> float:
    """How much of an estimate comes from the user's own cases."""
    return cases / (cases + _CASES_OF_PRIOR)


def fit_interval(inputs: Array, errors: Array, prior: Array) -> Array:
    """The weights of an error's usual size, then how many such sizes below and above hold 80%."""
    weights = ridge(inputs, np.abs(errors), np.ones(len(errors)), prior[:-2], 20)
    own = np.quantile(errors / usual_error(inputs, weights), TAILS) if len(errors) else 0
    share = trust(len(errors))
    return np.append(weights, share * own + (1 - share) * _WIDER_WHEN_SHIPPED * prior[-2:])


def usual_error(inputs: Array, weights: Array) -> Array:
    return np.asarray((inputs @ weights).clip(0.02))
