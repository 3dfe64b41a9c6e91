"""His share of the minutes next season, and the chance that he is a regular."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.calibration.logistic import expit, fit_logistic
from scoutline.models.projection.circumstances import Circumstances
from scoutline.models.projection.regression import TAILS, fit_interval, trust, usual_error
from scoutline.models.projection.seasons import Moves, Seasons

SHARE_KNOTS = np.linspace(0.05, 0.85, 9)
_STRENGTH = 3.0


@dataclass(frozen=True)
class PlayingTimeModel:
    share: Array
    share_bounds: Array  # By staying or moving, by lower or upper bound, and by `SHARE_KNOTS`.
    chance: Array
    level_interval: Array  # A move tests him anew, so his next level is less sure.

    def predict(self, seasons: Seasons, moves: Moves, now: Circumstances) -> tuple[Array, Array]:
        """The share and the chance. Both are NaN for a player without a level."""
        inputs, unrated = _inputs(seasons, moves, now), 0 * seasons["score"][moves.rows]
        return expit(inputs @ self.share) + unrated, expit(inputs @ self.chance) + unrated

    def share_interval(self, share: Array, stays: Array) -> Array:
        bounds = [[np.interp(share, SHARE_KNOTS, bound) for bound in both] for both in self.share_bounds]
        low, high = np.where(stays, *bounds)
        return np.array([np.minimum(low, share), np.maximum(high, share)])

    def level_margins(self, seasons: Seasons, moves: Moves, now: Circumstances) -> Array:
        """From the expected score to each end of its interval."""
        return np.outer(
            self.level_interval[-2:], usual_error(_doubts(seasons, moves, now), self.level_interval[:-2])
        )

    def refitted(self, seasons: Seasons, moves: Moves, after: Array) -> "PlayingTimeModel":
        now = Circumstances.of(seasons, moves)
        inputs, played = _inputs(seasons, moves, now), seasons["share"][after]
        share, chance = (
            _logistic(inputs, played, self.share),
            _logistic(inputs, played >= REGULAR_SHARE, self.chance),
        )
        expected = expit(inputs @ share)
        bounds = [
            _bounds(expected[moves.stays == stays], played[moves.stays == stays], prior)
            for stays, prior in zip((True, False), self.share_bounds, strict=True)
        ]
        errors = seasons["score"][after] - seasons["next_score"][moves.rows]
        interval = fit_interval(_doubts(seasons, moves, now), errors, self.level_interval)
        return PlayingTimeModel(share, np.array(bounds), chance, interval)


def _inputs(seasons: Seasons, moves: Moves, now: Circumstances) -> Array:
    def own(column: str) -> Array:
        return seasons[column][moves.rows]

    form = np.nan_to_num(own("season_score") - own("score")).clip(-2, 2)
    rival = np.nan_to_num(own("next_score") - seasons.best_rival(moves)).clip(-1.5, 1.5)
    either = [
        *[now.one, now.lead, now.lead.clip(max=0), now.share, own("usual_share") - own("share"), rival],
        *[form, now.thinness, now.thinness * now.lead, now.league_step, now.club_step, now.club_edge],
    ]
    new_league, strong = moves.edition != own("edition"), (moves.league_score + 1).clip(0, 1)
    return np.column_stack(
        [
            now.ageing,
            *(part * term for term in either for part in (now.one, now.moves)),
            *(now.moves * term for term in (new_league, now.ageing[:, 1], strong, strong * now.lead)),
            *[now.promotion, now.unknown_club, now.ageing[:, 1] * now.share],
        ]
    )


def _doubts(seasons: Seasons, moves: Moves, now: Circumstances) -> Array:
    spread = np.nan_to_num(seasons["next_spread"][moves.rows])
    return np.column_stack([now.one, spread, now.moves, now.moves * np.abs(now.lead), now.ageing[:, 1]])


def _logistic(inputs: Array, outcomes: Array, prior: Array) -> Array:
    return np.asarray(prior + fit_logistic(inputs, outcomes * 1.0, _STRENGTH, inputs @ prior))


def _bounds(expected: Array, played: Array, prior: Array) -> Array:
    bounds = prior.copy()
    for number, knot in enumerate(SHARE_KNOTS):
        if len(near := played[np.abs(expected - knot) <= 0.06]):
            bounds[:, number] += trust(10 * len(near)) * (np.quantile(near, TAILS) - prior[:, number])
    return bounds
