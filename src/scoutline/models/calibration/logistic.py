"""Log odds, and logistic regression small enough to need no library."""

import numpy as np

from scoutline.domain.arrays import Array

_NEARLY_SURE = 1e-12


def logit(chances: Array) -> Array:
    chances = np.asarray(chances, dtype=float).clip(_NEARLY_SURE, 1 - _NEARLY_SURE)
    return np.asarray(np.log(chances) - np.log1p(-chances))


def expit(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-80, 80))))


def fit_logistic(
    inputs: Array, outcomes: Array, penalty: Array | float, offset: Array | float = 0.0
) -> Array:
    """The weights that minimise log loss plus `sum(penalty * weights²) / 2`, by Newton's method."""
    penalties = np.broadcast_to(penalty, inputs.shape[1])

    def log_odds_and_loss(weights: Array) -> tuple[Array, float]:
        log_odds = (inputs @ weights.astype(inputs.dtype)).astype(float) + offset
        loss = (np.logaddexp(0, log_odds) - outcomes * log_odds).sum() + penalties @ weights**2 / 2
        return log_odds, float(loss)

    weights = np.zeros(inputs.shape[1])
    log_odds, loss = log_odds_and_loss(weights)
    for _ in range(50):
        chances = expit(log_odds)
        slope = (chances - outcomes).astype(inputs.dtype) @ inputs + penalties * weights
        scaled = inputs * np.sqrt(chances * (1 - chances)).astype(inputs.dtype)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), slope)
        if slope @ step < 1e-4:
            return np.asarray(weights - step)
        for _ in range(20):  # A full step overshoots when the outcomes are nearly separable.
            log_odds, new_loss = log_odds_and_loss(weights - step)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        weights, loss = weights - step, new_loss
    return weights
