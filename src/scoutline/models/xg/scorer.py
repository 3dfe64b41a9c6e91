"""One fitted model of a shot's log odds, and the recipes that fit one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array, Arrays
from scoutline.models.calibration.logistic import fit_logistic, logit
from scoutline.models.xg.features import CLASSIC, FEATURES, LOCATION
from scoutline.models.xg.network import Network, fit_network, fit_original_network
from scoutline.models.xg.trees import Trees, fit_trees

MODELS = ("count", "logistic", "original", "network", "boosting", "ensemble")

_USUAL_RATE = 0.1
_OUTLYING = 6  # Standard deviations.
# Ridge penalties on standardised features. Location matters so much that it is left free unless there is a
# prior.
_PENALTY, _LOCATION_PENALTY, _LOCATION_PENALTY_WITH_PRIOR = 150.0, 3.0, 30.0
_FEWEST_FOR_TREES = 4000


def inputs_of(model: str) -> Sequence[str]:
    return {"count": (), "logistic": CLASSIC}.get(model, tuple(FEATURES))


@dataclass(frozen=True)
class Scaling:
    """Standardises features. What a shot does not say is taken to be average."""

    names: Array
    means: Array
    spreads: Array

    @classmethod
    def of(cls, features: pl.DataFrame) -> "Scaling":
        varying = [column for column in features if column.min() != column.max()]
        means, spreads = (
            np.array([f(column) for column in varying], np.float32) for f in (pl.Series.mean, pl.Series.std)
        )
        return cls(np.array([column.name for column in varying], str), means, spreads)

    def __call__(self, features: pl.DataFrame) -> Array:
        """A row for each feature."""
        inputs = np.empty((len(self.names), features.height), np.float32)
        for row, name, mean, spread in zip(inputs, self.names, self.means, self.spreads, strict=True):
            np.subtract(features[name].fill_null(float(mean)).to_numpy(), mean, out=row)
            row /= spread
        return inputs.clip(-_OUTLYING, _OUTLYING, out=inputs)


@dataclass(frozen=True)
class Scorer:
    """A blend of a line, a network and trees. The first two add to an offset, and the trees see the line."""

    scaling: Scaling
    line: Array  # A weight for each feature, then the intercept.
    base: Array  # The offset when there is no prior.
    shares: Array  # Of the line, the network and the trees.
    network: Network | None = None
    trees: Trees | None = None

    def __call__(self, features: pl.DataFrame, prior: Array | None) -> Array:
        inputs, offset = self.scaling(features), self.base if prior is None else prior
        line = self.line[:-1] @ inputs + self.line[-1] + offset
        log_odds = self.shares[0] * line
        if self.network:
            log_odds += self.shares[1] * (self.network(inputs) + offset)
        if self.trees:
            log_odds += self.shares[2] * self.trees([*inputs, line])
        return np.asarray(log_odds)

    def to_arrays(self) -> Arrays:
        arrays = {"line": self.line, "base": self.base, "shares": self.shares}
        for name in ("scaling", "network", "trees"):
            if part := getattr(self, name):
                arrays |= {f"{name}.{field.name}": getattr(part, field.name) for field in fields(part)}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Scorer":
        scaling, network, trees = (within(arrays, name) for name in ("scaling", "network", "trees"))
        return cls(
            Scaling(**scaling), arrays["line"], arrays["base"], arrays["shares"],
            Network(**network) if network else None, Trees(**trees) if trees else None,
        )  # fmt: skip


def within(arrays: Arrays, part: str) -> Arrays:
    return {
        name.removeprefix(f"{part}."): array for name, array in arrays.items() if name.startswith(f"{part}.")
    }


def fit_scorer(model: str, features: pl.DataFrame, goals: Array, prior: Array | None, seed: int) -> Scorer:
    """`prior` is another model's log odds for each shot, from which this one learns to differ."""
    scaling = Scaling.of(features)
    inputs = scaling(features)
    base = logit(np.array((goals.sum() + _USUAL_RATE) / (len(goals) + 1))).astype(np.float32)
    offset = np.full(len(goals), base) if prior is None else prior
    located = np.isin(scaling.names, list(LOCATION))
    penalties = np.where(
        located, _LOCATION_PENALTY if prior is None else _LOCATION_PENALTY_WITH_PRIOR, _PENALTY
    )
    if model == "logistic":
        penalties[:] = 1.0
    with_intercept = np.vstack([inputs, np.ones(len(goals), np.float32)]).T
    # The prior's level is trusted about as much as a couple of hundred shots.
    level_penalty = 1.0 if prior is None else 20.0
    line = fit_logistic(with_intercept, goals, np.append(penalties, level_penalty), offset).astype(np.float32)
    # With no goals, or nothing that varies, there is only a rate to learn.
    shares = _shares(model if goals.std() and len(inputs) else "count", len(goals))
    fit_units = fit_original_network if model == "original" else fit_network
    network = fit_units(inputs, goals, offset, seed) if shares[1] else None
    trees = fit_trees(np.vstack([inputs, with_intercept @ line + offset]), goals, seed) if shares[2] else None
    return Scorer(scaling, line, base, np.array(shares, np.float32), network, trees)


def _shares(model: str, shots: int) -> tuple[float, float, float]:
    """In the ensemble, the line steadies a small sample, and gives way to the trees as the sample grows."""
    if model == "ensemble":
        trees = 0.5 * shots / (shots + 8000) if shots >= _FEWEST_FOR_TREES else 0.0
        line = 0.8 * (0.5 - trees)
        return line, 1 - line - trees, trees
    return {"original": (0, 1, 0), "network": (0, 1, 0), "boosting": (0, 0, 1)}.get(model, (1, 0, 0))
