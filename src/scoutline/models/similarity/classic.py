"""What the classic methods share: standardised per-90 values and their principal components."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import Metric
from scoutline.domain.series import DataType
from scoutline.models.similarity.features import minutes_of


def per_90(profiles: pl.DataFrame, metrics: list[Metric], dtype: DataType = pl.Float64) -> Array:
    """NaN where unknown. Without minutes, counts keep their proportions."""
    timed = profiles.with_columns(minutes=minutes_of(profiles))
    return timed.select(metric.comparable().cast(dtype) for metric in metrics).to_numpy()


def standardised(values: Array, reference: Array, *, scaled: bool = True) -> Array:
    """By the mean and population deviation of the `reference` rows. A blank becomes the mean, never 0."""
    known = np.ma.masked_invalid(values[reference])
    spread = known.std(axis=0).filled(0) if scaled else np.ones(values.shape[1])
    scores: Array = np.nan_to_num(
        (values - known.mean(axis=0).filled(np.nan)) / np.where(spread > 0, spread, np.inf)
    )
    return scores


def principal_components(centred: Array) -> tuple[Array, Array]:
    """The components as columns and their variances, largest first."""
    variances, components = np.linalg.eigh(centred.T @ centred / max(len(centred) - 1, 1))
    components = components[:, ::-1]
    # A component's sign is arbitrary. Fixing it keeps pictures and maps the same on every machine.
    signs = np.sign(components[np.abs(components).argmax(axis=0), np.arange(len(variances))])
    return components * signs, variances[::-1].clip(0)


def unit_rows(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


@dataclass(frozen=True)
class CosineSpace:
    """The plain baseline: the cosine between standardised per-90 values."""

    vectors: Array

    def distances(self, queries: Array, candidates: Array) -> Array:
        return np.asarray(1 - unit_rows(self.vectors[queries]) @ unit_rows(self.vectors[candidates]).T)

    def similarity(self, distances: Array) -> Array:
        return np.asarray(100 - 50 * distances)
