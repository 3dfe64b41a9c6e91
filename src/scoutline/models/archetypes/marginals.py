"""
Between real values and the normal scores that the models work in.

Counts are skewed, whole and mostly small, which suits neither a Gaussian nor a small network. So each
position keeps its own quantiles of each column, and the models learn how the columns move together and with
level. Whatever scores they give decode to a valid row.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.archetypes import columns

_SCORES = np.linspace(-4, 4, 801)
_SHARES = np.array([(1 + math.erf(score / math.sqrt(2))) / 2 for score in _SCORES])


def normal_scores(shares: Array) -> Array:
    return np.asarray(np.interp(shares, _SHARES, _SCORES))


def level_scores(levels: Array) -> Array:
    return normal_scores(levels.clip(0.5, 99.5) / 100)


@dataclass(frozen=True)
class Marginals:
    quantiles: Array  # By class, column and score.
    whole_of: Array
    # A whole is modelled as what is left beside its largest part (passes as failed passes), and then added up
    # again. Capping the part instead would lose goals whenever a model gave a goal without a shot.
    beside: Array

    @classmethod
    def fit(
        cls, keys: Sequence[str], values: Array, classes: Array, rng: np.random.Generator
    ) -> tuple["Marginals", Array]:
        """The marginals of rows whose classes are numbered from 0, and those rows as scores."""
        whole_of, beside, pieces = columns.wholes(keys), np.full(len(keys), -1), values.astype(float)
        for whole in np.unique(whole_of[whole_of >= 0]):
            parts = np.flatnonzero(whole_of == whole)
            beside[whole] = parts[values[:, parts].sum(axis=0).argmax()]
            pieces[:, whole] = (values[:, whole] - values[:, beside[whole]]).clip(0)
        quantiles, scores = [], np.empty(values.shape)
        for number in range(classes.max() + 1):
            rows = np.flatnonzero(classes == number)
            shares = (np.arange(len(rows)) + 0.5) / len(rows)
            fitted = []
            for column, own in enumerate(pieces[rows].T):
                # Tied values take their places at random.
                order = np.lexsort((rng.random(len(rows)), own))
                scores[rows[order], column] = normal_scores(shares)
                fitted.append(np.interp(_SHARES, shares, own[order]))
            quantiles.append(fitted)
        return cls(np.array(quantiles, np.float32), whole_of, beside), scores

    def decode(self, scores: Array, weights: Array, rounding: np.random.Generator | None = None) -> Array:
        """
        `weights` has a column a class. Averaging the classes' quantiles gives one player between them, and
        not some players of each. With `rounding`, values go up or down at random to whole numbers.
        """
        values = np.zeros(scores.shape)
        for number in np.flatnonzero(weights.any(axis=0)):
            rows = np.flatnonzero(weights[:, number])
            for column, quantiles in enumerate(self.quantiles[number]):
                own = np.interp(scores[rows, column], _SCORES, quantiles)
                values[rows, column] += weights[rows, number] * own
        if rounding:
            values = np.floor(values + rounding.random(values.shape))
        for whole in reversed(columns.outermost_first(self.whole_of)):
            if self.beside[whole] >= 0:
                values[:, whole] += values[:, self.beside[whole]]
        return columns.capped(values, self.whole_of)
