"""What leagues, clubs and positions do to a player's numbers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.groups import wide_group_sums
from scoutline.models.projection.measures import Measures
from scoutline.models.projection.seasons import JOBS, Seasons

# In minutes: the most that one man counts for, and the weight of the wider mean in a narrower one.
_FULL_WEIGHT, _LEAGUE_PRIOR, _CLUB_PRIOR, _POSITION_PRIOR = 2500, 3000, 4000, 1500
REGULAR_MINUTES = 900


@dataclass(frozen=True)
class Setting:
    """For each player and metric: what is usual in his position there, and what the club adds to that."""

    league: Array
    club: Array  # As all its players do, each in proportion to what is usual for him.
    position: Array  # As its men in his position do.


@dataclass(frozen=True)
class Settings:
    """Sums from which one man can be left out, so that he is never his own setting. Only arrays."""

    usual: Array  # By job and metric.
    spread: Array  # Of each metric, among the regulars of one league and position.
    chance: Array  # Its variance by chance in one unit of exposure, over the square of that spread.
    league: Array  # By edition, job and metric.
    club_sums: Array  # By squad and metric.
    club_weights: Array
    position_keys: Array  # Each stands for a squad and a job.
    position_sums: Array
    position_weights: Array

    @classmethod
    def of(cls, profiles: pl.DataFrame, rows: Array, seasons: Seasons, measures: Measures) -> "Settings":
        """Learned from those `rows` of the profiles."""
        rates = measures.rates(profiles[rows])
        values, known = np.nan_to_num(measures.modelled(rates)), np.isfinite(rates)
        weights = _weights(seasons, rows)
        job, edition, squad = (seasons[name][rows] for name in ("job", "edition", "squad"))
        editions, squads = seasons["edition"].max() + 1, seasons["squad"].max() + 1

        def sums(groups: Array, of: Array, size: int) -> Array:
            return wide_group_sums(groups, of, size, weights=weights)

        overall = weights @ values / (weights @ known).clip(1)
        usual = (sums(job, values, len(JOBS)) + overall) / (sums(job, known, len(JOBS)) + 1)
        cells, size = edition * len(JOBS) + job, editions * len(JOBS)
        gaps = sums(cells, known * (values - usual[job]), size) / (sums(cells, known, size) + _LEAGUE_PRIOR)
        league = usual + gaps.reshape(editions, len(JOBS), -1)

        expected = league[edition, job]
        residuals, sizes = known * (values - expected), known * measures.size(expected)
        regular = (
            seasons["minutes"][rows] >= min(REGULAR_MINUTES, np.median(seasons["minutes"][rows]))
        ) * 1.0
        spread = np.sqrt(regular @ residuals**2 / (regular @ known).clip(1)).clip(1e-6)
        typical = weights @ np.nan_to_num(rates) / (weights @ known).clip(1)
        keys, places = np.unique(squad.astype(np.int64) * len(JOBS) + job, return_inverse=True)
        prior = _CLUB_PRIOR * (weights @ sizes**2 / weights.sum()) + 1e-9
        return cls(
            usual.astype(np.float32),
            spread.astype(np.float32),
            (measures.chance(typical, spread) / spread**2).astype(np.float32),
            league.astype(np.float32),
            sums(squad, residuals * sizes, squads),
            (sums(squad, sizes**2, squads) + prior).astype(np.float32),
            keys,
            sums(places, residuals, len(keys)),
            np.bincount(places, weights).astype(np.float32),
        )

    def around(self, seasons: Seasons, rows: Array, values: Array, measures: Measures) -> Setting:
        """The settings in which these profiles were made, without the men themselves."""
        job, squad = seasons["job"][rows], seasons["squad"][rows]
        league = self.league[seasons["edition"][rows], job]
        own = _weights(seasons, rows)[:, None]
        residuals, size = np.nan_to_num(values - league), measures.size(league)
        his_size = np.isfinite(values) * size
        club = (self.club_sums[squad] - own * residuals * his_size) / (
            self.club_weights[squad] - own * his_size**2
        ).clip(1e-9)
        sums, weights = self._position(squad, job)
        return Setting(
            league, club * size, (sums - own * residuals) / ((weights - own).clip(0) + _POSITION_PRIOR)
        )

    def at(
        self, edition: Array, squad: Array, job: Array, known_league: Array, measures: Measures
    ) -> Setting:
        """The settings that newcomers would find. An unknown league is taken as the one that he knows."""
        league = np.where(edition[:, None] >= 0, self.league[edition, job], known_league)
        club = (squad[:, None] >= 0) * self.club_sums[squad] / self.club_weights[squad]
        sums, weights = self._position(squad, job)
        return Setting(league, club * measures.size(league), sums / (weights + _POSITION_PRIOR))

    def _position(self, squad: Array, job: Array) -> tuple[Array, Array]:
        keys = squad.astype(np.int64) * len(JOBS) + job
        places = np.searchsorted(self.position_keys, keys).clip(max=len(self.position_keys) - 1)
        found = (self.position_keys[places] == keys)[:, None]
        return found * self.position_sums[places], found * self.position_weights[places, None]


def _weights(seasons: Seasons, rows: Array) -> Array:
    return np.minimum(seasons["minutes"][rows], _FULL_WEIGHT).astype(np.float32)
