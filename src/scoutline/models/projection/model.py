"""The whole projection, for the keepers or the outfield players of one dataset."""

from dataclasses import dataclass, fields, replace
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.metrics import Catalogue
from scoutline.models.ability.potential import Outlook
from scoutline.models.projection.circumstances import PEAK_AGE, Circumstances
from scoutline.models.projection.history import Past, past_of
from scoutline.models.projection.measures import Measures, projected_metrics
from scoutline.models.projection.output import Inputs, OutputModel, starting_point
from scoutline.models.projection.playing_time import PlayingTimeModel
from scoutline.models.projection.seasons import Moves, Seasons
from scoutline.models.projection.settings import Settings

SHIPPED_FOR = ("wyscout", "fbref")
CAUSES = ("luck", "age", "team", "league")
_LEAST_MINUTES_BEFORE, _LEAST_MINUTES_AFTER = 200, 300
_MOST_STEPS = 20_000
# How an error's variance grows with each further year.
_METRICS_DRIFT = 0.3
_MEAN_TO_DEVIATION = 1.25  # Of a normal error's size.


@cache
def shipped(name: str, keepers: bool) -> Arrays:
    file = resources.files(__package__) / "shipped" / f"{name}-{'keepers' if keepers else 'outfield'}.npz"
    with file.open("rb") as stream, np.load(stream) as saved:
        return dict(saved)


def part_of(kind: Any, arrays: Arrays) -> Any:
    """One of the model's parts, from the arrays in which they are all saved."""
    return kind(*(arrays[field.name] for field in fields(kind)))


def past_steps(seasons: Seasons, keepers: bool) -> tuple[Moves, Array]:
    moves, after = seasons.past
    theirs = seasons["keeper"][moves.rows] == keepers
    return moves[theirs], after[theirs]


def fit_playing_time(seasons: Seasons, keepers: bool, prior: Arrays | None = None) -> Arrays:
    moves, after = past_steps(seasons, keepers)
    start: PlayingTimeModel = part_of(PlayingTimeModel, prior or shipped(SHIPPED_FOR[0], keepers))
    return {**vars(start.refitted(seasons, moves, after)), "steps": np.array(len(moves))}


