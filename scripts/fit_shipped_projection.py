"""
Fits the projection's shipped weights: `python -m scripts.fit_shipped_projection DATA SCRATCH`.

Only seasons that ended by 2023 are used, so that later ones can test the model.
"""

import sys
from dataclasses import fields
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench
from scoutline.domain.metrics import METRICS
from scoutline.models.projection import model
from scoutline.models.projection.output import OutputModel
from scoutline.models.projection.playing_time import SHARE_KNOTS, PlayingTimeModel
from scoutline.models.projection.seasons import JOBS, Seasons, numbered

FOLDER = Path(model.__file__).with_name("shipped")
LAST_SEASON = {"wyscout": ("world", "2023"), "fbref": ("fbref", "2022/23")}
# With nothing to start from: no weights, and intervals that the data will replace.
BLANK = {
    "keys": np.array(["a count", "a ratio"]),
    "rooted": np.array([True, False]),
    "own": np.zeros((2, 41)),
    "joint": np.zeros((12 + 17 * len(JOBS) + 5 * 16, 2)),
    "intervals": np.tile([*np.zeros(15), -1.5, 1.5], (2, 1)),
    "level_interval": np.array([*np.zeros(5), -1.5, 1.5]),
    "share": np.zeros(35),
    "share_bounds": np.tile([SHARE_KNOTS / 4, 0.4 + SHARE_KNOTS * 0.7], (2, 1, 1)),
    "chance": np.zeros(35),
}


def fit(name, profiles):
    seasons = Seasons(numbered(profiles))
    for keepers in (False, True):
        fitted = model.fit_output(profiles, seasons, METRICS, keepers, BLANK)
        fitted |= model.fit_playing_time(seasons, keepers, BLANK)
        names = [
            "keys",
            "rooted",
            *(field.name for kind in (OutputModel, PlayingTimeModel) for field in fields(kind)),
        ]
        arrays = {name: fitted[name] for name in names} | {"joint": fitted["joint"].astype(np.float16)}
        np.savez_compressed(FOLDER / f"{name}-{'keepers' if keepers else 'outfield'}.npz", **arrays)


if __name__ == "__main__":
    for name, (dataset, season) in LAST_SEASON.items():
        fit(name, Bench(*map(Path, sys.argv[1:])).dataset(dataset).as_of(season).full_profiles)
