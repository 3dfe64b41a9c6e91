"""
Fits the projection's shipped weights: `python scripts/fit_shipped_projection.py WORKSPACE`.

The workspace holds the datasets `wyscout` (search exports of many leagues) and `fbref` (season tables).
Only seasons that ended by 2023 are used, so that later ones can test the model.
"""

import sys
from dataclasses import fields
from pathlib import Path

import numpy as np

from scoutline import Workspace
from scoutline.domain.metrics import METRICS
from scoutline.models.projection import model
from scoutline.models.projection.output import OutputModel
from scoutline.models.projection.seasons import JOBS, Seasons, numbered
from scoutline.models.projection.standing import SHARE_KNOTS, StandingModel

FOLDER = Path(model.__file__).with_name("shipped")
LAST_SEASON = {"wyscout": "2023", "fbref": "2022/23"}
# With nothing to start from: no weights, and intervals that the data will replace.
BLANK = {
    "keys": np.array(["a count", "a ratio"]),
    "rooted": np.array([True, False]),
    "own": np.zeros((2, 37)),
    "joint": np.zeros((12 + 7 * len(JOBS) + 5 * 16, 2)),
    "intervals": np.tile([*np.zeros(13), -1.5, 1.5], (2, 1)),
    "level": np.zeros(33),
    "level_interval": np.array([*np.zeros(6), -1.5, 1.5]),
    "curve": np.zeros(4),
    "share": np.zeros(33),
    "share_bounds": np.tile([SHARE_KNOTS / 4, 0.4 + SHARE_KNOTS * 0.7], (2, 1, 1)),
    "chance": np.zeros(8),
}


def fit(name, profiles):
    seasons = Seasons(numbered(profiles))
    for keepers in (False, True):
        fitted = model.fit_output(profiles, seasons, METRICS, keepers, BLANK)
        fitted |= model.fit_standing(seasons, keepers, BLANK)
        names = [
            "keys",
            "rooted",
            *(field.name for kind in (OutputModel, StandingModel) for field in fields(kind)),
        ]
        arrays = {name: fitted[name] for name in names} | {"joint": fitted["joint"].astype(np.float16)}
        np.savez_compressed(FOLDER / f"{name}-{'keepers' if keepers else 'outfield'}.npz", **arrays)


if __name__ == "__main__":
    for name, season in LAST_SEASON.items():
        fit(name, Workspace(sys.argv[1]).view(name).as_of(season).full_profiles)
