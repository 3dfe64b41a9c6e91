"""Gradient-boosted trees: fitted by scikit-learn, kept as arrays, and run with NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError

# A tree asks at most eight questions, so its answers fit in a byte that indexes a table of its leaves.
_QUESTIONS = 8
_CHECKED_SHOTS = 200


@dataclass(frozen=True)
class Trees:
    features: Array  # Trees by questions.
    thresholds: Array
    leaves: Array  # Trees by the 256 possible answers.

    def __call__(self, inputs: Sequence[Array]) -> Array:
        """Log odds, from inputs with a row for each feature."""
        total = np.zeros(len(inputs[0]), np.float32)
        answers = np.empty(len(inputs[0]), np.uint8)
        for features, thresholds, leaves in zip(self.features, self.thresholds, self.leaves, strict=True):
            for feature, threshold in zip(features, thresholds, strict=True):
                answers += answers
                answers += (inputs[feature] > threshold).view(np.uint8)
            total += leaves.take(answers)
        return total


def fit_trees(inputs: Array, goals: Array, seed: int) -> Trees:
    booster = fit_booster(inputs, goals, seed)
    trees = as_arrays(booster)
    # The trees are read from scikit-learn's private attributes, which any release may change.
    sample = inputs[:, :_CHECKED_SHOTS]
    agreeing = np.isclose(trees(list(sample)), booster.decision_function(sample.T), atol=1e-3)
    # A threshold kept in single precision can send the odd shot down the other branch.
    if agreeing.mean() < 0.95:
        raise UnsupportedError(
            "Scoutline cannot read the trees of the installed scikit-learn. "
            "Upgrade Scoutline, or install an earlier scikit-learn."
        )
    return trees


def fit_booster(inputs: Array, goals: Array, seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import threadpool_limits

    booster = HistGradientBoostingClassifier(
        learning_rate=0.06 if len(goals) < 40_000 else 0.08,
        max_iter=int(np.clip(len(goals) ** 0.5, 40, 150)),
        max_leaf_nodes=_QUESTIONS + 1,
        min_samples_leaf=60,
        l2_regularization=20,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=seed,
    )
    # Trees this small gain little from threads, which spin for minutes when the cores are busy.
    with threadpool_limits(1, "openmp"):
        return booster.fit(inputs.T, goals)


def as_arrays(booster: Any) -> Trees:
    features, thresholds, leaves = map(
        np.stack, zip(*(_tabled(tree.nodes) for (tree,) in booster._predictors), strict=True)
    )
    leaves[0] += booster._baseline_prediction.item()
    return Trees(features, thresholds, leaves)


def _tabled(nodes: Array) -> tuple[Array, Array, Array]:
    is_question = nodes["is_leaf"] == 0
    bit = _QUESTIONS - is_question.cumsum()
    answers = np.arange(2**_QUESTIONS)
    reached = np.zeros_like(answers)
    for _ in range(_QUESTIONS):
        onward = np.where(answers >> bit[reached] & 1, nodes["right"][reached], nodes["left"][reached])
        reached = np.where(is_question[reached], onward, reached)
    asked = nodes[is_question]
    unused = (0, _QUESTIONS - len(asked))
    return (
        np.pad(asked["feature_idx"], unused).astype(np.int16),
        np.pad(asked["num_threshold"], unused).astype(np.float32),
        nodes["value"][reached].astype(np.float32),
    )
