"""The 25-Gaussian grid: five classes of five modes each, where a dropped or misplaced mode shows."""

from dataclasses import replace

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.archetypes.model import fit_sampler
from scoutline.models.archetypes.settings import Settings

_ACROSS, _UP = np.divmod(np.arange(25), 5)
CENTRES = 2.0 * np.column_stack([_ACROSS, _UP]) - 4
# A knight's move apart: no mode has a neighbour of its own class, so a class cannot be learnt as one blob.
CLASSES = (_ACROSS + 2 * _UP) % 5
SPREAD = 0.05
SETTINGS = Settings(steps=12_000, learning_rate=0.01, width=64, gain=4.0)
_ROWS, _SAMPLES = 10_000, 2500
_FOUND = 0.2  # Of the points that a mode is due.


def generated(method: str, seed: int, steps: int | None = None) -> tuple[Array, Array]:
    """Points from a method trained on the grid, and the classes that they were asked for."""
    rng = np.random.default_rng(seed)
    modes = rng.integers(len(CENTRES), size=_ROWS)
    scale = CENTRES.std()
    rows = rng.normal(CENTRES[modes], SPREAD) / scale
    settings = replace(SETTINGS, steps=SETTINGS.steps if steps is None else steps)
    sampler = fit_sampler(method, rows, CLASSES[modes], np.zeros(_ROWS), settings, seed, floor=1e-6)
    asked = np.arange(_SAMPLES) % 5
    return scale * sampler.sample(np.eye(5)[asked], np.zeros(_SAMPLES), rng), asked


def judged(points: Array, asked: Array) -> dict[str, float]:
    """A point is on a mode within three standard deviations of it, and counts only for its own class."""
    distances = np.linalg.norm(points[:, None] - CENTRES, axis=2)
    nearest = distances.argmin(axis=1)
    right = CLASSES[nearest] == asked
    on_a_mode = right & (distances.min(axis=1) < 3 * SPREAD)
    found = np.bincount(nearest[on_a_mode], minlength=len(CENTRES)) >= _FOUND * len(points) / len(CENTRES)
    return {
        "modes": int(found.sum()),
        "right_class_pct": 100 * float(right.mean()),
        "on_a_mode_pct": 100 * float(on_a_mode.mean()),
    }
