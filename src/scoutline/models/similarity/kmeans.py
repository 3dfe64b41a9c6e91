"""The successors study: k-means++ clusters, with k at the elbow."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.models.similarity.classic import standardised

MOST_CLUSTERS_TRIED = 10
_MOST_FITTED = 20_000  # A dozen centres are placed well by so many rows, and a whole library takes minutes.


@dataclass(frozen=True)
class KMeansSpace:
    vectors: Array
    clusters: Array
    inertia: Array  # The within-cluster sum of squares for k = 1, 2, ...

    def distances(self, queries: Array, candidates: Array) -> Array:
        left, right = self.vectors[queries], self.vectors[candidates]
        squares = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
        together = self.clusters[queries, None] == self.clusters[candidates]
        return np.where(together, np.sqrt(squares.clip(0)), np.inf)

    def similarity(self, distances: Array) -> Array:
        typical = np.sqrt(2 * self.vectors.var(axis=0).sum())
        return np.asarray(100 * 0.5 ** (distances / max(typical, 1e-9)))


def elbow(inertia: Array) -> int:
    """The k whose point lies furthest below the straight line from the curve's first point to its last."""
    return int(np.argmax(np.linspace(inertia[0], inertia[-1], len(inertia)) - inertia)) + 1


def fit_kmeans(values: Array, reference: Array, k: int | None, scaled: bool, seed: int) -> KMeansSpace:
    """Rows with gaps do not shape the clusters. They join the nearest one afterwards."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    complete = reference & ~np.isnan(values).any(axis=1)
    fitted = complete if 2 * complete.sum() >= reference.sum() else reference
    vectors = standardised(values, fitted, scaled=scaled)
    sample = vectors[fitted]
    if len(sample) > _MOST_FITTED:
        sample = np.random.default_rng(seed).choice(sample, _MOST_FITTED, replace=False)
    distinct = len(np.unique(sample, axis=0))
    if k and k > distinct:
        text = "{option:k} {k} is more than the {players} different players that there are to group."
        raise InputError(Notice("too_many_clusters", text, k=k, players=distinct))
    tried = range(1, min(MOST_CLUSTERS_TRIED, distinct) + 1)
    # Its threads wait for each other at every step, which is slow on a busy machine.
    with threadpool_limits(1):
        inertia = np.array(
            [KMeans(count, n_init=2, random_state=seed).fit(sample).inertia_ for count in tried]
        )
        model = KMeans(k or elbow(inertia), n_init=10, random_state=seed).fit(sample)
        return KMeansSpace(vectors, model.predict(vectors), inertia)
