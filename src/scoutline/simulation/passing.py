"""Whom a pass is meant for, whether it arrives, and what becomes of it."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.pitch import LENGTH
from scoutline.simulation import contests
from scoutline.simulation.shooting import foot_used
from scoutline.simulation.state import (
    CODES,
    KEEPER,
    MIDDLE,
    OPEN_PLAY,
    SET_PIECE,
    SUBTYPE,
    Matches,
    logistic,
    on_pitch,
)


@dataclass(frozen=True)
class _Aim:
    slot: Array
    x: Array
    y: Array


def _others(game: Matches, m: Array, appeal: Array) -> Array:
    weights = np.exp(appeal) * game.attackers("present", m)
    weights[np.arange(len(m)), game.holder[m]] = 0
    return game.pick(weights)


def _aim_at_feet(game: Matches, m: Array) -> _Aim:
    x, y, restart = game.x[m], game.y[m], game.restart[m]
    spots_x, spots_y = game.shape(m, game.side[m], x, y)
    scatter = game.rng.standard_normal((2, *spots_x.shape), dtype=np.float32) * game.attackers("roaming", m)
    # Good movement finds room further forward; near goal everyone closes in on it.
    spots_x = spots_x + 6 * scatter[0] + 0.4 * game.attackers("movement", m)
    narrowing = 1 - 0.011 * np.maximum(spots_x - 72, 0)
    spots_x, spots_y = on_pitch(spots_x, MIDDLE + (spots_y - MIDDLE) * narrowing + 6 * scatter[1])
    gain = spots_x - x[:, None]
    metres = np.hypot(gain, spots_y - y[:, None])
    urge = 0.016 + 0.011 * game.own("directness", m) + 0.004 * game.own("passing", m)
    urge += 0.06 * (game.clock[m] < game.counter_until[m]) - 0.2 * (restart == SET_PIECE["kick_off"])
    reach = 9.5 * np.exp(0.14 * game.own("range", m))
    keeper = game.holder[m] == KEEPER
    reach = np.where(
        keeper, 2.2 * reach, np.where((restart == SET_PIECE["throw_in"]) | game.in_air[m], 5, reach)
    )
    wanted = 0.17 * game.attackers("involvement", m) + 0.08 * game.attackers("movement", m)
    appeal = wanted + urge[:, None] * gain - metres / reach[:, None] - 3 * (metres < 6)
    slot = _others(game, m, appeal - 0.6 * contests.in_box(spots_x, spots_y))
    rows = np.arange(len(m))
    return _Aim(slot, spots_x[rows, slot], spots_y[rows, slot])


def _aim_at_box(game: Matches, m: Array) -> _Aim:
    # Centre-backs come up for a dead ball.
    forward = np.where(game.restart[m] == OPEN_PLAY, 0.07, 0.005)[:, None] * game.attackers("depth", m)
    appeal = forward + 0.3 * game.attackers("heading", m) + 0.15 * game.attackers("movement", m)
    appeal[:, KEEPER] = -np.inf
    return _Aim(_others(game, m, appeal), *on_pitch(95.5 + game.noise(m, 3.2), MIDDLE + game.noise(m, 5.5)))


def play_pass(game: Matches, m: Array, cross: Array) -> None:
    feet, box = _aim_at_feet(game, m[~cross]), _aim_at_box(game, m[cross])
    m, cross = np.concatenate([m[~cross], m[cross]]), np.sort(cross)
    aim = _Aim(np.append(feet.slot, box.slot), np.append(feet.x, box.x), np.append(feet.y, box.y))
    restart, side, headed = game.restart[m], game.side[m], game.in_air[m]
    live = restart == OPEN_PLAY
    gain = aim.x - game.x[m]
    metres = np.hypot(gain, aim.y - game.y[m])
    high = game.chance(m, np.where(cross, np.where(live, 0.65, 0.95), logistic((metres - 36) / 5)))
    through = live & ~cross & ~headed & (gain > 10) & (aim.x > 80)
    through &= game.chance(m, logistic(-1.3 + 0.3 * game.own("passing", m)))
    pressed = _press(game, m, live)

    rival = game.nearest_defender(m, aim.x, aim.y)
    skill = 0.18 * game.own("passing", m) + 0.05 * game.traits["movement"][m, side, aim.slot]
    risk = 0.024 * metres + 0.5 * high + 0.03 * np.maximum(gain, 0) + 0.045 * np.maximum(aim.x - 65, 0)
    risk += 1.15 * cross + 0.7 * through + 0.5 * pressed + 0.9 * headed
    arrives = game.chance(m, logistic(2.85 + skill - 0.14 * game.rival("defending", m, rival) - risk))
    arrives |= restart == SET_PIECE["kick_off"]

    by_hand = (game.holder[m] == KEEPER) & live & (game.supply[m] < 0) & ~high
    subtype = np.select(
        [cross, headed, restart == SET_PIECE["throw_in"], by_hand, through, high & (gain > 40), high],
        [SUBTYPE[name] for name in ("cross", "head", "hand", "hand", "smart", "launch", "high")],
        SUBTYPE["simple"],
    )
    rows = game.record(
        m,
        "pass",
        subtype=subtype,
        set_piece=restart,
        body_part=np.where(subtype == SUBTYPE["hand"], CODES["body_part"]["other"], foot_used(game, m)),
        end_x=aim.x,
        end_y=aim.y,
        success=arrives,
        recipient=np.where(arrives, game.lineup[m, side, aim.slot], -1),
        high=high,
        through_ball=through,
        cut_back=cross & live & ~high & (gain < 0),
        under_pressure=pressed,
        dangerous_loss=~arrives & (aim.x < 25),
    )
    game.restart[m] = OPEN_PLAY
    game.move_ball(m, aim.x, aim.y, 1.2 + metres / 16 + game.rng.exponential(0.85, len(m)))
    game.holder[m], game.supply[m] = aim.slot, np.where(arrives, rows, -1)
    game.in_space[m] = arrives & through
    contested = high & (aim.slot != KEEPER) & game.chance(m, 0.42)
    game.in_air[m] = arrives & high & (cross | contested)
    rival[contested] = _aerial_duel(game, m[contested], arrives[contested])
    offside = ~arrives & ~contested & live & (gain > 8) & (aim.x > 65) & game.chance(m, 0.1 + 0.2 * through)
    _offside(game, m[offside])
    lost = ~arrives & ~offside
    _stray(game, m[lost], rival[lost], rows[lost], contested[lost])


def _press(game: Matches, m: Array, live: Array) -> Array:
    eagerness = game.defenders("pressing", m)[:, 1:].mean(axis=1)
    pressed = live & game.chance(m, 0.1 * np.exp(0.4 * eagerness))
    closed = m[pressed]
    game.record_rival(closed, game.nearest_defender(closed, game.x[closed], game.y[closed]), "pressure")
    return np.asarray(pressed)


def _aerial_duel(game: Matches, m: Array, wins: Array) -> Array:
    """The outcome is settled already, so a weaker header of the ball is likelier to be the man beaten."""
    first, second = (game.nearest_defender(m, game.x[m], game.y[m], "heading") for _ in range(2))
    first_is_better = game.rival("heading", m, first) > game.rival("heading", m, second)
    rival = np.where(first_is_better != wins, first, second)
    game.record(m, "duel", subtype="aerial", success=wins, won=wins)
    game.record_rival(m, rival, "duel", subtype="aerial", success=~wins, won=~wins)
    return rival


def _offside(game: Matches, m: Array) -> None:
    if len(m):
        game.record(m, "offside")
        game.turn_over(m, KEEPER)
        game.stop(m, "free_kick", 22)


def _stray(game: Matches, m: Array, rival: Array, rows: Array, headed_away: Array) -> None:
    """What becomes of a pass that does not arrive."""
    x, off_centre = game.x[m], np.abs(game.y[m] - MIDDLE)
    out = ~headed_away & game.chance(m, np.where(off_centre > 19, 0.62, 0.06))
    behind = ~headed_away & ~out & game.chance(m, 0.2 * (x > 90))
    keeper_range = 0.2 * np.exp(
        0.2 * game.rival("keeping", m, KEEPER) + 0.2 * game.rival("advance", m, KEEPER)
    )
    claimed = ~(headed_away | out | behind) & (x > 83) & (off_centre < 20) & game.chance(m, keeper_range)
    contests.throw_in(game, m[out])
    contests.goal_kick(game, m[behind])
    exit_kind = np.where(x[claimed] < LENGTH - 16.5, SUBTYPE["sweep"], SUBTYPE["claim"])
    game.record_rival(m[claimed], KEEPER, "keeper_action", subtype=exit_kind, success=True)
    game.turn_over(m[claimed], KEEPER)
    game.clock[m[claimed]] += 7

    rest = ~(out | behind | claimed)
    m, rival, rows, headed_away = m[rest], rival[rest], rows[rest], headed_away[rest]
    cleared = game.chance(m, 0.9 * logistic((game.x[m] - 80) / 4))
    game.turn_over(m[cleared], rival[cleared])
    contests.clear(game, m[cleared])
    second_ball = ~cleared & (headed_away | game.chance(m, 0.1))
    contests.loose_ball(game, m[second_ball])

    taken = ~(cleared | second_ball)
    m, rival, rows = m[taken], rival[taken], rows[taken]
    cut_out = game.chance(m, logistic(-0.5 + 0.25 * game.rival("defending", m, rival)))
    block = ~cut_out & game.chance(m, 0.2)
    game.log["blocked"][rows] = block
    game.record_rival(
        m, rival, "touch", interception=cut_out, block=block, recovery=~(cut_out | block), success=True
    )
    game.turn_over(m, rival)
    game.clock[m] += 1.5
