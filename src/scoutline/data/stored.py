"""A dataset's profiles and seasons, as they were when it was opened or at the end of an earlier season."""

import json
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property, partial
from typing import Any, Self, cast

import polars as pl

from scoutline.data.matches import Matches
from scoutline.domain import schema, seasons
from scoutline.domain.errors import NotFoundError, UnsupportedError
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.needs import Need, what_to_import
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.profiles.percentiles import regular_minutes_by_season
from scoutline.profiles.spells import event_spells, in_common_form, with_clubs
from scoutline.store.cache import SPELLS
from scoutline.store.manifest import MEASURES

_MOST_EARLIER_VIEWS = 3


class Stored(Matches):
    def as_of(self, season: str) -> Self:
        """The dataset as it stood at that season's end. Its models are fitted without anything later."""
        until = seasons.season_end(self.season(season))
        if until in (None, self.until):
            return self
        whole = self.whole()

        def wind_back() -> Any:
            earlier = type(self)(self.store, self.snapshot, until)
            earlier.remember("whole", None, lambda: whole)
            return earlier

        return cast(Self, whole.remember("as of", until, wind_back, _MOST_EARLIER_VIEWS))

    def lacks(self, need: Need) -> Notice | None:
        """What to import for a question that has this need, if the dataset does not meet it."""
        tests: dict[Need, Callable[[], bool]] = {
            "players": lambda: self.imported_profiles.height > 0,
            "performances": lambda: self.kind != "shots",
            "events": lambda: self.kind == "events",
            "shots": lambda: self.kind in ("events", "shots"),
            "matches": lambda: self.match_table.height > 0,
        }
        return None if tests[need]() else what_to_import(need, self.name, self.kind)

    def require(self, *needs: Need) -> None:
        for need in needs:
            if lacking := self.lacks(need):
                raise UnsupportedError(lacking)

    @cached_property
    def hides_seasons(self) -> bool:
        return bool(self.until) and self.seasons != self.whole().seasons

    @cached_property
    def imported_profiles(self) -> pl.DataFrame:
        return self.cache.frame(self.key("profiles"), lambda: self._with_measures(self._build_profiles()))

    @cached_property
    def spells(self) -> pl.DataFrame:
        """One row a player, season, club and competition, with the totals of the metrics."""
        return self.spells_with([metric.key for metric in self.metrics])

    def spells_with(self, metrics: Sequence[str]) -> pl.DataFrame:
        """The spells with only some of the metrics, which is quicker."""
        spells = self._whole_spells(*schema.SPELLS, "positions", *metrics)
        return in_common_form(spells, self.imported_profiles, self.metrics)

    def exported_prices(self) -> list[pl.Expr]:
        """For each spell: the price in its own export, and the day on which that was saved."""
        if self.kind != "tables":
            return [
                pl.lit(None, pl.Float64).alias("exported_value"),
                pl.lit(None, pl.Date).alias("exported_on"),
            ]
        value, day = self._whole_spells("value", "as_of").select("value", "as_of")
        is_known = (pl.lit(day) <= (self.until or date.max)).fill_null(True)
        return [pl.when(is_known).then(value).alias("exported_value"), pl.lit(day).alias("exported_on")]

    @cached_property
    def competitions(self) -> pl.DataFrame:
        """Each with its country, tier, gender, age group and calendar."""

        def build() -> pl.DataFrame:
            from scoutline.profiles.competitions import competition_facts

            spells = self._whole_spells(*schema.SPELLS, "nation", "tier", "age", "value")
            return competition_facts(spells, self.corrections)

        return self.cache.frame(self.key("competitions"), build)

    @cached_property
    def clubs(self) -> pl.DataFrame:
        """One row a club, season and competition."""
        from scoutline.profiles.competitions import club_seasons

        return self.cache.frame(
            self.key("clubs"), lambda: club_seasons(self._whole_spells(*schema.SPELLS), self.competitions)
        )

    @cached_property
    def present(self) -> pl.DataFrame:
        """What the latest export says of each player's club, price, contract and loan, and on which day."""

        def build() -> pl.DataFrame:
            from scoutline.profiles.tables.present import OF_AN_EXPORT, present_state

            return present_state(self._whole_spells(*OF_AN_EXPORT), self.until)

        return (
            self.cache.frame(self.key("present"), build)
            if self.kind == "tables"
            else schema.PRESENT.to_frame()
        )

    @cached_property
    def catalogue(self) -> Catalogue:
        """Every metric that this dataset could have: ours, and those of its own tables."""
        own: list[dict[str, Any]] = self.snapshot.manifest.facts.get("metrics", [])
        return Catalogue([*self.linked_metrics, *METRICS, *(Metric(**fields) for fields in own)])

    @cached_property
    def linked_metrics(self) -> list[Metric]:
        """Those that a second source added."""
        return [
            Metric(**fields) for fields in json.loads(self.snapshot.attachment(f"{MEASURES}.json") or "[]")
        ]

    @cached_property
    def metrics(self) -> Catalogue:
        return self.catalogue.known_in(self.imported_profiles.columns)

    @cached_property
    def seasons(self) -> list[str]:
        """Oldest first."""
        return sorted(self.imported_profiles["season"].unique(), key=seasons.season_order)

    @cached_property
    def main_season(self) -> str:
        """The latest season that is no tournament, if there is one."""
        leagues = set(self.imported_profiles.filter(pl.col("tournament").ne_missing(True))["season"].unique())
        return [season for season in self.seasons if season in leagues or not leagues][-1]

    @cached_property
    def regular_minutes(self) -> dict[str, float]:
        return regular_minutes_by_season(self.imported_profiles)

    def season(self, text: str) -> str:
        season = seasons.parse_season(text)
        if season not in self.seasons:
            raise NotFoundError(
                f"Dataset '{self.name}' has no season {season}. It has {listed(self.seasons, 20)}."
            )
        return season

    def _with_measures(self, profiles: pl.DataFrame) -> pl.DataFrame:
        if (content := self.snapshot.attachment(f"{MEASURES}.parquet")) is None:
            return profiles
        from scoutline.profiles.measures import with_measures

        rows = pl.read_parquet(content).with_columns(pl.col("player_id").replace(self.aliases))
        return with_measures(profiles, rows, self.linked_metrics)

    def _build_profiles(self) -> pl.DataFrame:
        spells = self._whole_spells()
        if self.kind == "events":
            from scoutline.profiles.events import event_profiles

            return with_clubs(event_profiles(self.lines, self.player_table), spells)
        if self.kind == "shots":
            from scoutline.profiles.shots import shot_profiles

            return with_clubs(shot_profiles(spells, self._shots_table("shot_rows")), spells)
        from scoutline.profiles.tables import table_profiles

        return table_profiles(spells, self.catalogue, self.present)

    def _whole_spells(self, *columns: str) -> pl.DataFrame:
        """With those columns, or with all that the source says of each, such as the player's nation."""
        build = partial(self.remember, SPELLS, None, self._build_spells)  # The cache may be read-only.
        return self.cache.frame(self.key(SPELLS) if self.until else SPELLS, build, columns)

    def _build_spells(self) -> pl.DataFrame:
        from scoutline.importing.tables_build import build_spells
        from scoutline.profiles.competitions import club_ids
        from scoutline.profiles.shots import shot_spells

        if self.kind == "events":
            spells = event_spells(self.lines, self.player_table)
        elif self.kind == "shots":
            spells = shot_spells(self._shots_table("shots"), self.corrections)
        else:
            return build_spells(self.snapshot, self.until)
        return spells.with_columns(club_ids(spells, self.corrections))

    def _shots_table(self, name: str) -> pl.DataFrame:
        table = self.table(name)
        assert table is not None
        return table
