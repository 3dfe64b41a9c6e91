"""
League strengths: the score of a league's typical regular.

Every piece of evidence is a linear statement with an error, and all are solved together by least squares:
the shipped table, the order of a country's tiers, age groups, price levels, and moves.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import SENIOR, Competition
from scoutline.models.ability.constants import Constants, shipped

# A strength counts as known when its error is no larger.
LARGEST_KNOWN_ERROR = 0.6
FEWEST_MOVES = 5

# Each tier keeps this share of the lead that the one above has over amateur football.
_AMATEUR, _KEPT_A_TIER, _TIER_ERROR = -6.0, 0.75, 0.35
_LEAST_TIER_GAP = 0.15
# Assumptions, as a score and its error, for when nothing else is known. Women's football has its own scale.
TOP_TIER = {"men": (-4.2, 0.9), "women": (-1.0, 0.9)}
_ANY_LEAGUE = {"men": (-2.5, 1.4), "women": (-1.5, 1.2)}
_TOURNAMENT = (-0.2, 0.8)
# How far a league may be from its tier's figure: when the tier is known, guessed from its age group, or not.
_OF_ITS_TIER, _OF_ITS_AGE_GROUP, _OF_ITS_COUNTRY = 0.1, 0.3, 1.0
# However many moves there are, they can misjudge a league by this much.
_MOVES_BIAS = 0.5
# All prices may be off together, by the year or the currency. Women's are on another scale altogether.
_PRICE_DRIFT = {"men": 0.25, "women": 5.0}

STRENGTHS = pl.Schema(
    {
        "competition": pl.String(),
        "score": pl.Float64(),
        "error": pl.Float64(),
        "known": pl.Boolean(),
        "basis": pl.String(),
        "moves": pl.Int64(),
        "prices": pl.Int64(),
        "tournament": pl.Boolean(),
    }
)


class Statements:
    """Each says that a weighted sum of unknowns has a value, give or take an error."""

    def __init__(self, table: Mapping[str, list[float]], top_tier: tuple[float, float] | None = None) -> None:
        self._table, self._top_tier = table, top_tier
        self.unknowns: dict[Hashable, int] = {}
        self._said: list[tuple[list[int], Array, float, float]] = []

    def say(self, terms: Mapping[Any, float], value: float, error: float) -> None:
        numbers = [self.unknowns.setdefault(unknown, len(self.unknowns)) for unknown in terms]
        self._said.append((numbers, np.array(list(terms.values())), value, error))

    def solve(self) -> tuple[Array, Array]:
        """The unknowns' means and covariance."""
        size = len(self.unknowns)
        precision, evidence = np.zeros((size, size)), np.zeros(size)
        for numbers, weights, value, error in self._said:
            precision[np.ix_(numbers, numbers)] += np.outer(weights, weights) / error**2
            evidence[numbers] += weights * value / error**2
        covariance = np.linalg.inv(precision)
        return covariance @ evidence, covariance

    def place(self, name: str, league: Competition) -> str | None:
        """State what its country, tier and age group say about a league. Returns what that rests on."""
        gender = league.gender or "men"
        if league.tournament or not league.country:
            score, error = _TOURNAMENT if league.tournament else _ANY_LEAGUE[gender]
            self.say({name: 1}, _below(score, rung(league) or 1), error)
            return None
        if league.age_group != SENIOR:
            error, basis = _OF_ITS_AGE_GROUP, "age group"
        elif not league.tier:
            error, basis = _OF_ITS_COUNTRY, None
        else:
            listed = table_key(league.country, gender, league.tier) in self._table
            error, basis = _OF_ITS_TIER, "shipped table" if listed else "tier"
        tier = rung(league) or (1 if league.is_cup else 2)
        self.say({name: 1, self.tier(league.country, gender, tier): -1}, 0, error)
        return basis

    def tier(self, country: str, gender: str, tier: int) -> Hashable:
        unknown = (country, gender, tier)
        if unknown not in self.unknowns:
            if listed := self._table.get(table_key(country, gender, tier)):
                self.say({unknown: 1}, *listed)
            elif tier == 1:
                self.say({unknown: 1}, *self._top_tier or TOP_TIER[gender])
            else:
                above = self.tier(country, gender, tier - 1)
                self.say({unknown: 1, above: -_KEPT_A_TIER}, _below(0, 2), _TIER_ERROR)
        return unknown

    def add_moves(self, steps: pl.DataFrame) -> None:
        for name in sorted({*steps["before"], *steps["competition"]}):
            self.say({("by moves", name): 1, name: -1}, 0, _MOVES_BIAS)
        for before, after, step, error in steps.select("before", "competition", "step", "error").iter_rows():
            self.say({("by moves", after): 1, ("by moves", before): -1}, step, error)

    def add_price(self, name: str, gender: str, score: float, error: float) -> None:
        if ("prices", gender) not in self.unknowns:
            self.say({("prices", gender): 1}, 0, _PRICE_DRIFT[gender])
        self.say({name: 1, ("prices", gender): 1}, score, error)


