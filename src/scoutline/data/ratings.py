"""The rating models of one dataset, fitted when first needed and kept until its data changes."""

import numpy as np
import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.data.xg import XG_MODEL, scored_shots
from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.text import plural
from scoutline.models.ratings import actions, adjusted, features, playerank, roles

METHODS = ("adjusted", "playerank")
LINE = ["match_id", "player_id"]
KEY = list(adjusted.KEY)
_FACTS = [*LINE, "season", "competition", "tournament", "date", "team", "position", "started", "minutes"]


@derived.in_memory(reads=())
def rating_lines(data: Stored) -> pl.DataFrame:
    """Every player-match, with its setting."""
    at_home = col("team") == col("home")
    counts = ["goals", "possession", "clock_on", "clock_off", "mean_x", "mean_y"]
    scores = data.match_table.select("match_id", "home", "away", "home_goals", "away_goals")
    lines = data.lines.select(*_FACTS, *counts).join(scores, on="match_id", maintain_order="left")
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


def with_features(data: Stored, lines: pl.DataFrame) -> pl.DataFrame:
    """The outfield lines, with PlayeRank's counts."""
    counts = data.per_part("playerank-features", lambda batch: features.count_features(batch.events))
    outfield = lines.filter(col("position").ne_missing("GK"))
    counted = outfield.join(counts, on=LINE, how="left", maintain_order="left")
    return counted.with_columns(col(features.FEATURES).fill_null(0))


def with_parts(data: Stored, lines: pl.DataFrame) -> pl.DataFrame:
    values = data.per_part("action-values", actions.action_values)
    on_target = data.per_part("shots-on-target", actions.shots_on_target)
    return actions.with_parts(lines, values, scored_shots(data), on_target)


def can_adjust(data: Stored) -> bool:
    return adjusted.can_rate(rating_lines(data))


@derived.frame(reads=[XG_MODEL])
def adjusted_players(data: Stored) -> pl.DataFrame:
    return _adjusted(data).players


@derived.arrays(reads=())
def playerank_weights(data: Stored, seed: int) -> Arrays:
    lines = with_features(data, rating_lines(data))
    if not playerank.can_learn(lines):
        raise UnsupportedError(
            f"PlayeRank learns its weights from results and needs {playerank.FEWEST_MATCHES} "
            f"matches or more, a third of them with a winner. {_size(data)} Import more matches."
        )
    progress.report("Learning PlayeRank's weights")
    return playerank.learn_weights(lines, seed)


@derived.arrays(reads=())
def role_centres(data: Stored) -> Arrays:
    return {"centres": roles.find_centres(_places(data)[1])}


@derived.frame(reads=())
def role_lines(data: Stored) -> pl.DataFrame:
    """Every outfield player-match that has a place on the pitch, with the roles that he held."""
    lines, places = _places(data)
    return lines.hstack(roles.assign_roles(places, role_centres(data)["centres"]))


@derived.frame(reads=())
def role_summary(data: Stored) -> pl.DataFrame:
    return roles.role_summary(role_lines(data), KEY)


@derived.frame(reads=())
def zone_shares(data: Stored) -> pl.DataFrame:
    counts = data.per_part("zone-counts", lambda batch: roles.zone_counts(batch.events))
    return roles.zone_shares(counts.join(rating_lines(data).select(*LINE, "season"), on=LINE), KEY)


@derived.frame(reads=[XG_MODEL])
def performances(data: Stored, method: str, seed: int) -> pl.DataFrame:
    """Every rated player-match, oldest first."""
    if method == "playerank":
        rating = playerank.match_rating(playerank_weights(data, seed))
        rated = with_features(data, rating_lines(data)).with_columns(rating=rating)
    else:
        rated = rating_lines(data).with_columns(_adjusted(data).match_ratings)
    return rated.select(*_FACTS, "opponent", "at_home", "goals", "team_goals", "goal_difference", "rating")


@derived.in_memory(reads=[XG_MODEL])
def _adjusted(data: Stored) -> adjusted.Rated:
    if not can_adjust(data):
        raise UnsupportedError(
            f"The adjusted rating needs at least {adjusted.FEWEST_MATCHES} matches, with the same "
            f"players in several of them, to tell ability from luck. {_size(data)} Import more."
        )
    lines = with_parts(data, rating_lines(data))
    progress.report("Rating the players")
    return adjusted.rate(lines)


def _places(data: Stored) -> tuple[pl.DataFrame, Array]:
    lines = rating_lines(data).filter(col("position").ne_missing("GK")).drop_nulls(["mean_x", "mean_y"])
    places = np.asarray(lines.select("mean_x", "mean_y").to_numpy(), dtype=float)
    return lines.select(*LINE, "season", "mean_x", "mean_y"), places


def _size(data: Stored) -> str:
    matches = plural(data.match_table.height, "match", "matches")
    return f"Dataset '{data.name}' has {matches}."
