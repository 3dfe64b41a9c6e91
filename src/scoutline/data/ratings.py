"""The rating models of one dataset, fitted when first needed and kept until its data changes."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.text import plural
from scoutline.ratings import actions, adjusted, features, playerank, roles

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset

METHODS = ("adjusted", "playerank")
LINE = ["match_id", "player_id"]
KEY = list(adjusted.KEY)
_FACTS = [*LINE, "season", "competition", "tournament", "date", "team", "position", "started", "minutes"]


class Models:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def kept(self, name: str, build: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """Cached. Ratings rest on xG, so they go stale when the user trains his own model."""
        return self._dataset.cache.frame(f"ratings-{name}-{self._dataset.xg.model_key}", build)

    @cached_property
    def lines(self) -> pl.DataFrame:
        """Every player-match, with its setting."""
        at_home = col("team") == col("home")
        counts = ["goals", "possession", "clock_on", "clock_off", "mean_x", "mean_y"]
        scores = self._dataset.match_table.select("match_id", "home", "away", "home_goals", "away_goals")
        lines = self._dataset.lines.select(*_FACTS, *counts).join(
            scores, on="match_id", maintain_order="left"
        )
        sign = pl.when(at_home).then(1).otherwise(-1)
        return lines.select(
            *_FACTS,
            *counts,
            at_home=at_home,
            opponent=pl.when(at_home).then("away").otherwise("home"),
            venue=pl.when("tournament").then(0.0).otherwise(sign / 2),
            team_goals=pl.when(at_home).then("home_goals").otherwise("away_goals"),
            goal_difference=sign * (col("home_goals") - col("away_goals")),
        )

    def with_features(self, lines: pl.DataFrame) -> pl.DataFrame:
        """The outfield lines, with PlayeRank's counts."""
        counts = self._dataset.per_part(
            "playerank-features", lambda data: features.count_features(data.events)
        )
        outfield = lines.filter(col("position").ne_missing("GK"))
        counted = outfield.join(counts, on=LINE, how="left", maintain_order="left")
        return counted.with_columns(col(features.FEATURES).fill_null(0))

    def with_parts(self, lines: pl.DataFrame) -> pl.DataFrame:
        dataset = self._dataset
        values = dataset.per_part("action-values", actions.action_values)
        on_target = dataset.per_part("shots-on-target", actions.shots_on_target)
        return actions.with_parts(lines, values, dataset.xg.scored_shots, on_target)

    def can_adjust(self) -> bool:
        return adjusted.can_rate(self.lines)

    def adjusted_players(self) -> pl.DataFrame:
        return self.kept("adjusted", lambda: self._adjusted.players)

    def weights(self, seed: int) -> Arrays:
        def learn() -> Arrays:
            lines = self.with_features(self.lines)
            if not playerank.can_learn(lines):
                raise UnsupportedError(
                    f"PlayeRank learns its weights from results and needs {playerank.FEWEST_MATCHES} "
                    f"matches or more, a third of them with a winner. {self._size()} Import more matches."
                )
            progress.report("Learning PlayeRank's weights")
            return playerank.learn_weights(lines, seed)

        self._dataset.require_events("PlayeRank")
        return self._dataset.cache.arrays(f"playerank-weights-{seed}", learn)

    def role_centres(self) -> Array:
        found = self._dataset.cache.arrays(
            "role-centres", lambda: {"centres": roles.find_centres(self._places()[1])}
        )
        return found["centres"]

    def role_lines(self) -> pl.DataFrame:
        """Every outfield player-match that has a place on the pitch, with the roles that he held."""

        def build() -> pl.DataFrame:
            lines, places = self._places()
            return lines.hstack(roles.assign_roles(places, self.role_centres()))

        self._dataset.require_events("Finding roles")
        return self._dataset.cache.frame("role-lines", build)

    def role_summary(self) -> pl.DataFrame:
        return self._dataset.cache.frame("role-summary", lambda: roles.role_summary(self.role_lines(), KEY))

    def performances(self, method: str, seed: int = 0) -> pl.DataFrame:
        """Every rated player-match, oldest first."""
        self._dataset.require_events("A rating")
        shown = [*_FACTS, "opponent", "at_home", "goals", "team_goals", "goal_difference", "rating"]

        def by_playerank() -> pl.DataFrame:
            rating = playerank.match_rating(self.weights(seed))
            return self.with_features(self.lines).with_columns(rating=rating).select(shown)

        def by_adjusted() -> pl.DataFrame:
            return self.lines.with_columns(self._adjusted.match_ratings).select(shown)

        if method == "playerank":
            return self._dataset.cache.frame(f"playerank-matches-{seed}", by_playerank)
        if method == "adjusted":
            return self.kept("adjusted-matches", by_adjusted)
        raise InputError(f"'{method}' is not a rating method. The methods are {' and '.join(METHODS)}.")

    @cached_property
    def _adjusted(self) -> adjusted.Rated:
        if not self.can_adjust():
            raise UnsupportedError(
                f"The adjusted rating needs at least {adjusted.FEWEST_MATCHES} matches, with the same "
                f"players in several of them, to tell ability from luck. {self._size()} Import more."
            )
        lines = self.with_parts(self.lines)
        progress.report("Rating the players")
        return adjusted.rate(lines)

    def _places(self) -> tuple[pl.DataFrame, Array]:
        lines = self.lines.filter(col("position").ne_missing("GK")).drop_nulls(["mean_x", "mean_y"])
        places = np.asarray(lines.select("mean_x", "mean_y").to_numpy(), dtype=float)
        return lines.select(*LINE, "season", "mean_x", "mean_y"), places

    def _size(self) -> str:
        matches = plural(self._dataset.match_table.height, "match", "matches")
        return f"Dataset '{self._dataset.name}' has {matches}."
