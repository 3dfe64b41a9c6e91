"""Playing a batch of matches: each turn of the loop is one action in every match."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.simulation import contests
from scoutline.simulation.passing import play_pass
from scoutline.simulation.shooting import shoot
from scoutline.simulation.squads import SLOTS
from scoutline.simulation.state import CODES, KEEPER, MIDDLE, OPEN_PLAY, SET_PIECE, Matches, logistic

PASS, CROSS, SHOT, CARRY, TAKE_ON, SHIELD, MISCONTROL = range(7)
_HALF = 45 * 60
_SUBSTITUTIONS = 3


def play(game: Matches) -> None:
    count = len(game.teams)
    half_lengths = _HALF + 60 * game.rng.uniform((0.5, 2), (3, 6), (count, 2))
    changes_due = _planned_changes(game)
    m = np.arange(count)
    while len(m := _blow_whistles(game, m, half_lengths)):
        dead = game.restart[m] != OPEN_PLAY
        action = np.empty(len(m), dtype=int)
        _substitute(game, m[dead], changes_due)
        action[dead] = _set_up_restart(game, m[dead])
        action[~dead] = _choose(game, m[~dead])
        passing, duelling = action <= CROSS, (action == TAKE_ON) | (action == SHIELD)
        if passing.any():
            play_pass(game, m[passing], action[passing] == CROSS)
        if duelling.any():
            contests.ground_duel(game, m[duelling], action[duelling] == TAKE_ON)
        for kind, act in ((SHOT, shoot), (CARRY, contests.carry), (MISCONTROL, contests.miscontrol)):
            if len(acting := m[action == kind]):
                act(game, acting)


def _blow_whistles(game: Matches, m: Array, half_lengths: Array) -> Array:
    """End the halves that are over, at their last event. Gives the matches that go on."""
    over = game.clock[m] - game.half_time[m] > half_lengths[m, game.period[m] - 1]
    over &= game.restart[m] != SET_PIECE["penalty"]
    if not over.any():
        return m
    ended = m[over]
    game.clock[ended] = game.log["clock"][game.next_row[ended] - 1]
    finished = over & (game.period[m] == 2)
    resting = m[over & ~finished]
    game.half_time[resting] = game.clock[resting]
    game.period[resting] = 2
    game.side[resting] = 1
    game.stop(resting, "kick_off", 1)
    return np.asarray(m[~finished])


def _planned_changes(game: Matches) -> Array:
    """When each slot's man is due to come off. Forwards are replaced most often, and keepers never."""
    shape = game.lineup.shape
    tiredness = game.traits["depth"] / 20 + game.rng.gumbel(size=shape)
    tiredness[..., KEEPER] = -np.inf
    replaced = tiredness.argsort().argsort() >= SLOTS - _SUBSTITUTIONS
    return np.where(replaced, 60 * game.rng.triangular(50, 76, 91, shape), np.inf)


def _substitute(game: Matches, m: Array, changes_due: Array) -> None:
    row, side, slot = np.nonzero(
        (changes_due[m] < game.clock[m, None, None]) & (game.traits["present"][m] > 0)
    )
    if len(row):
        game.substitute(m[row], side, slot)
        changes_due[m[row], side, slot] = np.inf


def _set_up_restart(game: Matches, m: Array) -> Array:
    """Place the ball, choose the taker, and say what he does."""
    kick_off, goal_kick, corner, penalty, free_kick = (
        game.restart[m] == SET_PIECE[name]
        for name in ("kick_off", "goal_kick", "corner", "penalty", "free_kick")
    )
    flag = np.where(game.y[m] < MIDDLE, 0.5, WIDTH - 0.5)
    x = game.x[m] = np.select([kick_off, goal_kick, corner, penalty], [LENGTH / 2, 5.5, 104.5, 94], game.x[m])
    y = game.y[m] = np.select([kick_off | goal_kick | penalty, corner], [MIDDLE, flag], game.y[m])
    shot = penalty | (free_kick & (np.hypot(LENGTH - x, y - MIDDLE) < 30) & game.chance(m, 0.6))
    cross = ~shot & (corner | (free_kick & (x > 66) & game.chance(m, 0.7)))

    depth = game.attackers("depth", m)
    technique = np.where(
        shot[:, None],
        game.attackers("finishing", m) + depth / 12,
        game.attackers("passing", m) + game.attackers("crossing", m) - game.attackers("heading", m),
    )
    eligible = (game.attackers("present", m) > 0) & (depth > 40)
    taker = np.where(
        shot | cross, np.where(eligible, technique, -np.inf).argmax(axis=1), game.nearest_attacker(m)
    )
    # Full-backs take most throws: theirs are slots 1 and 4.
    full_back = np.where(y < MIDDLE, 1, 4)
    throws = (game.restart[m] == SET_PIECE["throw_in"]) & game.chance(m, 0.8)
    taker = np.where(throws & (game.traits["present"][m, game.side[m], full_back] > 0), full_back, taker)
    game.give_to(m, np.where(goal_kick | (free_kick & (x < 20)), KEEPER, taker))
    return np.select([shot, cross], [SHOT, CROSS], PASS)


def _choose(game: Matches, m: Array) -> Array:
    """What the man on the ball does in open play. Weights are relative to a pass."""
    x, off_centre = game.x[m], np.abs(game.y[m] - MIDDLE)
    to_goal = np.hypot(LENGTH - x, 1.35 * off_centre)
    control, in_space = game.own("control", m), game.in_space[m]
    outfield = game.holder[m] != KEEPER
    on_ground = ~game.in_air[m]
    just_ran = game.log["type"][game.next_row[m] - 1] == CODES["type"]["carry"]
    appetite = 0.25 * game.own("shooting", m) + 0.07 * game.own("finishing", m) + 0.6 * in_space
    weights = np.ones((len(m), 7))
    wide_and_high = logistic((x - 80) / 4) * logistic((off_centre - 16) / 2)
    weights[:, CROSS] = 1.0 * wide_and_high * np.exp(0.4 * game.own("crossing", m))
    weights[:, SHOT] = (
        np.exp((14.2 - to_goal) / 6.5 + appetite) * (to_goal < 38) * (on_ground | (to_goal < 17))
    )
    weights[:, CARRY] = 0.22 * np.exp(0.3 * game.own("carrying", m) + 0.1 * control + in_space - 2 * just_ran)
    weights[:, TAKE_ON] = 0.042 * np.exp(0.4 * game.own("dribbling", m) + 0.12 * control + (x - 55) / 50)
    weights[:, SHIELD] = 0.07 * np.exp((x - 55) / 60)
    weights[:, MISCONTROL] = 0.022 * np.exp((x - 55) / 45 - 0.3 * control)
    weights[:, CROSS] *= on_ground
    weights[:, CARRY:] *= (on_ground & outfield)[:, None]
    return game.pick(weights)
