"""Player Vectors (Decroos and Davis, 2019), the published yardstick for events."""

import warnings
from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain import pitch
from scoutline.domain.arrays import Array
from scoutline.domain.schema import MatchData
from scoutline.models.similarity.features import minutes_of
from scoutline.models.similarity.samples import Samples

_GRID = 50
_COMPONENTS = {"shot": 4, "cross": 4, "dribble": 5, "pass": 5}
_BLUR_CELLS = 2.0


def action_cells(data: MatchData) -> pl.DataFrame:
    """Where each open-play shot, cross, dribble and pass began and ended."""
    kind, subtype = pl.col("type"), pl.col("subtype")
    tests = {
        "shot": kind == "shot",
        "cross": subtype == "cross",
        "dribble": (kind == "carry") | (subtype == "attacking"),
        "pass": kind == "pass",
    }
    return (
        data.events.filter(pl.col("set_piece").is_null())
        .select(
            "match_id",
            "player_id",
            action=pl.coalesce(
                pl.when(test).then(pl.lit(name, pl.Enum(list(tests)))) for name, test in tests.items()
            ),
            start=pitch.zone(pl.col("x"), pl.col("y"), _GRID, _GRID),
            end=pitch.zone(pl.col("end_x"), pl.col("end_y"), _GRID, _GRID),
        )
        .drop_nulls(["player_id", "action", "start"])
    )


@dataclass(frozen=True)
class PlayerVectorSpace:
    vectors: Array

    def distances(self, queries: Array, candidates: Array) -> Array:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(self.vectors[queries], self.vectors[candidates], "cityblock"))

    def similarity(self, distances: Array) -> Array:
        return np.asarray(100 / (1 + distances))


def fit_player_vectors(samples: Samples, cells: pl.DataFrame, seed: int) -> PlayerVectorSpace:
    from scipy.ndimage import gaussian_filter
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    assert samples.lines is not None
    rows, owners = samples.line_owners
    lines = samples.lines.select("match_id", player_id="person")[rows].with_columns(owner=owners)
    cells = cells.join(lines, on=["match_id", "player_id"])
    count, nineties = samples.profiles.height, minutes_of(samples.profiles)[:, None] / 90

    def heat_map(actions: pl.DataFrame, place: str) -> Array:
        flat = actions.select((pl.col("owner") * _GRID**2 + pl.col(place)).drop_nulls()).to_series()
        counts = np.bincount(flat.to_numpy(), minlength=count * _GRID**2).astype(np.float32)
        blurred = gaussian_filter(counts.reshape(count, _GRID, _GRID), (0, _BLUR_CELLS, _BLUR_CELLS))
        return np.asarray(blurred.reshape(count, -1) / nineties, np.float32)

    parts = []
    for action, components in _COMPONENTS.items():
        actions = cells.filter(action=action)
        maps = np.hstack(
            [heat_map(actions, place) for place in (["start", "end"] if action == "pass" else ["start"])]
        )
        factoriser = NMF(min(components, count), init="nndsvda", max_iter=100, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weights = factoriser.fit_transform(maps)
        # In actions per 90, so that the distance adds like to like.
        parts.append(weights * factoriser.components_.sum(axis=1) / (2 if action == "pass" else 1))
    return PlayerVectorSpace(np.hstack(parts))
