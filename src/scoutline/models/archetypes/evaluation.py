"""Judging generated rows against real ones that the model has not seen."""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.archetypes.model import Cohort, Model
from scoutline.models.archetypes.odds import Event
from scoutline.models.calibration.scores import auc

NEIGHBOUR = 5
FEWEST_HELD_OUT = 2 * NEIGHBOUR
_MOST_JUDGED = 1000
_LEVEL_BAND = 10
_ROWS_FOR_ODDS = 2000


def held_out(groups: Array, seed: int) -> Array:
    """True for the rows of a quarter of the groups: whole matches, or whole players."""
    names = np.unique(groups)
    return np.isin(groups, np.random.default_rng(seed).permutation(names)[: len(names) // 4])


def coverage(real: Array, generated: Array) -> float:
    """The share of real rows with a generated row within the distance of their fifth real neighbour."""
    radii = np.partition(_distances(real, real), NEIGHBOUR, axis=1)[:, NEIGHBOUR]
    return float((_distances(real, generated).min(axis=1) <= radii).mean())


def frechet_distance(real: Array, generated: Array) -> float:
    """Squared, as in the FID, between Gaussians fitted to the two."""
    first, second = np.cov(real, rowvar=False), np.cov(generated, rowvar=False)
    shared = np.sqrt(np.linalg.eigvals(first @ second).real.clip(0)).sum()
    shift = real.mean(axis=0) - generated.mean(axis=0)
    return float(shift @ shift + np.trace(first + second) - 2 * shared)


def classifier_auc(real: Array, generated: Array, seed: int) -> float:
    """How well boosted trees, trained on half of each, tell the other halves apart."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    rows, is_real = np.vstack([real, generated]), np.arange(len(real) + len(generated)) < len(real)
    trees = HistGradientBoostingClassifier(max_iter=40, max_depth=4, max_bins=32, random_state=seed)
    trees.fit(rows[::2], is_real[::2])
    return auc(trees.predict_proba(rows[1::2])[:, 1], is_real[1::2]) or 0.0


def nearest_distance(rows: Array, training: Array) -> float:
    return float(np.median(_distances(rows, training).min(axis=1)))


def judge_class(
    model: Model | None, training: Cohort, test: Cohort, number: int, seed: int
) -> dict[str, float]:
    """With no model, real training rows stand in for generated ones, which gives the ceiling."""
    rng = np.random.default_rng([seed, number])
    seen = training.values[training.classes == number]
    chosen = rng.permutation(np.flatnonzero(test.classes == number))[: min(_MOST_JUDGED, len(seen))]
    if model:
        weights = np.eye(len(training.positions))[test.classes[chosen]]
        rows, _ = model.sample(weights, test.levels[chosen], rng)
    else:
        rows = rng.permutation(seen)[: len(chosen)]
    centre, spread = seen.mean(axis=0), np.where(seen.std(axis=0) > 1e-6, seen.std(axis=0), np.inf)
    # Single precision for all, or a classifier could tell them apart by their last digits.
    real, rows, seen = ((x.astype(np.float32) - centre) / spread for x in (test.values[chosen], rows, seen))
    return {
        "coverage": coverage(real, rows),
        "frechet": frechet_distance(real, rows),
        "auc": classifier_auc(real, rows, seed),
        "nearest": nearest_distance(rows if model else real, seen),
    }


def odds_table(
    model: Model | None, training: Cohort, test: Cohort, events: list[Event], seed: int
) -> pl.DataFrame:
    """
    A row an event and held-out line: its `chance`, from position and level alone, and whether it `happened`.
    With no model, the chance is the position's rate in training: the forecast to beat.
    """
    rng, keys = np.random.default_rng(seed), test.keys.tolist()
    bands = test.levels.clip(0, 99.9) // _LEVEL_BAND
    chances = np.empty((len(bands), len(events)))
    for number, band in np.unique(np.column_stack([test.classes, bands]).astype(int), axis=0):
        own = (test.classes == number) & (bands == band)
        if model:
            weights = np.tile(np.eye(len(test.positions))[number], (_ROWS_FOR_ODDS, 1))
            rows, _ = model.sample(weights, rng.choice(test.levels[own], _ROWS_FOR_ODDS), rng)
        else:
            rows = training.values[training.classes == number]
        chances[own] = [event.happened(keys, rows).mean() for event in events]
    return pl.concat(
        pl.DataFrame({"event": event.label, "chance": chance, "happened": event.happened(keys, test.values)})
        for event, chance in zip(events, chances.T, strict=True)
    )


def _distances(left: Array, right: Array) -> Array:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(left, right))
