"""Running with the ball, duels, fouls and loose balls."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.pitch import BOX_DEPTH, BOX_WIDTH, LENGTH, WIDTH
from scoutline.simulation.state import CODES, KEEPER, MIDDLE, Matches, logistic, on_pitch

_FEWEST_PLAYERS = 9  # The referee keeps his cards in his pocket below this.


def in_box(x: Array, y: Array) -> Array:
    return np.asarray((x >= LENGTH - BOX_DEPTH) & (np.abs(y - MIDDLE) <= BOX_WIDTH / 2))


def carry(game: Matches, m: Array) -> None:
    x, y = game.x[m], game.y[m]
    metres = 5 + game.rng.exponential(4.5, len(m)) * np.exp(
        0.1 * (game.own("carrying", m) + game.own("control", m))
    )
    metres = np.minimum(metres, 5 + 0.4 * (LENGTH - x))
    # Near goal he heads for it, unless he is one to stay wide.
    inward = np.arctan2(MIDDLE - y, LENGTH - x) * (0.6 - 0.2 * game.own("width", m))
    heading = inward + game.noise(m, 0.8)
    end_x, end_y = on_pitch(x + metres * np.cos(heading), y + metres * np.sin(heading))
    game.record(m, "carry", end_x=end_x, end_y=end_y, success=True)
    game.move_ball(m, end_x, end_y, 0.8 + metres / 4.5)


def miscontrol(game: Matches, m: Array) -> None:
    game.record(m, "touch", miscontrol=True, success=False, dangerous_loss=game.x[m] < 25)
    game.move_ball(m, game.x[m] + game.noise(m, 3), game.y[m] + game.noise(m, 3), 1.5)
    recover(game, m, game.nearest_defender(m, game.x[m], game.y[m]))


def recover(game: Matches, m: Array, slot: Array) -> None:
    """An opponent gathers the ball."""
    game.record_rival(m, slot, "touch", recovery=True, success=True)
    game.turn_over(m, slot)
    game.clock[m] += 1.5


def ground_duel(game: Matches, m: Array, take_on: Array) -> None:
    """He tries to beat his man, or only to keep the ball from him."""
    rival = game.nearest_defender(m, game.x[m], game.y[m])
    edge = 0.22 * (game.own("control", m) - game.rival("defending", m, rival))
    wins = game.chance(m, logistic(edge + np.where(take_on, 0.25, 0.65)))
    feint = take_on & game.chance(m, 0.15)
    risky = ~wins & (game.x[m] < 30)
    both = {"take_on": take_on}
    game.record(
        m, "duel", subtype="attacking", success=wins, won=wins, feint=feint, dangerous_loss=risky, **both
    )
    sliding = game.chance(m, logistic(-2.2 + 0.5 * game.rival("fouling", m, rival)))
    game.record_rival(
        m, rival, "duel", subtype="defending", success=~wins, won=~wins, tackle=~wins, sliding=sliding, **both
    )
    game.clock[m] += 1.2
    care = np.where(in_box(game.x[m], game.y[m]), -1.5, 0)
    fouled = wins & game.chance(m, logistic(-0.4 + care + 0.35 * game.rival("fouling", m, rival)))
    past = m[wins & take_on & ~fouled]
    game.in_space[past] = True
    carry(game, past)
    game.turn_over(m[~wins], rival[~wins])
    lost = m[~wins]
    throw_in(game, lost[game.chance(lost, 0.35) & (np.abs(game.y[lost] - MIDDLE) > 22)])
    if fouled.any():
        _foul(game, m[fouled], rival[fouled])


def _foul(game: Matches, m: Array, rival: Array) -> None:
    side = 1 - game.side[m]
    booked = game.booked[m, side, rival]
    may_go = game.defenders("present", m).sum(axis=1) > _FEWEST_PLAYERS
    yellow = game.chance(m, np.where(booked, 0.05 * may_go, 0.16))
    red = ~yellow & game.chance(m, 0.003 * may_go)
    cards = CODES["card"]
    card = np.select(
        [red, yellow & booked, yellow], [cards["red"], cards["second_yellow"], cards["yellow"]], -1
    )
    game.record_rival(m, rival, "foul", card=card, recipient=game.lineup[m, game.side[m], game.holder[m]])
    game.booked[m, side, rival] |= yellow
    off = red | (yellow & booked)
    game.sent_off_at[m[off], side[off], rival[off]] = game.clock[m[off]]
    game.traits["present"][m[off], side[off], rival[off]] = 0
    penalty = in_box(game.x[m], game.y[m])
    game.stop(m[penalty], "penalty", 70)
    game.stop(m[~penalty], "free_kick", 30)


def loose_ball(game: Matches, m: Array) -> None:
    """A man of each side goes for it."""
    rival = game.nearest_defender(m, game.x[m], game.y[m])
    game.give_to(m, game.nearest_attacker(m, "pressing"))
    wins = game.chance(m, logistic(0.2 * (game.own("defending", m) - game.rival("defending", m, rival))))
    game.record(m, "duel", subtype="loose", success=wins, won=wins)
    game.record_rival(m, rival, "duel", subtype="loose", success=~wins, won=~wins)
    game.turn_over(m[~wins], rival[~wins])
    game.clock[m] += 1.5


def clear(game: Matches, m: Array) -> None:
    """The man on the ball, near his own goal, gets rid of it."""
    own_goal = game.chance(m, 0.006 * (game.x[m] < 11))
    behind = ~own_goal & game.chance(m, 0.3 * (game.x[m] < 16))
    x, y = on_pitch(game.x[m] + game.rng.uniform(12, 40, len(m)), game.y[m] + game.noise(m, 14))
    end_x = np.where(own_goal | behind, 0, x)
    game.record(m, "clearance", end_x=end_x, end_y=y, success=~(own_goal | behind), own_goal=own_goal)
    conceded = m[own_goal]
    game.goals[conceded, 1 - game.side[conceded]] += 1
    game.stop(conceded, "kick_off", 55)
    game.turn_over(m[behind], KEEPER)
    game.stop(m[behind], "corner", 28)
    away = ~(own_goal | behind)
    m = m[away]
    game.move_ball(m, x[away], y[away], 3.0)
    out = np.abs(game.y[m] - MIDDLE) > 22
    throw_in(game, m[out])
    loose_ball(game, m[~out])


def throw_in(game: Matches, m: Array) -> None:
    """The side in possession has put the ball out."""
    game.y[m] = np.where(game.y[m] < MIDDLE, 0, WIDTH)
    game.turn_over(m, KEEPER)
    game.stop(m, "throw_in", 15)


def goal_kick(game: Matches, m: Array) -> None:
    game.turn_over(m, KEEPER)
    game.stop(m, "goal_kick", 27)
