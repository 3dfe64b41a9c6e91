"""Refit the shipped xG models: `python scripts/fit_shipped_xg.py WYSCOUT_OPEN_DATA_FOLDER`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import scoutline
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.models.xg import shipped
from scoutline.models.xg.build_up import shots_of
from scoutline.models.xg.model import fit_model
from scoutline.readers.shots.pitch import PITCHES


def as_in_a_shot_table(shots: pl.DataFrame) -> pl.DataFrame:
    """Percentages of the pitch's length become metres as they do when a shot table is read."""
    x, _ = PITCHES["fractions"].metres(shots["x"] / LENGTH, shots["y"] / WIDTH)
    return shots.with_columns(x=x.cast(pl.Float32))


def main(folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        workspace = scoutline.Workspace(scratch)
        workspace.import_files([folder], "wyscout")
        shots = workspace.dataset("wyscout").per_part("shots", shots_of).sort("match_id", "index")
    for depth in shipped.DEPTHS:
        training = shots if "move_passes" in depth.needs else as_in_a_shot_table(shots)
        # Trees learn one provider's habits too well to travel.
        kind = "ensemble" if depth.name == "wyscout" else "network"
        path = Path(shipped.__file__).with_name(f"{depth.name}.npz")
        np.savez_compressed(path, **fit_model(training, kind, features=depth.features).to_arrays())
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main(*sys.argv[1:])
