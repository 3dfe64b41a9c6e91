"""The weights of the equations, found by following the gradient of their errors against the judges."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree
from scipy.optimize import minimize

from scoutline.models.ability.model import AGES, APPLIES, Model
from scoutline.models.ability.qualities import CLUB, EDITION, JOBS, QUALITIES, REGULAR_SHARE
from scripts.fit_ability.judges import groups

# Each with a first guess, and the size of a step that matters.
START = {
    "growth": ([0.5, 0.35, 0.25, 0.15, 0.05, 0, -0.05, -0.15, -0.2, -0.25], 0.3),
    "keeper_delay": (1.5, 10),
    "results": ([1.0, 0.6, 1.0], 2),
    "results_trust": ([0.0, 0.0, 0.0, 0.0], 0.5),
    "stronger_spell": (0.3, 3),
    "matches": (1.0, 5),
    "squad": (0.0, 5),
    "prices": (0.0, 5),
    "price_slope": (1.0, 1),
    "club": ([0.7, 0.7, 0.0], 1),
    "playing_time": ([1.2, 0.8, -0.3, 0, 0, 0, 0, 0], 1.5),
    "job": ([0.0] * len(JOBS), 0.5),
    "qualities": (np.full((len(JOBS), len(QUALITIES)), 0.06), 0.6),
    "minutes": (6.0, 5),
    "excellence": (0.1, 1),
    "spread_by_league": (0.1, 0.1),
    "drift": ([-2.2, 1.0, 0.0], 5),
    "noise": ([-2.0, 0.5, 1.5, -1.0, 0], 5),
    "newcomer": (-1.0, 5),
    "goals_per_unit": (0.9, 1),
}
# What the judges need besides: how price depends on age, and the like. These are not shipped.
_OF_JUDGES = {
    "price_by_age": (np.zeros((3, len(AGES))), 1),
    "market": ([0.0, 0.0, 0.0], 1),
    "export_slope": ([1.0, 0.0], 0.5),
    "picked_by_age": (np.zeros(len(AGES)), 1),
    "picked": ([0.0, 0.2, 0.0, 0.6], 1),
}
_PICKED, _RESULTS, _LIKE_OTHER_JOBS = 0.3, 20, 300


def fit(samples, start):
    declared = START | _OF_JUDGES
    first = {name: jnp.asarray(start.get(name, guess), jnp.float32) for name, (guess, _) in declared.items()}
    flat, unravel = ravel_pytree(first)
    steps = ravel_pytree({name: jnp.full(first[name].shape, step) for name, (_, step) in declared.items()})[0]
    # No quality counts against a player.
    floors = {name: jnp.where(name == "qualities", -value, -jnp.inf) for name, value in first.items()}
    least = ravel_pytree(floors)[0] / steps.clip(1e-6)

    # Prices would bend what a save is worth to their own ends. It follows from goals, in the next round.
    held = {name: start[name] for name in ("stopping_kept", "stopping_matches", "goals_per_unit")}

    def loss(moved):
        w = unravel(flat + moved * steps)
        outfield = (w["qualities"] * APPLIES)[1:]
        penalty = _LIKE_OTHER_JOBS * ((outfield - outfield.mean(axis=0)) ** 2).sum()
        penalty += 10 * (w["qualities"] ** 2).sum() + 200 * (jnp.diff(w["growth"], 2) ** 2).sum()
        return (sum(_errors(w, held, sample) for sample in samples) + penalty) / 1e4

    gradient = jax.jit(jax.value_and_grad(loss))
    found = minimize(
        lambda moved: [np.asarray(part, float) for part in gradient(moved.astype(np.float32))],
        np.zeros(len(flat)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(floor, None) for floor in np.asarray(least)],
        options={"maxiter": 400, "maxcor": 40, "ftol": 1e-8},
    )
    print(f"Error {found.fun:.4f} after {found.nit} steps")
    fitted = unravel(flat + found.x.astype(np.float32) * steps)
    fitted["qualities"] *= APPLIES
    return start | {name: np.asarray(fitted[name], float).round(4).tolist() for name in START}


def _errors(w, held, sample):
    careers, season = sample.careers, sample.careers.season
    model = Model(w | held, jnp, lambda numbers, values, size: jax.ops.segment_sum(values, numbers, size))
    parts, _, _, edge = model.abilities(careers, sample.leagues, sample.prices)

    def of_seasons(values):
        return model.of_seasons(careers, sample.leagues[1], values)

    a, league = parts.sum(axis=1), sample.league
    club, market = (
        of_seasons(sample.leagues[1] + edge),
        of_seasons(sample.prices[0] / (sample.prices[1] + 0.25)),
    )

    def in_years(rows, years):
        age, keeper = season["age"][rows], season["keeper"][rows]
        return a[rows] + model.curve(age + years, keeper) - model.curve(age, keeper)

    total = 0
    for number, table in enumerate(sample.valuations):
        if table.height:
            rows, weight = table["row"].to_numpy(), table["weight"].to_numpy()
            slope = w["export_slope"][0] + w["export_slope"][1] * league[rows] if number == 2 else 1
            # A club's prices rise and fall together. That is no reason to trust them as evidence.
            said = slope * (a - league)[rows] + (number != 1) * w["market"][number] * market[rows]
            error = table["price"].to_numpy() - said
            error -= jnp.interp(season["age"][rows], AGES, w["price_by_age"][number])
            error = _centred(_centred(error, groups(table, *EDITION), weight), groups(table, "job"), weight)
            # Differences between team-mates count twice: they cannot be the club's doing.
            total += (weight * (error**2 + _centred(error, groups(table, *CLUB), weight) ** 2)).sum()

    table, (if_moved, if_stayed, staying, slope) = sample.picked, w["picked"]
    rows, stayed = table["row"].to_numpy(), table["stayed"].fill_null(False).to_numpy()
    said = (
        in_years(rows, table["years"].to_numpy()) + jnp.where(stayed, if_stayed, if_moved) * (club - a)[rows]
    )
    error = table["picked"].to_numpy() - slope * (said + staying * stayed)
    # Clubs also sign the young for their resale, so only results say what age itself is worth.
    error -= jnp.interp(season["age"][rows], AGES, w["picked_by_age"])
    total += _PICKED * (_centred(error, groups(table, *EDITION, "next_end")) ** 2).sum()

    table = sample.results
    clubs, firsts = groups(table, *CLUB), np.unique(groups(table, *CLUB), return_index=True)[1]
    side = jax.ops.segment_sum(
        table["weight"].to_numpy() * in_years(table["row"].to_numpy(), 1), clubs, len(firsts)
    )
    error = table["goal_difference"].to_numpy()[firsts] - w["goals_per_unit"] * side
    total += _RESULTS * (_centred(error, groups(table[firsts], *EDITION)) ** 2).sum()
    return total + _anchors(sample, a - league, in_years)


def _anchors(sample, above_league, in_years):
    """A league's regulars stand at its score, in each position too. On average, ages follow the curve."""
    seasons, season = sample.careers.seasons, sample.careers.season
    regulars = np.flatnonzero(season["share"] >= REGULAR_SHARE)
    total = 0.3 * _squared_means(above_league[regulars], groups(seasons[regulars], *EDITION))
    total += 3 * _squared_means(above_league[regulars], groups(seasons[regulars], "job"))
    again = np.flatnonzero(season["years"] > 0.4)
    surprise = in_years(again, 0) - in_years(season["before"][again], season["years"][again])
    bands = 2 * np.searchsorted(AGES, season["age"][again]) + season["keeper"][again].astype(int)
    return total + 30 * _squared_means(surprise, bands)


def _centred(values, numbers, weights=None):
    weights = np.ones(len(numbers)) if weights is None else weights
    sums = jax.ops.segment_sum(values * weights, numbers, numbers.max() + 1)
    return values - (sums / np.bincount(numbers, weights))[numbers]


def _squared_means(values, numbers):
    return (jax.ops.segment_sum(values, numbers, numbers.max() + 1) ** 2 / np.bincount(numbers).clip(1)).sum()


def stopping(datasets):
    """The constants under which keepers' earlier seasons best foretell the goals that they prevent next."""

    def loss(logs):
        model, total = Model(dict(zip(("stopping_kept", "stopping_matches"), np.exp(logs), strict=True))), 0
        for careers in datasets:
            season = careers.season
            again = np.flatnonzero((season["years"] > 0.4) & (season["keeper"] > 0))
            matches, said = season["minutes"][again] / 90, model.stopping(careers)[season["before"][again]]
            total += ((season["prevented"][again] - matches * said) ** 2 / matches).sum()
        return total

    kept, matches = np.exp(minimize(loss, np.log([0.8, 150]), bounds=[(-3, 0), (0, 9)]).x).tolist()
    return {"stopping_kept": kept, "stopping_matches": matches}
