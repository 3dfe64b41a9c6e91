"""
The score: his league, his clubs' standing in it, his place in the team and what he does on the pitch.

A spell has player_id, season, competition, club_id, team, gender, tournament, position, matches and
minutes, then any metrics as totals.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.seasons import season_order
from scoutline.models.ability import clubs, qualities
from scoutline.models.ability.careers import PRIOR_MINUTES, Careers
from scoutline.models.ability.columns import KEY
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.leagues import expected_strength
from scoutline.models.ability.qualities import BROAD_JOBS, CLUB, QUALITIES

METRICS = sorted({*qualities.MEASURED, *clubs.MEASURED})
PLAYING_TIME = ("share", "stay", "fringe")
# Below about this share of the minutes he is on the fringe, and his club says little about him.
_FRINGE_SHARE = 0.1
# How much of the qualities that the data lacks would have been news.
_UNSEEN = 0.5
_Scores = TypeVar("_Scores", Array, pl.Expr)
_WEAKEST_NARROWED = -3.5


@dataclass(frozen=True)
class Evidence:
    """What the data shows before any league's strength is known."""

    spells: pl.DataFrame  # With playing time, `time` in years and a column for each quality.
    clubs: pl.DataFrame

    @classmethod
    def of(cls, spells: pl.DataFrame) -> "Evidence":
        years = {season: season_order(season).toordinal() / 365.25 for season in spells["season"].unique()}
        played = spells.filter(col("minutes") > 0).with_columns(
            col("competition").fill_null(""),
            col("tournament").fill_null(False),
            time=col("season").replace_strict(years, return_dtype=pl.Float64),
        )
        played = qualities.with_playing_time(played)
        table = played.drop(METRICS, strict=False).hstack(qualities.quality_scores(played))
        return cls(table, clubs.club_seasons(played))

    def standings(self, constants: Constants) -> pl.DataFrame:
        """The spells with `standing`: his score from that spell alone, less his league's."""
        table = _with_clubs(self.spells, self.clubs.with_columns(came_from=0.0))
        seen = (table["minutes"] / (table["minutes"] + PRIOR_MINUTES)).to_numpy()[:, None]
        inputs = Inputs.of(
            table["job"],
            table.select(clubs.SIGNS).to_numpy(),
            table.select("share", "stay").to_numpy(),
            seen * table.select(*QUALITIES).fill_null(0).to_numpy(),
        )
        return self.spells.with_columns(standing=sum(inputs.parts(constants).values()))

    def club_signs(self, leagues: Mapping[str, Competition], constants: Constants) -> pl.DataFrame:
        """Each club-season's SIGNS, over its history."""
        # From the shipped table, so that no price can reach a club.
        expected = {name: expected_strength(league, constants)[0] for name, league in leagues.items()}
        score = col("competition").replace_strict(expected, return_dtype=pl.Float64)
        return clubs.with_history(self.clubs.with_columns(league_score=score)).drop("league_score")


@dataclass(frozen=True)
class Inputs:
    """What the weights multiply: a row for each player."""

    jobs: pl.Series
    club: Array
    playing_time: Array
    qualities: Array

    @classmethod
    def of(cls, jobs: pl.Series, club: Array, share_and_stay: Array, qualities: Array) -> "Inputs":
        fringe = np.exp(-share_and_stay[:, :1] / _FRINGE_SHARE)
        return cls(jobs, club * (1 - fringe), np.hstack([share_and_stay, -fringe]), qualities)

    def parts(self, constants: Constants) -> dict[str, Array]:
        usual = by_job(self.jobs, {job: [value] for job, value in constants.usual_playing_time.items()})
        worth = self.qualities * quality_weights(self.jobs, constants)
        part_of = np.array([quality.part for quality in QUALITIES.values()])
        playing_time = self.playing_time @ [constants.playing_time[name] for name in PLAYING_TIME]
        return {
            "part_club": self.club @ [constants.club[sign] for sign in clubs.SIGNS],
            "part_playing_time": playing_time - usual[:, 0],
            **{f"part_{part}": worth[:, part_of == part].sum(axis=1) for part in dict.fromkeys(part_of)},
        }


