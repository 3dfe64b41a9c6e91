"""Small neural networks, trained and run with NumPy alone."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.calibration.logistic import expit
from scoutline.models.calibration.scores import log_loss

_MEMBERS, _UNITS = 4, 32
_EPOCHS, _FEWEST_EPOCHS, _BATCH = 30, 10, 256
_STEPS = (200, 3500)
_RATE = 0.004
_DECAY = 30.0
_TINY = 1e-20  # Keeps a switched-off unit's numbers out of the subnormal range, where arithmetic is slow.
_ORIGINAL_EPOCHS, _ORIGINAL_PATIENCE, _ORIGINAL_RATE = 100, 10, 0.3


@dataclass(frozen=True)
class Network:
    """One hidden layer. Several networks side by side, averaged, are one wider network."""

    hidden_weights: Array  # Units by inputs.
    hidden_bias: Array
    output_weights: Array
    output_bias: Array
    logistic: Array  # True for logistic units, false for rectified ones.

    def __call__(self, inputs: Array) -> Array:
        """Log odds, from inputs with a row for each feature."""
        hidden = self.hidden_weights @ inputs
        hidden += self.hidden_bias[:, None]
        hidden = expit(hidden) if self.logistic else np.maximum(hidden, 0, out=hidden)
        return np.asarray(self.output_weights @ hidden + self.output_bias)


def fit_network(inputs: Array, goals: Array, offset: Array, seed: int) -> Network:
    """
    The improved form: the average of a few networks of rectified units, each learning what `offset` misses.

    Weight decay is a fixed prior, so it holds a small sample close to the offset and fades as shots are
    added.
    That, and a learning rate that falls to zero, leave no need to spend shots on early stopping.
    """
    random = np.random.default_rng(seed)
    learner = _Learner(inputs, goals, offset, random, _MEMBERS, _UNITS, logistic=False)
    steps = int(np.clip(_EPOCHS * len(goals) / _BATCH, *_STEPS))
    batch = max(_BATCH, _FEWEST_EPOCHS * len(goals) // steps)
    decay = _DECAY / len(goals)
    means, squares = ([np.zeros_like(weights) for weights in learner.weights] for _ in range(2))
    rows = np.concatenate([random.permutation(len(goals)) for _ in range(steps * batch // len(goals) + 1)])
    for step, chosen in enumerate(rows[: steps * batch].reshape(steps, batch), 1):
        rate = _RATE * min(step / 20, 1 - step / steps) * (1 - 0.99**step) ** 0.5
        for weights, slope, mean, square in zip(
            learner.weights, learner.slopes(chosen, decay), means, squares, strict=True
        ):
            mean += 0.1 * (slope - mean)  # Adam.
            square += 0.01 * (slope * slope + _TINY - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-6)
    return learner.network()


def fit_original_network(inputs: Array, goals: Array, offset: Array, seed: int) -> Network:
    """The original form: logistic units, plain mini-batch gradient descent, and a 70/30 validation split."""
    random = np.random.default_rng(seed)
    learner = _Learner(inputs, goals, offset, random, members=1, units=16, logistic=True)
    fitting, checking = np.split(random.permutation(len(goals)), [int(0.7 * len(goals))])
    checked_inputs = inputs[:, checking]
    best, lowest, waited = learner.network(), np.inf, 0
    for _ in range(_ORIGINAL_EPOCHS):
        for chosen in np.array_split(random.permutation(fitting), np.clip(len(fitting) // 64, 1, 500)):
            for weights, slope in zip(learner.weights, learner.slopes(chosen, decay=0), strict=True):
                weights -= _ORIGINAL_RATE * slope
        network = learner.network()
        loss = log_loss(expit(network(checked_inputs) + offset[checking]), goals[checking])
        best, lowest, waited = (network, loss, 0) if loss < lowest else (best, lowest, waited + 1)
        if waited == _ORIGINAL_PATIENCE:
            break
    return best


class _Learner:
    """Networks that see the same batches, each with its own loss, so that one matrix product serves all."""

    def __init__(
        self,
        inputs: Array,
        goals: Array,
        offset: Array,
        random: np.random.Generator,
        members: int,
        units: int,
        logistic: bool,
    ) -> None:
        self.rows = np.ascontiguousarray(np.vstack([inputs, np.ones(len(goals), np.float32)]).T)
        self.goals, self.offset = goals.astype(np.float32)[:, None], offset.astype(np.float32)[:, None]
        self.logistic = logistic
        width = self.rows.shape[1]
        self.weights = [
            random.normal(0, width**-0.5, (width, members * units)).astype(np.float32),
            random.normal(0, 0.02, (members, units)).astype(np.float32),
            np.zeros(members, np.float32),
        ]

    def slopes(self, chosen: Array, decay: float) -> list[Array]:
        first, second, bias = self.weights
        rows = self.rows[chosen]
        sums = (rows @ first).reshape(len(rows), *second.shape)
        hidden = expit(sums) if self.logistic else np.maximum(sums, 0)
        log_odds = np.einsum("bmu,mu->bm", hidden, second) + bias + self.offset[chosen]
        error = (expit(log_odds) - self.goals[chosen]) / len(rows)
        back = error[:, :, None] * second * (hidden * (1 - hidden) if self.logistic else hidden > 0)
        return [
            rows.T @ back.reshape(len(rows), -1) + decay * first,
            np.einsum("bm,bmu->mu", error, hidden) + decay * second,
            error.sum(axis=0),
        ]

    def network(self) -> Network:
        first, second, bias = self.weights
        output = second.ravel() / len(second)
        # Weight decay switches many units off. Dropping them makes the model smaller and quicker.
        alive = self.logistic | (np.abs(output) * np.abs(first).sum(axis=0) > 1e-4)
        return Network(
            first[:-1].T[alive],
            first[-1, alive],
            output[alive],
            np.array(bias.mean()),
            np.array(self.logistic),
        )
