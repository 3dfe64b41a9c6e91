"""Nearest candidates under any method."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from scoutline.domain.arrays import Array

_CELLS_AT_ONCE = 4_000_000


class Space(Protocol):
    def distances(self, queries: Array, candidates: Array) -> Array:
        """Queries by candidates, both given as rows. Infinite where the method does not compare the two."""

    def similarity(self, distances: Array) -> Array:
        """From 0 to 100, falling as the distance grows."""


def smallest(distances: Array, top: int) -> Array:
    """For each row, the columns of its `top` smallest values, smallest first; ties go to the earlier one."""
    count, width = distances.shape
    top = min(top, width)
    if not top:
        return np.empty((count, 0), int)
    # The minima of a few slices bound the answer, and few values pass: far cheaper than partitioning.
    slices = min(4 * top, width)
    minima = np.minimum.reduceat(distances, np.arange(slices) * width // slices, axis=1)
    bound = np.partition(minima, top - 1, axis=1)[:, top - 1 : top]
    rows, columns = np.divmod(np.flatnonzero(distances <= bound), width)
    order = np.lexsort((distances[rows, columns], rows))
    return np.asarray(columns[order][np.searchsorted(rows, np.arange(count))[:, None] + np.arange(top)])


def in_blocks(space: Space, queries: Array, candidates: Array) -> Iterator[tuple[slice, Array]]:
    """The distances of a few queries at a time. Nobody is his own candidate. `candidates` are in order."""
    step = max(_CELLS_AT_ONCE // max(len(candidates), 1), 1)
    for start in range(0, len(queries) if len(candidates) else 0, step):
        block = slice(start, start + step)
        distances = space.distances(queries[block], candidates)
        own = np.searchsorted(candidates, queries[block]).clip(max=len(candidates) - 1)
        listed = np.flatnonzero(candidates[own] == queries[block])
        distances[listed, own[listed]] = np.inf
        yield block, distances


def nearest(space: Space, queries: Array, candidates: Array, top: int) -> tuple[Array, Array]:
    """Each query's nearest candidates and their distances. Unfilled places have an infinite distance."""
    shape = (len(queries), min(top, len(candidates)))
    found, lengths = np.empty(shape, int), np.empty(shape)
    for block, distances in in_blocks(space, queries, candidates):
        columns = smallest(distances, top)
        found[block], lengths[block] = candidates[columns], np.take_along_axis(distances, columns, axis=1)
    return found, lengths


def ranks_of(space: Space, queries: Array, candidates: Array, targets: Array) -> Array:
    """Where each query's target stands in its list: 1 for first, infinite if it is not listed at all."""
    ranks = np.empty(len(queries))
    for block, distances in in_blocks(space, queries, candidates):
        columns = np.searchsorted(candidates, targets[block])
        own = distances[np.arange(len(columns)), columns]
        ranks[block] = np.where(np.isfinite(own), (distances <= own[:, None]).sum(axis=1), np.inf)
    return ranks