@dataclass(frozen=True)
class Pooled:
    """Each profile's evidence, over all his seasons up to that one."""

    profiles: pl.DataFrame  # His longest spell of the season.
    spells: pl.DataFrame
    careers: Careers
    inputs: Inputs
    leagues: Array  # The mean score of the leagues that he has played in.

    @classmethod
    def of(cls, spells: pl.DataFrame, club_signs: pl.DataFrame) -> "Pooled":
        """`spells` are the evidence's, with `league_score`."""
        spells = _with_clubs(spells, club_signs)
        in_league = col("minutes").sum().over(*KEY, "competition")
        longest = spells.sort(in_league, "minutes", descending=True, maintain_order=True)
        profiles = longest.unique(KEY, keep="first", maintain_order=True)
        careers = Careers.of(spells, profiles)
        inputs = Inputs.of(
            profiles["job"],
            careers.mean(spells.select(clubs.SIGNS).to_numpy()),
            careers.mean_playing_time(spells.select("share", "stay").to_numpy()),
            careers.mean(spells.select(*QUALITIES).fill_null(0).to_numpy(), PRIOR_MINUTES),
        )
        return cls(
            profiles, spells, careers, inputs, careers.mean(spells.select("league_score").to_numpy())[:, 0]
        )

    def scores(self, constants: Constants) -> pl.DataFrame:
        """KEY, `level_score`, `level_error` and the PARTS that add up to the score."""
        league, width = self.profiles["league_score"].to_numpy(), spread(self.leagues, constants)
        parts = {name: width * part for name, part in self.inputs.parts(constants).items()}
        settings = self.spells.select(club_setting(constants)).to_series().to_numpy()
        parts["part_club"] = parts["part_club"] + self.leagues - league + self.careers.held_back(settings)
        unknown = self.profiles.select(col(*QUALITIES).is_null()).to_numpy()
        unseen = _UNSEEN * (unknown * quality_weights(self.inputs.jobs, constants)).sum(axis=1)
        least, per_minute = constants.variance
        variance = least + per_minute / (self.careers.minutes_seen + PRIOR_MINUTES) + unseen**2
        return self.profiles.select(KEY).with_columns(
            level_score=league + sum(parts.values()),
            level_error=np.sqrt(variance),
            part_league=league,
            **parts,
        )


def spread(league_score: _Scores, constants: Constants) -> _Scores:
    """How far men differ in a league of this strength, beside the big five."""
    narrowed: _Scores = league_score.clip(_WEAKEST_NARROWED, 0)
    return narrowed * constants.narrowing + 1


def club_setting(constants: Constants) -> pl.Expr:
    """The score that playing for a club suggests, league included, from its SIGNS and `league_score`."""
    edge = pl.sum_horizontal(weight * col(sign) for sign, weight in constants.club.items())
    return col("league_score") + spread(col("league_score"), constants) * edge


def quality_weights(jobs: pl.Series, constants: Constants) -> Array:
    weights = {job: [own.get(name, 0.0) for name in QUALITIES] for job, own in constants.qualities.items()}
    return by_job(jobs, weights)


def by_job(jobs: pl.Series, values: dict[str, list[float]]) -> Array:
    """The row of `values` for each player's job."""
    broad = {job: np.mean([values[fine] for fine in own], axis=0) for job, own in BROAD_JOBS.items()}
    rows = {**values, **broad}
    numbers = jobs.cast(pl.Enum(list(rows))).to_physical().to_numpy()
    return np.asarray(np.array(list(rows.values()))[numbers])


def _with_clubs(spells: pl.DataFrame, signs: pl.DataFrame) -> pl.DataFrame:
    return spells.join(signs.select(*CLUB, *clubs.SIGNS), on=CLUB, nulls_equal=True, maintain_order="left")
