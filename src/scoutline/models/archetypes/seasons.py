"""
From a generated row to the season of the man behind it.

A match is mostly luck: four crosses in one do not make a crosser. Constraints, spread and sub-types are about
players, so each generated match is given a season. It is a real season, moved by a regression as far as the
generated match and level differ from that man's. On tables this step adds any metric that the model lacks.
"""

from collections.abc import Sequence

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.archetypes.marginals import Marginals, level_scores
from scoutline.models.archetypes.mixture import draw

_RIDGE = 5.0


def evidence(scores: Array, levels: Array) -> Array:
    return np.column_stack([scores, level_scores(levels)])


class Seasons:
    def __init__(
        self, keys: Sequence[str], seasons: Array, known: Array, classes: Array, rng: np.random.Generator
    ) -> None:
        """For each real row: the values of its player's season, its `evidence`, and its class."""
        self._classes, numbers = np.unique(classes, return_inverse=True)
        self._marginals, scores = Marginals.fit(keys, seasons, numbers, rng)
        self._fits = []
        for number in range(len(self._classes)):
            inputs, targets = known[numbers == number], scores[numbers == number]
            centred = inputs - inputs.mean(axis=0)
            ridge = _RIDGE * np.eye(inputs.shape[1])
            slopes = np.linalg.solve(centred.T @ centred + ridge, centred.T @ targets)
            self._fits.append((slopes, targets - inputs @ slopes))

    def behind(self, known: Array, weights: Array, rng: np.random.Generator) -> Array:
        weights = weights[:, self._classes]
        chosen = draw(weights, rng)
        scores = np.empty((len(known), len(self._marginals.whole_of)))
        for number, (slopes, residuals) in enumerate(self._fits):
            own = chosen == number
            scores[own] = known[own] @ slopes + rng.choice(residuals, own.sum())
        return self._marginals.decode(scores, weights)
