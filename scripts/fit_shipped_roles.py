"""
Fit the model that reads a position from a season's numbers. The last season is left for testing.

    python scripts/fit_shipped_roles.py FBREF_FOLDER TRANSFERMARKT_FOLDER
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from scoutline import Workspace
from scoutline.domain.positions import SIDELESS
from scoutline.importing.tables_build import build_spells
from scoutline.people.matching import SURE, match_people
from scoutline.profiles.tables import roles
from scoutline.readers.sources import gathered
from scoutline.readers.tables.prices import read_prices

TEST_SEASON, REGULAR = "2023/24", 900
KEYS = """
shots npxg passes short_passes medium_passes long_passes switches progressive_passes progressive_pass_metres
passes_into_final_third passes_into_box progressive_carries progressive_passes_received key_passes
through_balls crosses carries carry_metres carries_into_final_third carries_into_box take_ons dispossessed
miscontrols fouls_won touches_own_box touches_defensive_third touches_middle_third touches_final_third
touches_in_box passes_received aerials tackles_defensive_third tackles_middle_third tackles_final_third
dribbled_past interceptions clearances recoveries shot_blocks pass_blocks corners free_kick_passes throw_ins
fouls offsides
""".split()  # noqa: SIM905


def regulars(fbref: str, transfermarkt: str) -> pl.DataFrame:
    """Their spells, with FBref's `listing` and Transfermarkt's `role`."""
    with TemporaryDirectory() as folder, gathered([transfermarkt]) as sources:
        Workspace(folder).import_files([fbref], "fbref")
        dataset = Workspace(folder).dataset("fbref")
        players = dict(filter(None, (read_prices(source, []) for source in sources)))["players"]
        links = match_people(dataset.imported_profiles, players).filter(pl.col("score") >= SURE)
        spells = build_spells(dataset.snapshot, None)
    known = links.join(players, left_on="candidate_id", right_on="transfermarkt_id")
    return (
        spells.join(known.select("player_id", role=pl.col("position").replace(SIDELESS)), on="player_id")
        .filter(pl.col("minutes") >= REGULAR, ~pl.col("tournament"))
        .drop_nulls([*KEYS, "role", "positions"])
        .with_columns(listing="positions", positions=pl.col("positions").str.split(","))
    )


def fit(rows: pl.DataFrame) -> roles.RoleModel:
    floors = rows.select(pl.col(KEYS) * 90 / pl.col("minutes")).mean().to_numpy()[0] / 4
    # Each row again with no listing, for tables that have no column of positions.
    rows = pl.concat([rows, rows.with_columns(listing=pl.lit(""))])
    listings, places = np.unique(rows["listing"].to_list(), return_inverse=True)
    empty = np.empty(0)
    model = roles.RoleModel(np.array(KEYS), floors, listings, empty, empty, empty, empty, empty)
    logs = model.logs(rows)
    means = np.array([logs[places == place].mean(axis=0) for place in range(len(listings))])
    centre, spread = logs.mean(axis=0), logs.std(axis=0)
    inputs = np.hstack([(logs - centre) / spread, np.eye(len(listings))[places]])
    regression = LogisticRegression(C=0.3, max_iter=500).fit(inputs, rows["role"].to_list())
    weights = regression.coef_.T[: len(KEYS)] / spread[:, None]
    return replace(
        model,
        means=means,
        covariance=np.cov((logs - means[places]).T),
        roles=regression.classes_,
        weights=weights,
        offsets=regression.coef_.T[len(KEYS) :] + regression.intercept_ - centre @ weights,
    )


def main() -> None:
    rows = regulars(*sys.argv[1:])
    earlier = rows.filter(pl.col("season") < TEST_SEASON)
    np.savez_compressed(Path(roles.__file__).with_suffix(".npz"), **asdict(fit(earlier)))


if __name__ == "__main__":
    main()
