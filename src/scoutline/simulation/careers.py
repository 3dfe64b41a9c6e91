"""Careers: players grow and fade with age, the best move up, and the market puts a price on each."""

from dataclasses import replace

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.simulation.squads import SQUAD, World

# A year's change in ability, by age.
_AGES, _GAINS = (18, 24, 28, 35), (0.35, 0.08, 0.0, -0.35)
_DRIFT = 0.2
_MISJUDGEMENT = 0.4  # How far clubs and coaches are out about a man's ability.
_ERROR_KEPT = 0.6  # The share of the market's error that lasts another year.


def with_careers(world: World, rng: np.random.Generator, transfers: float) -> World:
    """The same first season, and others that follow from it."""
    players, (seasons, *_) = world.players, world.squads.shape
    count = len(players["ability"])
    growth, errors, holders = [np.zeros(count)], [players["price_noise"]], [np.arange(count)]
    # A place is as desirable as its club's first squad was good, and a first choice's more than a deputy's.
    appeal = players["ability"].reshape(-1, SQUAD).mean(axis=1).repeat(SQUAD) - 0.5 * (holders[0] % 2)
    for year in range(seasons - 1):
        seen = players["ability"] + growth[-1] + rng.normal(0, _MISJUDGEMENT, count)
        holders.append(_after_a_summer(rng, holders[-1], world, seen, appeal, transfers))
        gain = np.interp(players["first_age"] + year, _AGES, _GAINS)
        growth.append(growth[-1] + gain + rng.normal(0, _DRIFT, count))
        errors.append(_ERROR_KEPT * errors[-1] + np.sqrt(1 - _ERROR_KEPT**2) * rng.normal(size=count))
    squads = np.reshape(holders, world.squads.shape)
    return replace(world, squads=squads, growth=np.array(growth), price_errors=np.array(errors))


def with_rise(world: World, risers: Array, size: float) -> World:
    """The engine knows change only between seasons, so the rounds after the rise are one more season."""
    growth, pairs = world.growth[-1].copy(), world.squads[-1].reshape(-1, 2).copy()
    growth[risers] += size
    ability = world.players["ability"] + growth
    is_promoted = np.isin(pairs[:, 1], risers) & (ability[pairs[:, 1]] > ability[pairs[:, 0]])
    pairs[is_promoted] = pairs[is_promoted, ::-1]
    squads = np.concatenate([world.squads, pairs.reshape(world.squads[-1:].shape)])
    return replace(world, squads=squads, growth=np.vstack([world.growth, growth]))


def _after_a_summer(
    rng: np.random.Generator, holders: Array, world: World, seen: Array, appeal: Array, share: float
) -> Array:
    """Of those who move, the best-looking man of a position gets its best free place."""
    position, after = world.players["position"][holders], holders.copy()
    moving = (rng.random(len(holders)) < share) & (world.players["twin"][holders] < 0)
    for name in np.unique(position):
        places = np.flatnonzero(moving & (position == name))
        after[places[np.argsort(appeal[places])]] = holders[places][np.argsort(seen[holders[places]])]
    pairs = after.reshape(-1, 2)
    return np.take_along_axis(pairs, np.argsort(-seen[pairs], axis=1), axis=1).ravel()