def fit_output(
    profiles: pl.DataFrame, seasons: Seasons, catalogue: Catalogue, keepers: bool, prior: Arrays | None = None
) -> Arrays:
    """Only `keys`, and none of them, where the profiles have no minutes or no metrics."""
    rows = np.flatnonzero((seasons["keeper"] == keepers) & (profiles["minutes"].fill_null(0) > 0).to_numpy())
    regulars = rows[seasons["minutes"][rows] >= np.median(seasons["minutes"][rows])] if len(rows) else rows
    measures = Measures(
        projected_metrics(profiles[regulars[:: 1 + len(regulars) // 5000]], catalogue, keepers)
    )
    if not measures.metrics:
        return {"keys": np.array([], str)}
    settings = Settings.of(profiles, rows, seasons, measures)
    moves, after = past_steps(seasons, keepers)
    minutes = seasons["minutes"]
    enough = np.flatnonzero(
        (minutes[moves.rows] >= _LEAST_MINUTES_BEFORE) & (minutes[after] >= _LEAST_MINUTES_AFTER)
    )
    # Moves say most, and after them long seasons.
    telling = np.minimum(minutes[moves.rows], minutes[after]) * np.where(moves.stays, 1, 3)
    chosen = np.sort(enough[np.argsort(-telling[enough], kind="stable")[:_MOST_STEPS]])
    moves, after = moves[chosen], after[chosen]
    # Users may name the position or not, so the model is told it for every other player.
    placed = seasons["person"][after] % 2 == 0
    moves = replace(moves, job=np.where(placed, seasons["job"][after], moves.job), placed=placed)

    nearest = (shipped(name, keepers) for name in SHIPPED_FOR)
    prior = prior or max(nearest, key=lambda model: np.isin(measures.keys, model["keys"]).sum())
    model = starting_point(prior, measures)
    past = past_of(profiles, moves, seasons, settings, measures)
    inputs = Inputs.of(past, moves, Circumstances.of(seasons, moves), seasons, settings, measures)
    seen = measures.modelled(measures.rates(profiles[after]))
    model = model.refitted(inputs, seen, minutes[after], settings, measures)
    return {"keys": np.array(measures.keys), "rooted": measures.rooted, **vars(settings), **vars(model)}


@dataclass(frozen=True)
class Forecast:
    """A row for each move and a column for each figure, as a reader sees them."""

    projected: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Output:
    """Projects the metrics."""

    profiles: pl.DataFrame
    seasons: Seasons
    measures: Measures
    settings: Settings
    model: OutputModel

    def past(self, moves: Moves) -> Past:
        return past_of(self.profiles, moves, self.seasons, self.settings, self.measures)

    def modelled(self, past: Past, moves: Moves, age: Array | None = None) -> Array:
        return self.model.predict(self._inputs(past, moves, age), self.settings)

    def forecast(self, past: Past, moves: Moves, year: int = 1, age: Array | None = None) -> Forecast:
        inputs = self._inputs(past, moves, age)
        values = self.model.predict(inputs, self.settings)
        errors = self.model.errors(inputs, values, self.settings, self.measures)
        if year > 1:
            staying, age = self.seasons.staying(moves.rows), self.seasons["age"][moves.rows]
            at_peak = self.modelled(past, staying, np.full(len(moves), PEAK_AGE))
            values = values + sum(self.modelled(past, staying, age + n) - at_peak for n in range(1, year))
        values = np.where(np.isnan(past.pooled), np.nan, values)
        widths = errors * np.sqrt(1 + _METRICS_DRIFT * (year - 1))
        low, high = (self.measures.readable(values + widths * z) for z in self.model.intervals[:, -2:].T)
        projected = self.measures.readable(values, (_MEAN_TO_DEVIATION * errors) ** 2)
        return Forecast(projected, np.minimum(low, projected), np.maximum(high, projected))

    def _inputs(self, past: Past, moves: Moves, age: Array | None) -> Inputs:
        now = Circumstances.of(self.seasons, moves, age)
        return Inputs.of(past, moves, now, self.seasons, self.settings, self.measures)


@dataclass(frozen=True)
class Prospects:
    """Projects the level's score, the share of the minutes, and the chance that he is a regular."""

    seasons: Seasons
    outlook: Outlook  # Of every profile.
    model: PlayingTimeModel
    steps: int  # How many of the dataset's own it has learned from.

    def chance(self, moves: Moves) -> Array:
        return self.model.predict(self.seasons, moves, Circumstances.of(self.seasons, moves))[1]

    def forecast(self, moves: Moves, year: int = 1, age: Array | None = None) -> Forecast:
        """The columns are the score, which is the same at any club, and the share. `age` stops his ageing."""
        outlook, own_age = self.outlook[moves.rows], self.seasons["age"][moves.rows]
        now = Circumstances.of(self.seasons, moves, own_age + year - 1 if age is None else age)
        score = outlook.after(year if age is None else 0)
        margins = (
            self.model.level_margins(self.seasons, moves, now) * outlook.spread(year) / outlook.spread(1)
        )
        share, _ = self.model.predict(self.seasons, moves, now)
        shares = self.model.share_interval(share, moves.stays & (year == 1))
        low, high = (
            np.column_stack([score + margin, bound]) for margin, bound in zip(margins, shares, strict=True)
        )
        return Forecast(np.column_stack([score, share]), low, high)


def stages(seasons: Seasons, moves: Moves) -> list[tuple[Moves, Array | None]]:
    """A move taken one of the `CAUSES` at a time: each stage's moves, and the age to take in place of his."""
    home = seasons.staying(moves.rows)
    # First the new club, as if it played in his league and stood as high there as it does in its own.
    club_score = np.where(
        moves.stays, home.club_score, moves.club_score - moves.league_score + home.league_score
    )
    at_new_club = replace(moves, edition=home.edition, league_score=home.league_score, club_score=club_score)
    return [(home, np.full(len(moves), PEAK_AGE)), (home, None), (at_new_club, None), (moves, None)]
