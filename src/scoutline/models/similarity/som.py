"""Koppolu's recommender: principal components, a self-organising map, cosine plus Bray-Curtis."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.positions import LINE
from scoutline.models.similarity.classic import principal_components, standardised, unit_rows

DEFAULT_GRID = (2, 3)
_VARIANCE_KEPT = 0.95
_LINES = ("FW", "MF", "DF")
_STEPS = 150
_BATCH = 128


def cosine_plus_bray_curtis(left: Array, right: Array) -> Array:
    apart = np.zeros((len(left), len(right)), left.dtype)
    together = np.zeros_like(apart)
    for one, other in zip(left.T, np.ascontiguousarray(right.T), strict=True):
        apart += np.abs(one[:, None] - other)
        together += np.abs(one[:, None] + other)
    return np.asarray(1 - unit_rows(left) @ unit_rows(right).T + apart / together.clip(1e-12))


@dataclass(frozen=True)
class SomSpace:
    vectors: Array
    clusters: Array
    units: Array  # The map's weights: grid rows by grid columns by the length of a vector.
    variances: Array  # Of every principal component, kept or not.

    def distances(self, queries: Array, candidates: Array) -> Array:
        distances = np.full((len(queries), len(candidates)), np.inf)
        for cluster in np.unique(self.clusters[queries]):
            rows, columns = self.clusters[queries] == cluster, self.clusters[candidates] == cluster
            within = cosine_plus_bray_curtis(self.vectors[queries[rows]], self.vectors[candidates[columns]])
            distances[np.ix_(rows, columns)] = within
        return distances

    def similarity(self, distances: Array) -> Array:
        return np.asarray(100 / (1 + distances.clip(0)))


def component_scores(values: Array, reference: Array) -> tuple[Array, Array]:
    """Scores on the components that hold 95% of the variance, and every component's variance."""
    scores = standardised(values, reference)
    components, variances = principal_components(scores[reference])
    kept = np.searchsorted(variances.cumsum(), _VARIANCE_KEPT * variances.sum()) + 1
    return scores @ components[:, :kept], variances


def position_columns(positions: pl.Series) -> Array:
    """3 for a sole line; else 2 for the first and 1 for the second."""
    columns = np.zeros((len(positions), len(_LINES)))
    for row, held in enumerate(positions.to_list()):
        lines = [line for line in dict.fromkeys(LINE.get(p) for p in held or []) if line in _LINES]
        for line, weight in zip(lines, [3] if len(lines) == 1 else [2, 1], strict=False):
            columns[row, _LINES.index(line)] = weight
    return columns


def train_map(vectors: Array, grid: tuple[int, int], seed: int) -> Array:
    """From random weights, a small batch at a time, with a shrinking step and neighbourhood."""
    rng = np.random.default_rng(seed)
    places = np.indices(grid).reshape(2, -1).T
    apart = ((places[:, None] - places) ** 2).sum(axis=2)
    units = unit_rows(rng.uniform(-1, 1, (len(places), vectors.shape[1])))
    widths, steps = np.geomspace(max(grid) / 2, 0.3, _STEPS), np.geomspace(0.5, 0.03, _STEPS)
    for width, step in zip(widths, steps, strict=True):
        batch = vectors[rng.integers(len(vectors), size=_BATCH)]
        pull = np.exp(-apart / (2 * width**2))[:, cosine_plus_bray_curtis(units, batch).argmin(axis=0)]
        weight = pull.sum(axis=1, keepdims=True)
        units += step * (pull @ batch - weight * units) / weight.clip(1)
    return units.reshape(*grid, -1)


def map_errors(units: Array, vectors: Array) -> tuple[float, float]:
    """Quantisation: mean distance to the best unit. Topographic: share whose best two units do not touch."""
    distances = cosine_plus_bray_curtis(vectors, units.reshape(-1, units.shape[2]))
    rows, columns = np.divmod(distances.argsort(axis=1)[:, :2], units.shape[1])
    torn = np.maximum(np.ptp(rows, axis=1), np.ptp(columns, axis=1)) > 1
    return float(distances.min(axis=1).mean()), float(torn.mean())


def fit_som(
    values: Array, positions: pl.Series, reference: Array, grid: tuple[int, int], seed: int
) -> SomSpace:
    scores, variances = component_scores(values, reference)
    vectors = np.hstack([scores, position_columns(positions)])
    units = train_map(vectors[reference], grid, seed)
    clusters = cosine_plus_bray_curtis(units.reshape(-1, units.shape[2]), vectors).argmin(axis=0)
    return SomSpace(vectors, clusters, units, variances)
