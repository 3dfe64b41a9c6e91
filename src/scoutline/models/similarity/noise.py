"""How a player differs from himself: the covariance that the style metric learns to ignore."""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.groups import wide_group_sums
from scoutline.domain.metrics import Catalogue
from scoutline.models.similarity.features import STANDARD_MINUTES, Features, Tallies
from scoutline.models.similarity.samples import Samples

_SPLITS = 8
_MOST_PROFILES_SPLIT = 5000
_LEAST_HALF_MINUTES = 130


def between_match_halves(samples: Samples, features: Features, seed: int) -> Array | None:
    """From dealing each player's matches into two piles, several times. None if too few have two matches."""
    rng = np.random.default_rng(seed)
    chosen = np.sort(rng.permutation(samples.profiles.height)[:_MOST_PROFILES_SPLIT])
    rows, owners = samples.subset(chosen).line_owners
    assert samples.lines is not None
    # A second source's measures are of whole seasons, and do not differ between the piles.
    in_lines = (pl.col(k) if k in samples.lines.columns else pl.lit(0.0).alias(k) for k in features.stored)
    counts = samples.lines.select("minutes", *in_lines)[rows].to_numpy()
    habits = samples.lines["habits"].to_numpy()
    products, pairs = np.zeros((features.starts[-1],) * 2), 0
    for _ in range(_SPLITS):
        shuffled = np.lexsort((rng.random(len(rows)), owners))
        piles = 2 * owners + np.arange(len(rows)) % 2
        totals = wide_group_sums(piles, counts, 2 * len(chosen), shuffled)
        minutes = totals[:, 0].clip(1)
        values = features.values(
            Tallies(totals[:, 1:], minutes, wide_group_sums(piles, habits, len(totals), rows[shuffled]))
        )
        both = np.minimum(minutes[::2], minutes[1::2]) >= _LEAST_HALF_MINUTES
        spread = np.sqrt(STANDARD_MINUTES / minutes[::2] + STANDARD_MINUTES / minutes[1::2])
        differences = np.nan_to_num((values[::2] - values[1::2]) / spread[:, None])[both]
        products += differences.T @ differences
        pairs += len(differences)
    return products / pairs if pairs >= 4 * _SPLITS else None


def chance_correlation(features: Features, tallies: Tallies, catalogue: Catalogue) -> Array:
    """
    Counts that are parts of one another rise and fall together by chance: a lucky run of passes is also a
    lucky run of completed passes. Each part is taken as a random thinning of its whole.
    """
    keys = features.stored
    means = dict(zip(keys, np.nansum(np.abs(tallies.totals), axis=0).clip(1e-9), strict=True))

    def wholes(key: str) -> list[str]:
        whole = catalogue[key].part_of
        return [key, *(wholes(whole) if whole in means else [])]

    chains = [wholes(key) for key in keys]
    # The covariance of two counts' relative changes is one over the smallest whole that they share.
    shared = np.array(
        [[next((1 / means[k] for k in one if k in other), 0) for other in chains] for one in chains]
    )
    loadings = np.zeros((len(features.metrics), len(keys)))
    for number, metric in enumerate(features.metrics):
        for key, sign in zip(metric.stored, (1, -1), strict=False):
            loadings[number, keys.index(key)] += sign
    covariance = loadings @ shared @ loadings.T
    spread = np.sqrt(np.diag(covariance).clip(1e-18))
    correlation = covariance / np.outer(spread, spread)
    # Tables are not always true to their nesting, which can make this no covariance at all.
    sizes, axes = np.linalg.eigh(correlation.clip(-1, 1))
    return np.asarray((axes * sizes.clip(0)) @ axes.T)
