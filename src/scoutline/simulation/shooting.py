"""Shots, their true chance of scoring, and what follows them."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.pitch import GOAL_WIDTH, LENGTH
from scoutline.simulation import contests
from scoutline.simulation.state import CODES, KEEPER, MIDDLE, OPEN_PLAY, SET_PIECE, SUBTYPE, Matches, logistic

PENALTY_XG = 0.76
_BODY = CODES["body_part"]


def true_xg(
    x: Array,
    y: Array,
    *,
    header: Array,
    weak_foot: Array,
    through_ball: Array,
    cross: Array,
    counter_attack: Array,
    free_kick: Array,
) -> Array:
    """The chance that a shot scores when shooter and keeper are equally good. Penalties apart."""
    depth, across = LENGTH - x, y - MIDDLE
    angle = np.arctan2(GOAL_WIDTH * depth, depth**2 + across**2 - (GOAL_WIDTH / 2) ** 2)
    situation = 0.55 * through_ball + 0.35 * counter_attack + 0.75 * free_kick - 0.25 * cross
    return logistic(
        -1.26 + 1.4 * angle - 0.115 * np.hypot(depth, across) - 0.85 * header - 0.25 * weak_foot + situation
    )


def foot_used(game: Matches, m: Array) -> Array:
    left = game.own("left_footed", m) ^ game.chance(m, 0.18)
    return np.where(game.in_air[m], _BODY["head"], np.where(left, _BODY["left_foot"], _BODY["right_foot"]))


def shoot(game: Matches, m: Array) -> None:
    restart, supply = game.restart[m], game.supply[m]
    penalty, supplied = restart == SET_PIECE["penalty"], supply >= 0
    body = foot_used(game, m)
    other_foot = np.where(game.own("left_footed", m), _BODY["right_foot"], _BODY["left_foot"])
    xg = true_xg(
        game.x[m],
        game.y[m],
        header=game.in_air[m],
        weak_foot=body == other_foot,
        through_ball=supplied & game.log["through_ball"][supply],
        cross=supplied & (game.log["subtype"][supply] == SUBTYPE["cross"]),
        counter_attack=game.clock[m] < game.counter_until[m],
        free_kick=restart == SET_PIECE["free_kick"],
    )
    xg = np.where(penalty, PENALTY_XG, xg)
    edge = 0.08 * (game.own("finishing", m) - game.rival("keeping", m, KEEPER))
    goal = game.chance(m, logistic(np.log(xg / (1 - xg)) + edge))
    blocked = ~goal & ~penalty & game.chance(m, np.where(game.in_air[m], 0.08, 0.32))
    saved = ~goal & ~blocked & game.chance(m, 0.35 + 0.45 * xg)
    on_target = goal | saved
    game.record(
        m,
        "shot",
        set_piece=restart,
        body_part=body,
        provider_xg=xg,
        goal=goal,
        success=on_target,
        on_target=on_target,
        blocked=blocked,
        # Like a real provider's tag, it is given with the outcome in view.
        big_chance=game.chance(m, np.minimum(1.3 * xg + 0.45 * goal, 1)),
    )
    game.log["assist"][supply[supplied & goal]] = True
    game.log["key_pass"][supply[supplied & ~goal]] = True
    game.restart[m] = OPEN_PLAY
    game.clock[m] += 1
    faced = m[on_target]
    reflex = np.where(xg[on_target] > 0.15, SUBTYPE["reflex"], -1)
    spot = {"x": game.rng.uniform(0.5, 3.5, len(faced)), "y": MIDDLE + game.noise(faced, 1.5)}
    game.record_rival(faced, KEEPER, "save", subtype=reflex, success=saved[on_target], **spot)
    stopped = m[blocked]
    blocker = game.nearest_defender(stopped, game.x[stopped] + 3, game.y[stopped])
    game.record_rival(stopped, blocker, "touch", block=True, success=True)

    scored = m[goal]
    game.goals[scored, game.side[scored]] += 1
    game.turn_over(scored, KEEPER)
    game.stop(scored, "kick_off", 55)
    contests.goal_kick(game, m[~on_target & ~blocked])
    corner = (saved | blocked) & game.chance(m, 0.36)
    game.stop(m[corner], "corner", 28)
    held = saved & ~corner & game.chance(m, logistic(1 + 0.3 * game.rival("keeping", m, KEEPER)))
    game.move_ball(m[held], 101 + game.noise(m[held], 1.5), MIDDLE + game.noise(m[held], 3), 8.0)
    game.turn_over(m[held], KEEPER)
    rebound = m[(saved | blocked) & ~corner & ~held]
    game.move_ball(
        rebound, game.x[rebound] + game.noise(rebound, 5), game.y[rebound] + game.noise(rebound, 6), 1.5
    )
    contests.loose_ball(game, rebound)
