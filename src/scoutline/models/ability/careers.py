"""A player's spells up to each season, and how much each counts."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_sums

# Chosen on the seasons that the weights are fitted on. The results change little around these.
_KEPT_A_YEAR = 0.5
# A season in a league this much stronger or weaker counts half: after a big step he is another player.
_HALF_STEP = 1.5
# Per-90 numbers start from his peers' with the weight of this many minutes.
PRIOR_MINUTES = 600
_USUAL_MINUTES = 1500
# In his first season at a club he keeps the standing of the clubs that he came from, within a limit.
_FIRST_SEASON_WEIGHT = 0.08
_MOST_HELD_BACK = 0.5


@dataclass(frozen=True)
class Careers:
    """Every pair of a profile and a spell of the same man that ended no later."""

    profile: Array
    spell: Array
    minutes: Array
    recency: Array
    relevance: Array  # Falls with the step between that league and his present one.
    unsettled: Array  # At a club that is new to him, or with his country.

    @classmethod
    def of(cls, spells: pl.DataFrame, profiles: pl.DataFrame) -> "Careers":
        """Both have `player_id`, `time`, `league_score`; spells also `club_id`, `tournament`, `minutes`."""
        past = spells.select(
            "player_id",
            "minutes",
            "tournament",
            then="time",
            league_then="league_score",
            joined=col("time").min().over("player_id", "club_id"),
        )
        pairs = (
            profiles.select("player_id", "time", "league_score")
            .with_row_index("profile")
            .join(past.with_row_index("spell"), on="player_id", maintain_order="left_right")
            .filter(col("then") <= col("time"))
            .select(
                col("profile", "spell").cast(pl.Int64),
                "minutes",
                recency=_KEPT_A_YEAR ** (col("time") - col("then")),
                relevance=1 / (1 + ((col("league_then") - col("league_score")) / _HALF_STEP) ** 2),
                unsettled=col("tournament") | (col("time") - col("joined") < 0.75),
            )
        )
        return cls(*(column.to_numpy() for column in pairs))

    @property
    def _weights(self) -> Array:
        return np.asarray(self.minutes * self.recency * self.relevance)

    @property
    def minutes_seen(self) -> Array:
        return np.bincount(self.profile, self._weights)

    def mean(self, values: Array, prior_minutes: float = 0) -> Array:
        """Of the spells' rows of `values`, by minutes and recency."""
        return self._mean(values, self._weights, prior_minutes)

    def mean_playing_time(self, values: Array) -> Array:
        """A season on the bench says more about his place than its few minutes would."""
        return self._mean(values, self._weights * np.sqrt(_USUAL_MINUTES / self.minutes))

    def held_back(self, settings: Array) -> Array:
        """What to add to the mean of his clubs' scores, so that a move alone does not change his level."""
        settled = self.minutes * self.recency * np.where(self.unsettled, _FIRST_SEASON_WEIGHT, 1)
        gap = self._mean(settings[:, None], settled) - self.mean(settings[:, None])
        return np.asarray(gap[:, 0].clip(-_MOST_HELD_BACK, _MOST_HELD_BACK))

    def _mean(self, values: Array, weights: Array, prior: float = 0) -> Array:
        totals = group_sums(self.profile, values[self.spell] * weights[:, None])
        return np.asarray(totals / (np.bincount(self.profile, weights) + prior)[:, None])
