"""
Where his ability goes from here: next season's level, and the best level to expect of him.

He follows the age curve `G`, of which the best have less left to climb. A young player whose own play is
ahead of his place in the team climbs further, by his `growth`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.models.ability.careers import USUAL_AGE
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.model import AGES, Model, Weights, youth
from scoutline.models.ability.scale import to_level
from scoutline.models.calibration.logistic import expit

_OWN_PLAY = ("scoring", "creating", "progressing", "keeping_the_ball", "carrying", "defending", "duelling")
# What foretells growth. Each is about 0 for a usual regular.
SIGNS = {
    "play": pl.sum_horizontal(f"part_{part}" for part in _OWN_PLAY),
    "carrying": col("part_carrying"),
    "scoring": col("part_scoring"),
    "form": (col("season_score") - col("level_score")).clip(-2, 2),
    "minutes": col("minutes_share") - 0.6,
    "club": (col("club_score") - col("league_score")).clip(-2, 2),
    "keeper": (col("job") == "GK").cast(pl.Float64),
    "height": ((col("height") - col("height").mean().over("job")) / 10).clip(-2, 2),
}
# Most of what those signs foretell shows in this much of the climb.
_EARLY_CLIMB = 0.5
_YEARS_TO_REACH = 3


@dataclass(frozen=True)
class Outlook:
    """Of some players. Scores are NaN for one who has no level."""

    w: Weights
    score: Array
    error: Array
    age: Array
    keeper: Array
    growth: Array

    @classmethod
    def of(cls, players: pl.DataFrame, w: Weights) -> "Outlook":
        """From profiles with the level's columns."""
        facts = players.select(
            *("level_score", "level_error"),
            col("exact_age").fill_null(USUAL_AGE).clip(15, 42),
            col("position").eq_missing("GK").cast(pl.Float64),
            col("growth").fill_null(0),
        )
        return cls(w, *facts.to_numpy().T)

    def __getitem__(self, rows: Array) -> "Outlook":
        return Outlook(
            self.w, *(a[rows] for a in (self.score, self.error, self.age, self.keeper, self.growth))
        )

    @cached_property
    def years_to_peak(self) -> Array:
        ages, model = np.arange(AGES[0], 35, 0.5), Model(self.w)
        outfield, in_goal = (ages[model.curve(ages, keeper).argmax()] for keeper in (0, 1))
        return np.asarray((np.where(self.keeper, in_goal, outfield) - self.age).clip(0))

    def after(self, years: Array | float) -> Array:
        """The score to expect."""
        model = Model(self.w)
        now, top, then = (
            model.curve(self.age + ahead, self.keeper)
            for ahead in (0, np.minimum(years, self.years_to_peak), years)
        )
        climb, (usual, by_level) = top - now, self.w["climb"]
        share = expit(usual + by_level * self.score) * 1.5
        return np.asarray(
            self.score + share * climb - np.expm1(-climb / _EARLY_CLIMB) * self.growth + then - top
        )

    def spread(self, years: Array | float) -> Array:
        """The usual size of its error, against the level that he will then be given."""
        terms = (1, np.log(years), youth(self.age), np.log(self.error), self.keeper, self.score.clip(-4, 1))
        return np.asarray(np.exp(sum(w * term for w, term in zip(self.w["spread"], terms, strict=True))))

    def interval(self, years: Array | float) -> tuple[Array, Array, Array]:
        """The score to expect, with the ends of its 80% interval."""
        score, spread, (low, high) = self.after(years), self.spread(years), self.w["tails"]
        return score, score + low * spread, score + high * spread

    def chance_of_reaching(self, standard: Array | float) -> Array:
        """Within three years. The logistic curve stands in for the normal one."""
        leads = [
            (self.after(years) - standard) / self.spread(years) for years in range(1, _YEARS_TO_REACH + 1)
        ]
        return expit(1.7 * np.max(leads, axis=0))


def with_peak(players: pl.DataFrame, constants: Constants) -> pl.DataFrame:
    """`players` have their scores. A game that gives its own view of a player's future has `to_grow`."""
    w = constants.arrays
    growth = pl.sum_horizontal(
        weight * sign.fill_null(0) for weight, sign in zip(w["signs"].tolist(), SIGNS.values(), strict=True)
    )
    players = players.with_columns(
        growth=0.0 if "to_grow" in players.columns else growth, exact_age=col("age").cast(pl.Float64)
    )
    outlook = Outlook.of(players, w)
    expected = pl.Series(outlook.after(outlook.years_to_peak))
    return players.with_columns(peak_score=pl.coalesce(col("^to_grow$") + col("level_score"), expected))


def with_potential(players: pl.DataFrame, constants: Constants) -> pl.DataFrame:
    players = with_peak(players, constants)
    outlook = Outlook.of(players, constants.arrays)
    _, low, high = outlook.interval(outlook.years_to_peak.clip(1))
    peak = outlook.after(outlook.years_to_peak)
    # His best is never under what he is now.
    figures = {
        f"potential{end}": pl.max_horizontal(f"level{end}", to_level(col("peak_score") + (scores - peak)))
        for end, scores in (("", peak), ("_low", low), ("_high", high))
    }
    players = players.with_columns(
        **{name: pl.when(col("age").is_not_null()).then(f) for name, f in figures.items()}
    )
    peers = (col("age").round(), "gender", col("season").str.slice(-2))
    return players.with_columns(
        age_percentile=(100 * (col("potential").rank() - 0.5) / col("potential").count()).over(peers)
    )