@dataclass(frozen=True)
class Strengths:
    table: pl.DataFrame  # STRENGTHS.
    # How far each league (rows) moves when the price level of one (columns) does, in the table's order.
    price_effects: Array

    def own_price_effect(self, spells: pl.DataFrame, pulls: pl.DataFrame) -> Array:
        """For each spell, how much of its league's score is down to the player's own price."""
        number = col("competition").cast(pl.Enum(self.table["competition"])).to_physical().cast(pl.Int64)
        pairs = (
            spells.select("player_id", league=number)
            .with_row_index("row")
            .join(pulls.select("player_id", "pull", priced=number), on="player_id", maintain_order="left")
        )
        effects = self.price_effects[pairs["league"].to_numpy(), pairs["priced"].to_numpy()]
        return np.bincount(pairs["row"].to_numpy(), effects * pairs["pull"].to_numpy(), len(spells))


def estimate_strengths(
    leagues: Mapping[str, Competition], prices: pl.DataFrame, steps: pl.DataFrame, constants: Constants
) -> Strengths:
    """`prices` is from `prices.league_prices` and `steps` from `moves.steps`."""
    statements, names = Statements(constants.leagues), list(leagues)
    placed = [statements.place(name, league) for name, league in leagues.items()]
    statements.add_moves(steps)
    priced = {row["competition"]: row for row in prices.to_dicts()}
    for name, row in priced.items():
        statements.add_price(name, leagues[name].gender or "men", row["score"], row["error"])
    means, covariance = statements.solve()

    at = np.array([statements.unknowns[name] for name in names], int)
    effects = np.zeros((len(names), len(names)))
    for name, row in priced.items():
        said = [statements.unknowns[key] for key in (name, ("prices", leagues[name].gender or "men"))]
        effects[:, names.index(name)] = covariance[:, said][at].sum(axis=1) / row["error"] ** 2
    scores, errors = means[at], _errors(covariance[np.ix_(at, at)])
    _keep_tiers_in_order(list(leagues.values()), scores, effects)

    ends = pl.concat([steps.select(name=end, moves="moves") for end in ("before", "competition")])
    moves = dict(ends.group_by("name").sum().iter_rows())
    rows = []
    for name, basis, score, error in zip(names, placed, scores, errors, strict=True):
        moved, count = moves.get(name, 0), priced[name]["prices"] if name in priced else 0
        grounds = [basis, "prices" if count else None, "moves" if moved >= FEWEST_MOVES else None]
        known = any(grounds) and bool(error <= LARGEST_KNOWN_ERROR)
        basis = ", ".join(filter(None, grounds)) if known else "unknown"
        rows.append((name, score, error, known, basis, moved, count, leagues[name].tournament))
    return Strengths(pl.DataFrame(rows, STRENGTHS, orient="row"), effects)


def expected_strength(league: Competition, constants: Constants | None = None) -> tuple[float, float, bool]:
    """For a league with no data: its score, the error, and whether that counts as known."""
    statements = Statements((constants or shipped()).leagues)
    statements.place("", league)
    means, covariance = statements.solve()
    at = statements.unknowns[""]
    error = float(np.sqrt(covariance[at, at]))
    return float(means[at]), error, error <= LARGEST_KNOWN_ERROR


def table_key(country: str, gender: str, tier: int) -> str:
    return f"{country} {tier}" + " women" * (gender == "women")


def rung(league: Competition) -> int | None:
    """Its tier, or the tier that football of its age group is like."""
    if league.age_group == SENIOR:
        return league.tier
    age = int(league.age_group[1:]) if league.age_group[1:].isdigit() else 23
    return 4 if age > 20 else 5 if age > 18 else 6


def _below(top: float, tier: int) -> float:
    return _AMATEUR + (top - _AMATEUR) * _KEPT_A_TIER ** (tier - 1)


def _errors(covariance: Array) -> Array:
    """Leagues that are well linked are known beside each other, even if all of them might be higher."""
    own = covariance.diagonal()
    if len(own) < 2:
        return np.asarray(np.sqrt(own))
    # Each against the others, of which the best known count most.
    others = (1 - np.eye(len(own))) / own
    contrasts = np.eye(len(own)) - others / others.sum(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.minimum(own, (contrasts @ covariance * contrasts).sum(axis=1))))


def _keep_tiers_in_order(leagues: list[Competition], scores: Array, effects: Array) -> None:
    """Promotion and relegation see to it that a tier is weaker than the one above, whatever prices say."""
    ranked = sorted(
        (place, number) for number, league in enumerate(leagues) if league.country and (place := rung(league))
    )
    for place, number in ranked:
        pyramid = (leagues[number].country, leagues[number].gender)
        above = [n for at, n in ranked if at < place and (leagues[n].country, leagues[n].gender) == pyramid]
        weakest = min(above, key=lambda n: scores[n], default=None)
        if weakest is not None and scores[number] > scores[weakest] - _LEAST_TIER_GAP:
            scores[number], effects[number] = scores[weakest] - _LEAST_TIER_GAP, effects[weakest]
