"""Next season's level and share of the minutes, and the chance that a move works out."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.calibration.logistic import expit, fit_logistic, logit
from scoutline.models.projection.circumstances import Circumstances, ageing
from scoutline.models.projection.regression import TAILS, fit_interval, ridge, trust, usual_error
from scoutline.models.projection.seasons import REGULAR_SHARE, Moves, Seasons

# The level needed is that of the club's usual regular, less this much score. Four regulars in five have it.
NEEDED_BELOW_CLUB = 0.4
SHARE_KNOTS = np.linspace(0.05, 0.85, 9)
_STRENGTH, _LOGISTIC_STRENGTH = 10.0, 3.0


@dataclass(frozen=True)
class Standing:
    """A row for each move. Scores are NaN for a man without a level."""

    score: Array
    error: Array  # The usual size of its error.
    share: Array
    chance: Array


@dataclass(frozen=True)
class StandingModel:
    level: Array
    level_interval: Array
    curve: Array  # A year's change in the score, by age alone.
    share: Array
    share_bounds: Array  # By staying or moving, by lower or upper bound, and by `SHARE_KNOTS`.
    chance: Array

    def predict(self, seasons: Seasons, moves: Moves, now: Circumstances) -> Standing:
        inputs = _inputs(seasons, moves, now)
        score = seasons["score"][moves.rows] + inputs @ self.level
        error, share = usual_error(_doubts(now), self.level_interval[:-2]), expit(inputs @ self.share)
        return Standing(score, error, share, expit(_odds(moves, now, score, error, share) @ self.chance))

    def a_year_older(self, age: Array) -> Array:
        """What a year does to the score at that age."""
        return np.asarray(ageing(age) @ self.curve)

    def share_interval(self, share: Array, stays: Array) -> Array:
        bounds = [[np.interp(share, SHARE_KNOTS, bound) for bound in both] for both in self.share_bounds]
        low, high = np.where(stays, *bounds)
        return np.array([np.minimum(low, share), np.maximum(high, share)])

    def refitted(self, seasons: Seasons, moves: Moves, after: Array) -> "StandingModel":
        now = Circumstances.of(seasons, moves)
        inputs, doubts, played = _inputs(seasons, moves, now), _doubts(now), seasons["share"][after]
        change = seasons["score"][after] - seasons["score"][moves.rows]
        level = ridge(inputs, change, now.one, self.level, _STRENGTH)
        interval = fit_interval(doubts, change - inputs @ level, self.level_interval)
        share = _logistic(inputs, played, self.share)
        expected = expit(inputs @ share)
        bounds = [
            _bounds(expected[moves.stays == stays], played[moves.stays == stays], prior)
            for stays, prior in zip((True, False), self.share_bounds, strict=True)
        ]
        score = seasons["score"][moves.rows] + inputs @ level
        odds = _odds(moves, now, score, usual_error(doubts, interval[:-2]), expected)
        chance = _logistic(odds, worked_out(seasons, moves, after), self.chance)
        curve = ridge(
            np.column_stack([now.ageing, now.one]), change, now.one, np.append(self.curve, 0), _STRENGTH
        )
        return StandingModel(level, interval, curve[:-1], share, np.array(bounds), chance)


def worked_out(seasons: Seasons, moves: Moves, after: Array) -> Array:
    is_regular = seasons["share"][after] >= REGULAR_SHARE
    return np.asarray(is_regular & (seasons["score"][after] >= moves.club_score - NEEDED_BELOW_CLUB))


def _inputs(seasons: Seasons, moves: Moves, now: Circumstances) -> Array:
    def his(column: str) -> Array:
        return seasons[column][moves.rows]

    form = np.nan_to_num(his("season_score") - his("score")).clip(-2, 2)
    rival = np.nan_to_num(his("score") - seasons.best_rival(moves)).clip(-1.5, 1.5)
    new_league = moves.edition != his("edition")
    either = [
        *[now.one, now.lead, now.lead.clip(max=0), now.share, his("usual_share") - his("share"), rival],
        *[form, now.thinness, now.thinness * now.lead, now.league_step, now.club_step, now.standing],
    ]
    return np.column_stack(
        [
            now.ageing,
            *(part * term for term in either for part in (now.one, now.moves)),
            *[now.promotion, now.unknown_club, now.moves * new_league, now.moves * now.ageing[:, 1]],
            now.ageing[:, 1] * now.share,
        ]
    )


def _doubts(now: Circumstances) -> Array:
    return np.column_stack(
        [
            now.one,
            now.moves,
            now.thinness,
            now.moves * np.abs(now.lead),
            now.ageing[:, 1],
            np.abs(now.league_step),
        ]
    )


def _odds(moves: Moves, now: Circumstances, score: Array, error: Array, share: Array) -> Array:
    margin = np.nan_to_num(score - moves.club_score + NEEDED_BELOW_CLUB) / error
    # Once he is surely good enough, more of it does not help.
    terms = [now.one, -np.logaddexp(0, -margin), np.tanh(margin / 2), logit(share)]
    return np.column_stack([part * term for term in terms for part in (now.one, now.moves)])


def _logistic(inputs: Array, outcomes: Array, prior: Array) -> Array:
    return np.asarray(prior + fit_logistic(inputs, outcomes * 1.0, _LOGISTIC_STRENGTH, inputs @ prior))


def _bounds(expected: Array, played: Array, prior: Array) -> Array:
    bounds = prior.copy()
    for number, knot in enumerate(SHARE_KNOTS):
        if len(near := played[np.abs(expected - knot) <= 0.06]):
            bounds[:, number] += trust(10 * len(near)) * (np.quantile(near, TAILS) - prior[:, number])
    return bounds
