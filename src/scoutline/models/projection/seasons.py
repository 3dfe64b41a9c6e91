"""
Players' seasons, numbered for the model, and the moves between them.

A profile here has `player_id`, `season`, `competition`, `club_id`, `position`, `age`, `minutes`, the columns
of the level, and metrics as totals.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.positions import LINE, PEER_GROUP
from scoutline.domain.seasons import season_order
from scoutline.models.ability.constants import shipped
from scoutline.models.ability.potential import Outlook
from scoutline.models.ability.qualities import REGULAR_SHARE

JOBS = list(dict.fromkeys([*PEER_GROUP.values(), ""]))
_IN_GOAL = JOBS.index(PEER_GROUP["GK"])
# Years between the ends of one season and the next. Half a year, or one and a half, when calendars differ.
_NEXT_SEASON = (0.4, 1.6)
_KEPT_A_YEAR = 0.45
_USUAL_AGE, _USUAL_SHARE, _USUAL_MINUTES = 25.0, 0.5, 1800.0


def numbered(profiles: pl.DataFrame) -> pl.DataFrame:
    """A small table with a row for each profile: what the model needs of it besides the metrics."""
    years = {season: season_order(season).toordinal() / 365.25 for season in profiles["season"].unique()}
    jobs = {position: JOBS.index(job) for position, job in PEER_GROUP.items()}

    def number(*columns: str) -> pl.Expr:
        return pl.struct(columns).rank("dense").cast(pl.Int32) - 1

    def job(position: pl.Expr) -> pl.Expr:
        return position.replace_strict(jobs, default=JOBS.index(""), return_dtype=pl.Int32)

    outlook = Outlook.of(profiles, shipped().arrays)
    table = profiles.select(
        person=number("player_id"),
        league=number("competition"),
        edition=number("competition", "season"),
        club=pl.when(col("club_id").is_not_null()).then(number("club_id")),
        squad=number("competition", "season", "club_id"),
        job=job(col("position")),
        second_job=job(col("positions").list.get(1, null_on_oob=True)),
        keeper=col("position").eq_missing("GK"),
        tournament=col("tournament").fill_null(False),
        time=col("season").replace_strict(years, return_dtype=pl.Float64),
        age=col("age").cast(pl.Float64).fill_null(_USUAL_AGE).clip(15, 42),
        minutes=col("minutes").fill_null(_USUAL_MINUTES),
        share=col("minutes_share").fill_null(_USUAL_SHARE),
        score="level_score",
        next_score=pl.Series(outlook.after(1)),
        next_spread=pl.Series(outlook.spread(1)),
        season_score=pl.coalesce("season_score", "level_score"),
        league_score=col("league_score").fill_null(0),
        club_score=pl.coalesce("club_score", "league_score", 0),
    )
    return _with_careers(table)


def _with_careers(table: pl.DataFrame) -> pl.DataFrame:
    """Adds the minutes seen of him up to each season, and the means of his settings over them."""
    seasons = Seasons(table)
    owners, earlier, recency = seasons.careers(np.arange(table.height))
    minutes = recency * seasons["minutes"][earlier].clip(1)

    def mean(column: str, weights: Array) -> Array:
        return np.bincount(owners, weights * seasons[column][earlier]) / np.bincount(owners, weights)

    return table.with_columns(
        minutes_seen=np.bincount(owners, minutes),
        usual_share=mean("share", recency),
        usual_league_score=mean("league_score", minutes),
        usual_club_score=mean("club_score", minutes),
    )


@dataclass(frozen=True)
class Moves:
    """Each takes a profile to a club for the next season. It may be his own club."""

    rows: Array
    edition: Array  # The new league's latest season, or -1 if the data has none.
    squad: Array  # The new club's latest season, or -1.
    league_score: Array
    club_score: Array
    stays: Array
    job: Array  # Where he would play.
    placed: Array  # Whether that was given. If not, it is where he last played, and may change.

    def __getitem__(self, which: Array | slice) -> "Moves":
        return Moves(*(values[which] for values in vars(self).values()))

    def __len__(self) -> int:
        return len(self.rows)

    def playing(self, positions: Sequence[str | None]) -> "Moves":
        """One position for all, or one for each. A whole line, such as DF, says nothing."""
        jobs = np.array(
            [JOBS.index(PEER_GROUP[p]) if p and (LINE[p] != p or p == "GK") else -1 for p in positions]
        )
        # Keepers and outfield players do not change places.
        placed = (jobs >= 0) & ((jobs == _IN_GOAL) == (self.job == _IN_GOAL))
        return replace(self, job=np.where(placed, jobs, self.job), placed=placed)


@dataclass(frozen=True)
class Seasons:
    table: pl.DataFrame  # From `numbered`.

    def __getitem__(self, column: str) -> Array:
        return self._arrays[column]

    @cached_property
    def _arrays(self) -> dict[str, Array]:
        return {c.name: c.to_numpy() for c in self.table.with_columns(col("club").fill_null(-1))}

    def careers(self, rows: Array) -> tuple[Array, Array, Array]:
        """
        For each of `rows`, by its place, every profile of that man which ended no later, and its weight.
        """
        people = self["person"]
        first, last = (
            np.searchsorted(people[self._by_person], people[rows], side) for side in ("left", "right")
        )
        owners = np.repeat(np.arange(len(rows)), last - first)
        earlier = self._by_person[np.arange(len(owners)) + (last - np.cumsum(last - first))[owners]]
        years_ago = self["time"][rows][owners] - self["time"][earlier]
        known = (years_ago >= 0) & (self["keeper"][earlier] == self["keeper"][rows][owners])
        return owners[known], earlier[known], _KEPT_A_YEAR ** years_ago[known]

    @cached_property
    def _by_person(self) -> Array:
        return np.argsort(self["person"], kind="stable")

    def best_rival(self, moves: Moves) -> Array:
        """The score of the best other regular in his position at the new club. NaN if it has none."""
        keys, rows, scores = self._places
        wanted = moves.squad.astype(np.int64) * len(JOBS) + moves.job
        first = np.searchsorted(keys, wanted)
        first += rows[first] == moves.rows
        return np.where(keys[first] == wanted, scores[first], np.nan)

    @cached_property
    def _places(self) -> tuple[Array, Array, Array]:
        """The regulars by squad and job, best first, and then one that no key reaches."""
        rows = np.flatnonzero((self["share"] >= REGULAR_SHARE) & np.isfinite(self["score"]))
        keys = self["squad"][rows].astype(np.int64) * len(JOBS) + self["job"][rows]
        order = np.lexsort((-self["score"][rows], keys))
        rows = rows[order]
        return np.append(keys[order], 2**62), np.append(rows, -1), np.append(self["score"][rows], np.nan)

    def staying(self, rows: Array) -> Moves:
        edition, squad, league, club = (
            self[name][rows] for name in ("edition", "squad", "league_score", "club_score")
        )
        return Moves(rows, edition, squad, league, club, np.ones(len(rows), bool), *self._as_he_was(rows))

    def moving(self, rows: Array, club: Array, league: Array, league_score: Array, by: Array) -> Moves:
        """
        To clubs and leagues by number, each as last seen at the time `by`. -1 is one that the data lacks.
        """
        club_row, league_row = self._last_seen("club", club, by), self._last_seen("league", league, by)
        return Moves(
            rows,
            np.where(league_row >= 0, self["edition"][league_row], -1),
            np.where(club_row >= 0, self["squad"][club_row], -1),
            league_score,
            np.where(club_row >= 0, self["club_score"][club_row], league_score),
            (club == self["club"][rows]) & (club >= 0),
            *self._as_he_was(rows),
        )

    def all_to(self, rows: Array, one: Moves, club: int) -> Moves:
        """Everyone to where that one move leads, which is the club of that number."""
        stays, (job, placed) = (self["club"][rows] == club) & (club >= 0), self._as_he_was(rows)
        return replace(one[np.zeros(len(rows), int)], rows=rows, stays=stays, job=job, placed=placed)

    def _as_he_was(self, rows: Array) -> tuple[Array, Array]:
        return self["job"][rows], np.zeros(len(rows), bool)

    @cached_property
    def past(self) -> tuple[Moves, Array]:
        """
        Every step from one league season to the next, as it looked beforehand, and the profile after it.
        """
        is_his = col("person") == col("person").shift(-1)
        following = {f"next_{name}": pl.when(is_his).then(col(name).shift(-1)) for name in ("row", "time")}
        steps = (
            self.table.with_row_index("row")
            .filter(~col("tournament"), col("minutes") > 0, col("score").is_not_null())
            .select("row", "person", "time", "keeper")
            .sort("person", "time")
            .with_columns(**following, same_job=col("keeper") == col("keeper").shift(-1))
            .filter((col("next_time") - col("time")).is_between(*_NEXT_SEASON), "same_job")
        )
        rows, after = (steps[name].cast(pl.Int64).to_numpy() for name in ("row", "next_row"))
        club, league, league_score = (self[name][after] for name in ("club", "league", "league_score"))
        return self.moving(rows, club, league, league_score, self["time"][rows]), after

    def _last_seen(self, what: str, numbers: Array, by: Array) -> Array:
        """A profile from each one's latest season up to the time `by`, or -1."""
        wanted = pl.DataFrame({what: pl.Series(numbers, dtype=pl.Int32), "time": by + 0.01}).with_row_index()
        found = wanted.sort("time").join_asof(self._squads, on="time", by=what, check_sortedness=False)
        return found.sort("index")["row"].cast(pl.Int64).fill_null(-1).to_numpy()

    @cached_property
    def _squads(self) -> pl.DataFrame:
        """A profile from each. Where a club played in a league and a cup, the longer comes later."""
        squads = self.table.with_row_index("row").group_by("squad")
        firsts = squads.agg(col("row", "club", "league", "time").first(), col("minutes").sum())
        return firsts.sort("time", "minutes", "squad").drop("squad", "minutes")
