"""
Players' seasons as arrays, in the order in which the model reads them.

A spell has player_id, season, competition, club_id, team, gender, tournament, position, age, height,
matches, minutes and value, then any metrics as totals. `price_age` is his age on the day of that value.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers
from scoutline.domain.seasons import season_order
from scoutline.models.ability import clubs, qualities
from scoutline.models.ability.columns import KEY
from scoutline.models.ability.qualities import BROAD_JOBS, CLUB, JOBS, QUALITIES

METRICS = sorted({*qualities.MEASURED, *clubs.MEASURED})
USUAL_AGE = 25.0
# How much of each job's weights a player takes. A source that is no finer gives him a mean of several.
_JOB_SHARES = {job: (job,) for job in JOBS} | BROAD_JOBS


@dataclass(frozen=True)
class Careers:
    """
    `seasons` has a row for each profile, with his longest spell's facts. Everyone's first season comes
    first, then everyone's second, and so on, so that the model takes one step of all careers at a time.
    """

    spells: pl.DataFrame  # With playing time, the qualities, and the numbers of its `profile` and `club`.
    seasons: pl.DataFrame  # With `before`, the row of his season before, and the `years` since it.
    clubs: pl.DataFrame  # A row for each club, competition and season.

    @classmethod
    def of(cls, spells: pl.DataFrame, leagues: Mapping[str, Competition]) -> "Careers":
        top = [name for name, league in leagues.items() if league.tier == 1 or league.tournament]
        times = {season: season_order(season).toordinal() / 365.25 for season in spells["season"].unique()}
        played = spells.filter(col("minutes") > 0).with_columns(
            col("competition").fill_null(""),
            col("tournament").fill_null(False),
            is_top_tier=col("competition").is_in(top).cast(pl.Float64),
            time=col("season").replace_strict(times, return_dtype=pl.Float64),
        )
        played = qualities.with_playing_time(played)
        played = played.with_columns(
            club=group_numbers(played, *CLUB), person=group_numbers(played, "player_id")
        )
        table = played.drop(METRICS, strict=False).hstack(qualities.quality_scores(played))
        is_same = col("person") == col("person").shift()
        seasons = (
            table.with_columns(
                in_league=col("minutes").sum().over("person", "season", "competition"),
                **{name: col(name).sum().over("person", "season") for name in ("minutes", "prevented")},
                longest="minutes",
            )
            .drop(QUALITIES)
            .sort("person", "time", "season", -col("in_league"), -col("longest"), "club")
            .filter(~(is_same & (col("season") == col("season").shift())).fill_null(False))
            .with_columns(
                moved=(is_same & (col("club_id") != col("club_id").shift())).cast(pl.Float64),
                step=pl.int_range(pl.len()).over("person"),
                years=pl.when(is_same).then(col("time").diff()),
            )
            .with_row_index("in_career")
            .sort("step", "person")
        )
        places = seasons["in_career"].arg_sort()
        seasons = seasons.with_columns(before=places[(seasons["in_career"].cast(pl.Int64) - 1).clip(0)])
        numbered = seasons.select(KEY).with_row_index("profile")
        return cls(table.join(numbered, on=KEY, maintain_order="left"), seasons, clubs.club_seasons(played))

    @cached_property
    def steps(self) -> list[slice]:
        starts = np.searchsorted(self.seasons["step"], np.arange(self.seasons["step"][-1] + 2)).tolist()
        return list(map(slice, starts[:-1], starts[1:]))

    @cached_property
    def spell(self) -> dict[str, Array]:
        """What the equations read of each spell."""
        jobs = np.array([[(job in own) / len(own) for job in JOBS] for own in _JOB_SHARES.values()])
        job = self.spells["job"].cast(pl.Enum(list(_JOB_SHARES))).to_physical().to_numpy()
        return _arrays(
            self.spells, "profile", "club", "share", "stay", "minutes", "available", "is_top_tier"
        ) | {
            "age": _ages(self.spells),
            "jobs": jobs[job],
            "qualities": self.spells.select(*QUALITIES).fill_null(0).to_numpy(),
        }

    @cached_property
    def season(self) -> dict[str, Array]:
        return _arrays(
            self.seasons, "before", "years", "moved", "share", "minutes", "available", "prevented"
        ) | {
            "age": _ages(self.seasons),
            "keeper": (self.seasons["job"] == "GK").to_numpy().astype(float),
        }


def _arrays(table: pl.DataFrame, *names: str) -> dict[str, Array]:
    return {name: table[name].fill_null(0).to_numpy() for name in names}


def _ages(table: pl.DataFrame) -> Array:
    return np.asarray(table["age"].cast(pl.Float64).fill_null(USUAL_AGE).clip(15, 42).to_numpy())
