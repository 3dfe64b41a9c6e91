"""Every profile's level, and the strengths of the leagues behind it."""

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl
from polars import col

from scoutline.domain.errors import InputError, NotFoundError, UnsupportedError
from scoutline.domain.positions import PEER_GROUP
from scoutline.domain.seasons import season_end
from scoutline.domain.text import fold, listed
from scoutline.ratings.leagues import FEWEST_MOVES, STRENGTHS, estimate_strengths
from scoutline.ratings.levels import peer_mean, peer_spread, standardised, with_levels, with_peers
from scoutline.ratings.output import output_scores
from scoutline.scouting.answer import Answer

if TYPE_CHECKING:
    from scoutline.data.ratings import Models
    from scoutline.scouting.dataset import Dataset

_KEY = ["player_id", "season"]
_SET_BY_USER = "league-strengths.json"
_LARGEST_STRENGTH = 5
_HALF_REAL_MINUTES = 200  # At which half of the edge seen in a rating is real.
_ADDED = dict.fromkeys(["level", "level_score", "league_strength", "league_error"], pl.Float64)
_SCORES = [*_KEY, "competition", "tournament", "gender", "minutes", "peers", "regular", "raw", "score"]


class Levels:
    def __init__(self, dataset: "Dataset", models: "Models") -> None:
        self._dataset, self._models = dataset, models

    def attach(self, profiles: pl.DataFrame) -> pl.DataFrame:
        if self._dataset.kind == "shots":
            return profiles.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in _ADDED.items())
        chosen = self._dataset.snapshot.manifest.attachments.get(_SET_BY_USER)
        levels = self._models.kept(f"levels-{chosen}", self._levels)
        return profiles.drop(_ADDED, strict=False).join(levels, on=_KEY, how="left", maintain_order="left")

    def leagues(self, strengths: Mapping[str, float] | None = None, *, reset: bool = False) -> Answer:
        dataset = self._dataset
        if dataset.kind == "shots":
            raise UnsupportedError(
                f"League strengths need match events or season tables. '{dataset.name}' holds shots only."
            )
        if strengths or reset:
            wanted = {
                self._competition(name): _checked(name, value) for name, value in (strengths or {}).items()
            }
            with dataset.change() as draft:
                kept = {} if reset else json.loads(draft.attachment(_SET_BY_USER) or "{}")
                draft.attach(_SET_BY_USER, json.dumps(kept | wanted, sort_keys=True).encode())
        unit = (
            "Strength is in standard deviations of the players in one position; 0 is the average league here."
        )
        method = (
            "It is the mean overall rating of the league's players. Levels do not use it: the game's ratings "
            "already compare across leagues."
            if dataset.kind == "attributes"
            else "It is added to a player's score before his level is found. The estimate assumes that a "
            "man is as good after a move as before it, so any change in his numbers is the league's doing. "
            f"A league with under {FEWEST_MOVES} moves counts as average until you --set 'NAME=-0.5'."
        )
        table = self._strengths().sort("strength", "competition", descending=[True, False], nulls_last=True)
        return Answer("League strengths", table, (unit, method))

    def _competition(self, name: str) -> str:
        known = self._strengths()["competition"].to_list()
        for competition in known:
            if fold(competition) == fold(name):
                return str(competition)
        raise NotFoundError(
            f"Dataset '{self._dataset.name}' has no competition '{name}'. It has {listed(known, 20)}."
        )

    def _strengths(self) -> pl.DataFrame:
        chosen = json.loads(self._dataset.snapshot.attachment(_SET_BY_USER) or "{}")
        by_user = col("competition").replace_strict(chosen, default=None, return_dtype=pl.Float64)
        evidence = "overall ratings" if self._dataset.kind == "attributes" else "moves"
        return self._models.kept("league-strengths", self._estimates).select(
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

    def _levels(self) -> pl.DataFrame:
        error = pl.when(col("basis") == "moves").then("error").otherwise(0.0)
        strengths = self._strengths().select("competition", league_strength="strength", league_error=error)
        scores = self._scores().join(strengths, on="competition", how="left", maintain_order="left")
        lift = 0 if self._dataset.kind == "attributes" else col("league_strength").fill_null(0)
        return with_levels(scores.with_columns(level_score=col("score") + lift)).select(*_KEY, *_ADDED)

    def _scores(self) -> pl.DataFrame:
        return self._models.kept("level-scores", lambda: self._scored_profiles().select(_SCORES))

    def _scored_profiles(self) -> pl.DataFrame:
        profiles = with_peers(self._dataset.imported_profiles)
        if self._dataset.kind == "tables":
            return output_scores(profiles)
        if self._dataset.kind == "events" and self._models.can_adjust():
            rated = self._models.adjusted_players().select(*_KEY, edge=col("rating") - col("position_mean"))
            profiles = profiles.join(rated, on=_KEY, how="left", maintain_order="left")
            return profiles.with_columns(score=standardised(col("edge")), raw="edge")
        overall = col("overall") if "overall" in profiles.columns else pl.lit(None, pl.Float64)
        return profiles.with_columns(raw=overall).with_columns(score=standardised(col("raw")))

    def _estimates(self) -> pl.DataFrame:
        scores = self._scores()
        if self._dataset.kind == "attributes":
            means = scores.drop_nulls("competition").group_by("competition").agg(strength=col("score").mean())
            centred = means.sort("competition").with_columns(col("strength") - col("strength").mean())
            return centred.with_columns(error=None, moves=None).cast(STRENGTHS)
        # A keeper's numbers over a few matches are nearly all luck, and would drown everyone else's.
        scores = scores.with_columns(pl.when(col("peers") != PEER_GROUP["GK"]).then("raw"))
        if self._dataset.kind == "events" and self._models.can_adjust():
            return estimate_strengths(self._event_spells(scores))
        ends = {season: season_end(season) for season in self._dataset.seasons}
        end = col("season").replace_strict(ends, return_dtype=pl.Date)
        tournament = col("tournament").fill_null(False)
        return estimate_strengths(scores.with_columns(tournament, date=end))

    def _event_spells(self, scores: pl.DataFrame) -> pl.DataFrame:
        """Events tell a January move, which a season's profile hides."""
        minutes = col("minutes")
        spells = (
            self._models.performances("adjusted")
            .group_by(*_KEY, "competition", maintain_order=True)
            .agg(
                minutes.sum(),
                col("date").mean(),
                col("tournament").all(),
                seen=(col("rating") * minutes).sum(),
            )
        )
        scale = scores.select(*_KEY, centre=peer_mean(col("raw")), spread=peer_spread(col("raw")))
        players = self._models.adjusted_players().select(*_KEY, "position_mean").join(scale, on=_KEY)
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
