"""
Positions from a season's numbers, for tables that say only DF, MF or FW, or nothing.

A logistic regression reads the rates and the lines that the table lists. The numbers do not tell left from
right, so full-backs are `FB` and wingers `W`. `scripts/fit_shipped_roles.py` fits it.
"""

from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array

_FEWEST_RATES = 22  # Of 45. Other providers have up to 20 of these names, and count them otherwise.
_SECOND_POSITION = 0.3  # The chance from which it is listed.
_HALF_TRUSTED, _TRUSTED = 120, 1500  # Minutes.


@dataclass(frozen=True)
class RoleModel:
    keys: Array  # The metrics that it reads.
    floors: Array  # Added to each rate before its log is taken.
    listings: Array  # What a table may say: `DF`, `DF,MF` and so on, or nothing.
    means: Array  # Of the logs, for each listing.
    covariance: Array  # Around those.
    roles: Array
    weights: Array  # Metrics by roles.
    offsets: Array  # Listings by roles.

    def logs(self, profiles: pl.DataFrame) -> Array:
        """NaN where a rate is unknown."""
        minutes = pl.when(pl.col("minutes") > 0).then("minutes")
        rates = profiles.select(
            ((pl.col(key) if key in profiles.columns else pl.lit(None, pl.Float64)) * 90 / minutes).alias(key)
            for key in self.keys
        )
        return np.asarray(np.log(rates.to_numpy() + self.floors))

    def chances(self, logs: Array, listings: Array, minutes: Array) -> Array:
        """A rate that is missing is estimated from the others. A short season is drawn toward its listing."""
        apart = logs - self.means[listings]
        patterns, numbers = np.unique(np.packbits(np.isnan(apart), axis=1), axis=0, return_inverse=True)
        for number, pattern in enumerate(np.unpackbits(patterns, axis=1, count=len(self.keys)).astype(bool)):
            rows, known = numbers.ravel() == number, ~pattern
            slopes = np.linalg.solve(self.covariance[np.ix_(known, known)], self.covariance[known])
            apart[rows] = apart[np.ix_(rows, known)] @ slopes
        trust = np.minimum(minutes / (minutes + _HALF_TRUSTED) * (1 + _HALF_TRUSTED / _TRUSTED), 1)
        scores = (self.means[listings] + trust[:, None] * apart) @ self.weights + self.offsets[listings]
        # A man who is listed in the field is no keeper, however odd his numbers.
        scores[np.ix_(self.listings[listings] != "", self.roles == "GK")] = -np.inf
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def _shipped() -> RoleModel:
    with resources.files(__package__).joinpath("roles.npz").open("rb") as file:
        return RoleModel(**np.load(file))


def with_roles(profiles: pl.DataFrame) -> pl.DataFrame:
    """`positions` from the numbers, in the seasons whose tables have enough of them."""
    model = _shipped()
    known = [pl.col(key).is_not_null() for key in model.keys if key in profiles.columns]
    places = {str(listing): place for place, listing in enumerate(model.listings) if listing != "GK"}
    facts = profiles.select(
        "season",
        pl.col("minutes").fill_null(0),
        listing=pl.col("positions")
        .list.join(",")
        .replace_strict(places, default=None, return_dtype=pl.Int64),
        enough=(pl.sum_horizontal(0, *known) >= _FEWEST_RATES) & (pl.col("minutes") > 0).fill_null(False),
    )
    # Among fine positions, one man left as `FW` would have no peers.
    can_tell = pl.col("enough") | (
        (pl.col("listing") != places[""]) & (pl.col("enough").mean().over("season") > 0.5)
    )
    rows = facts.select(can_tell & pl.col("listing").is_not_null()).to_series().arg_true()
    if rows.is_empty():
        return profiles
    chances = model.chances(
        model.logs(profiles[rows]), facts["listing"][rows].to_numpy(), facts["minutes"][rows].to_numpy()
    )
    order = np.argsort(-chances, axis=1)
    is_second = chances[np.arange(len(rows)), order[:, 1]] >= _SECOND_POSITION
    found = np.char.add(
        model.roles[order[:, 0]], np.where(is_second, np.char.add(",", model.roles[order[:, 1]]), "")
    )
    inferred = pl.repeat(None, profiles.height, dtype=pl.String, eager=True).scatter(rows, found.tolist())
    return profiles.with_columns(positions=inferred.str.split(",").fill_null(profiles["positions"]))
