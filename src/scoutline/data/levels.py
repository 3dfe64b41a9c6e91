"""Every profile's level, and the strengths of the leagues behind it."""

import json
import math
from collections.abc import Mapping

import polars as pl
from polars import col

from scoutline.data import derived, ratings
from scoutline.data.stored import Stored
from scoutline.data.xg import XG_MODEL
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.positions import PEER_GROUP
from scoutline.domain.seasons import season_end
from scoutline.domain.text import fold, listed
from scoutline.ratings.leagues import STRENGTHS, estimate_strengths
from scoutline.ratings.levels import peer_mean, peer_spread, standardised, with_levels, with_peers
from scoutline.ratings.output import output_scores

_KEY = ["player_id", "season"]
_SET_BY_USER = "league-strengths.json"
_LARGEST_STRENGTH = 5
_HALF_REAL_MINUTES = 200  # At which half of the edge seen in a rating is real.
_ADDED = dict.fromkeys(["level", "level_score", "league_strength", "league_error"], pl.Float64)
_SCORES = [*_KEY, "competition", "tournament", "gender", "minutes", "peers", "regular", "raw", "score"]


def with_level(data: Stored, profiles: pl.DataFrame) -> pl.DataFrame:
    if data.kind == "shots":
        return profiles.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in _ADDED.items())
    return profiles.drop(_ADDED, strict=False).join(_levels(data), on=_KEY, how="left", maintain_order="left")


def set_strengths(data: Stored, strengths: Mapping[str, float], *, reset: bool) -> None:
    wanted = {_competition(data, name): _checked(name, value) for name, value in strengths.items()}
    with data.change("setting league strengths") as draft:
        held = {} if reset else json.loads(draft.attachment(_SET_BY_USER) or "{}")
        draft.attach(_SET_BY_USER, json.dumps(held | wanted, sort_keys=True).encode())


def _competition(data: Stored, name: str) -> str:
    known = league_strengths(data)["competition"].to_list()
    for competition in known:
        if fold(competition) == fold(name):
            return str(competition)
    raise NotFoundError(f"Dataset '{data.name}' has no competition '{name}'. It has {listed(known, 20)}.")


def league_strengths(data: Stored) -> pl.DataFrame:
    chosen = json.loads(data.attachment(_SET_BY_USER) or "{}")
    by_user = col("competition").replace_strict(chosen, default=None, return_dtype=pl.Float64)
    evidence = "overall ratings" if data.kind == "attributes" else "moves"
    return _estimates(data).select(
        "competition",
        strength=pl.coalesce(by_user, "strength"),
        basis=pl.when(by_user.is_not_null())
        .then(pl.lit("set by you"))
        .when(col("strength").is_not_null())
        .then(pl.lit(evidence))
        .otherwise(pl.lit("unknown")),
        estimate="strength",
        error="error",
        moves="moves",
    )


@derived.frame(reads=[XG_MODEL, _SET_BY_USER])
def _levels(data: Stored) -> pl.DataFrame:
    error = pl.when(col("basis") == "moves").then("error").otherwise(0.0)
    strengths = league_strengths(data).select("competition", league_strength="strength", league_error=error)
    scores = _scores(data).join(strengths, on="competition", how="left", maintain_order="left")
    lift = 0 if data.kind == "attributes" else col("league_strength").fill_null(0)
    return with_levels(scores.with_columns(level_score=col("score") + lift)).select(*_KEY, *_ADDED)


@derived.frame(reads=[XG_MODEL])
def _scores(data: Stored) -> pl.DataFrame:
    return _scored_profiles(data).select(_SCORES)


def _scored_profiles(data: Stored) -> pl.DataFrame:
    profiles = with_peers(data.imported_profiles)
    if data.kind == "tables":
        return output_scores(profiles)
    if data.kind == "events" and ratings.can_adjust(data):
        rated = ratings.adjusted_players(data).select(*_KEY, edge=col("rating") - col("position_mean"))
        profiles = profiles.join(rated, on=_KEY, how="left", maintain_order="left")
        return profiles.with_columns(score=standardised(col("edge")), raw="edge")
    overall = col("overall") if "overall" in profiles.columns else pl.lit(None, pl.Float64)
    return profiles.with_columns(raw=overall).with_columns(score=standardised(col("raw")))


@derived.frame(reads=[XG_MODEL])
def _estimates(data: Stored) -> pl.DataFrame:
    scores = _scores(data)
    if data.kind == "attributes":
        means = scores.drop_nulls("competition").group_by("competition").agg(strength=col("score").mean())
        centred = means.sort("competition").with_columns(col("strength") - col("strength").mean())
        return centred.with_columns(error=None, moves=None).cast(STRENGTHS)
    # A keeper's numbers over a few matches are nearly all luck, and would drown everyone else's.
    scores = scores.with_columns(pl.when(col("peers") != PEER_GROUP["GK"]).then("raw"))
    if data.kind == "events" and ratings.can_adjust(data):
        return estimate_strengths(_event_spells(data, scores))
    ends = {season: season_end(season) for season in data.seasons}
    end = col("season").replace_strict(ends, return_dtype=pl.Date)
    tournament = col("tournament").fill_null(False)
    return estimate_strengths(scores.with_columns(tournament, date=end))


def _event_spells(data: Stored, scores: pl.DataFrame) -> pl.DataFrame:
    """Events tell a January move, which a season's profile hides."""
    minutes = col("minutes")
    spells = (
        ratings.performances(data, "adjusted", 0)
        .group_by(*_KEY, "competition", maintain_order=True)
        .agg(
            minutes.sum(),
            col("date").mean(),
            col("tournament").all(),
            seen=(col("rating") * minutes).sum(),
        )
    )
    scale = scores.select(*_KEY, centre=peer_mean(col("raw")), spread=peer_spread(col("raw")))
    players = ratings.adjusted_players(data).select(*_KEY, "position_mean").join(scale, on=_KEY)
    raw = (col("seen") / minutes - col("position_mean") - col("centre")) / col("spread")
    spells = spells.join(players, on=_KEY, maintain_order="left").with_columns(raw=raw.fill_nan(None))
    return spells.with_columns(
        score=col("raw") * minutes / (minutes + _HALF_REAL_MINUTES), date=col("date").dt.date()
    )


def _checked(name: str, strength: float) -> float:
    if not math.isfinite(strength) or abs(strength) > _LARGEST_STRENGTH:
        raise InputError(
            f"The strength of {name} must be from -{_LARGEST_STRENGTH} to {_LARGEST_STRENGTH} standard "
            f"deviations, with 0 for an average league; {strength:g} is not."
        )
    return float(strength)
