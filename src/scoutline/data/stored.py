"""The stored tables of one dataset, as they were when it was opened or at the end of an earlier season."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cached_property, partial
from typing import Any, Self, TypeVar, cast

import polars as pl

from scoutline.data.credits import credit_for
from scoutline.domain import progress, schema, seasons
from scoutline.domain.errors import InputError, NotFoundError, UnsupportedError
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.needs import Need, what_to_import
from scoutline.domain.notices import Notice
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed
from scoutline.profiles.percentiles import regular_minutes_by_season
from scoutline.profiles.spells import event_spells, in_common_form, with_clubs
from scoutline.store.cache import SPELLS
from scoutline.store.datasets import DatasetStore, Draft, Snapshot
from scoutline.store.files import digest
from scoutline.store.manifest import MEASURES

T = TypeVar("T")

# Results that depend on a user's options, such as a model for each seed, must not pile up in a server.
_MOST_VARIANTS = 32
_MOST_EARLIER_VIEWS = 3
_declared: ContextVar[tuple[str, ...]] = ContextVar("declared", default=("",))


class Stored:
    """It never changes. After `change`, `reopened` gives the new state."""

    def __init__(self, store: DatasetStore, snapshot: Snapshot, until: date | None = None) -> None:
        self.store, self.snapshot, self.name = store, snapshot, snapshot.name
        self.until = until  # Nothing after this day is seen.
        self.kind, self.source = snapshot.manifest.kind, snapshot.manifest.source
        self.made_up = self.source == "simulated"
        self.cache = snapshot.storage.cache(snapshot.manifest.revision())
        self._remembered: dict[Hashable, dict[Hashable, Any]] = {}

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

    def whole(self) -> Self:
        """The same state of the dataset, with nothing hidden."""
        return self.remember("whole", None, lambda: self)

    def reopened(self) -> Self:
        """The dataset as it is now, with nothing hidden."""
        return type(self)(self.store, self.store.open(self.name))

    def require_present(self) -> None:
        if self.until:
            raise InputError(Notice("in_the_past", "The past cannot be changed. Leave out {option:as_of}."))

    @contextmanager
    def change(self, what: str = "a change") -> Iterator[Draft]:
        """`what` names it for `undo`."""
        self.require_present()
        with self.store.change(self.name, what) as draft:
            if not draft.manifest.source:
                raise NotFoundError(f"Dataset '{self.name}' has been removed since it was opened.")
            yield draft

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

    def table(self, name: str) -> pl.DataFrame | None:
        """A stored table, without the seasons that this view hides."""
        table = self.snapshot.table(name)
        if table is not None and self.corrections and self.kind in ("events", "shots"):
            from scoutline.profiles.competitions import corrected

            table = corrected(table, self.corrections)
        if table is None or self.until is None or "season" not in table.columns:
            return table
        return table.filter(seasons.ended_by(table["season"], self.until))

    def attachment(self, name: str) -> bytes | None:
        """Something that the user added to the imported data, such as prices or a trained model."""
        self.check_declared([name])
        return self.snapshot.attachment(name)

    def key(self, name: str, arguments: Hashable = (), reads: Sequence[str] = ()) -> str:
        """The name in the cache of a result. The cache's folder stands for the imports and the code."""
        attachments = self.snapshot.manifest.attachments
        files = sorted(file for held, file in attachments.items() if held.startswith(tuple(reads)))
        return f"{name}-{digest(repr((self.until, arguments, files)).encode())}"

    def remember(
        self, what: Hashable, arguments: Hashable, build: Callable[[], T], most: int = _MOST_VARIANTS
    ) -> T:
        variants = self._remembered.setdefault(what, {})
        try:
            value: T = variants[arguments]
        except KeyError:
            value = variants[arguments] = build()
            for oldest in list(variants)[:-most]:
                variants.pop(oldest, None)
        return value

    @staticmethod
    @contextmanager
    def reading_only(attachments: Sequence[str]) -> Iterator[None]:
        token = _declared.set(tuple(attachments))
        try:
            yield
        finally:
            _declared.reset(token)

    @staticmethod
    def check_declared(attachments: Sequence[str]) -> None:
        for name in attachments:
            assert name.startswith(_declared.get()), f"A derived result reads '{name}' without declaring it."

    @cached_property
    def credit(self) -> str:
        return credit_for(self.source)

    @cached_property
    def hides_seasons(self) -> bool:
        return bool(self.until) and self.seasons != self.whole().seasons

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The ids of people who were merged into others, and the ids that they have now."""
        aliases = self.table("aliases")
        return {} if aliases is None else dict(aliases.select("alias", "player_id").iter_rows())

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

    @cached_property
    def competitions(self) -> pl.DataFrame:
        """Each with its country, tier, gender, age group and calendar."""

        def build() -> pl.DataFrame:
            from scoutline.profiles.competitions import competition_facts

            return competition_facts(self._whole_spells(*schema.SPELLS, "nation"), self.corrections)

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

    @property
    def corrections(self) -> dict[str, dict[str, Any]]:
        """What the user has said of competitions."""
        return self.snapshot.manifest.facts.get("competitions", {})  # type: ignore[no-any-return]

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

    @cached_property
    def match_table(self) -> pl.DataFrame:
        return self._stored_matches.select(schema.MATCHES.names())

    @cached_property
    def appearances(self) -> pl.DataFrame:
        return self.lines.select(schema.APPEARANCES.names())

    @cached_property
    def lines(self) -> pl.DataFrame:
        """One row a player and match: his minutes, position and counts."""
        from scoutline.profiles.events import season_lines
        from scoutline.profiles.lines import match_lines

        self.require("events")
        unrecorded = self.snapshot.manifest.facts["unrecorded"]
        return season_lines(
            self.per_part("lines", match_lines), self.match_table, self.player_table, unrecorded
        )

    def per_part(self, name: str, build: Callable[[MatchData], pl.DataFrame]) -> pl.DataFrame:
        """
        Run `build` on each stored batch of matches and join the results, which need a `match_id` column.
        They are cached by batch: memory stays flat, and a new match costs one small batch. So
        `build` sees the batch alone, and not the list of players, which later imports add to.
        """
        storage = self.snapshot.storage
        live = self._stored_matches.select("part", "match_id").partition_by("part", as_dict=True)
        parts = [part for part in self.snapshot.manifest.parts if (part,) in live]
        slow = sum(not storage.cache(part).has(name) for part in parts) > 1

        def built(part: str) -> pl.DataFrame:
            return build(self._part(part))

        return pl.concat(
            # A batch may hold matches that a later import replaced.
            storage.cache(part)
            .frame(name, partial(built, part))
            .filter(pl.col("match_id").is_in(live[part,]["match_id"].to_list()))
            for part in (progress.track(parts, "Going through the events", len(parts)) if slow else parts)
        )

    def events_of(self, match_ids: Sequence[str], player_ids: Sequence[str] | None = None) -> pl.DataFrame:
        """The events of some matches; with `player_ids`, only theirs."""
        manifest, storage = self.snapshot.manifest, self.snapshot.storage
        wanted = self._stored_matches.filter(pl.col("match_id").is_in(list(match_ids)))
        theirs = pl.lit(True) if player_ids is None else pl.col("player_id").is_in(list(player_ids))
        found = [
            storage.scan(manifest.parts[part]["events"])
            .filter(pl.col("match_id").is_in(ids), theirs)
            .collect()
            for part, ids in wanted.group_by("part", maintain_order=True).agg("match_id").iter_rows()
        ]
        return pl.concat([schema.EVENTS.to_frame(), *found])

    def actions_of(self, profiles: Sequence[dict[str, Any]]) -> list[pl.DataFrame]:
        """Each profile's own events."""
        played = self.cache.frame(
            self.key("played"), lambda: self.lines.select("player_id", "season", "match_id")
        )
        matches = [
            played.filter(player_id=p["player_id"], season=p["season"])["match_id"].to_list()
            for p in profiles
        ]
        events = self.events_of(
            [match for his in matches for match in his], [p["player_id"] for p in profiles]
        )
        return [
            events.filter(pl.col("match_id").is_in(his), player_id=profile["player_id"])
            for profile, his in zip(profiles, matches, strict=True)
        ]

    @cached_property
    def _stored_matches(self) -> pl.DataFrame:
        stored = self.table("matches")
        return schema.MATCHES.to_frame() if stored is None else stored

    @cached_property
    def player_table(self) -> pl.DataFrame:
        stored = self.table("players")
        players = schema.PLAYERS.to_frame() if stored is None else stored
        return players.with_columns(pl.coalesce("player", "full_name"))

    def _part(self, part: str) -> MatchData:
        stored = self.snapshot.manifest.parts[part]
        return MatchData(
            players=schema.PLAYERS.to_frame(),
            warnings=(),
            **{t: self.snapshot.storage.get_frame(f) for t, f in stored.items()},
        )

    def _with_measures(self, profiles: pl.DataFrame) -> pl.DataFrame:
        if (content := self.snapshot.attachment(f"{MEASURES}.parquet")) is None:
            return profiles
        from scoutline.market.measures import with_measures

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
        from scoutline.data.importing.tables_build import build_spells
        from scoutline.profiles.competitions import club_ids, competition_facts
        from scoutline.profiles.shots import shot_spells

        if self.kind == "events":
            spells = event_spells(self.lines, self.player_table)
        elif self.kind == "shots":
            spells = shot_spells(self._shots_table("shots"), self.corrections)
        else:
            return build_spells(self.snapshot, self.until)
        return spells.with_columns(club_ids(spells, competition_facts(spells, self.corrections)))

    def _shots_table(self, name: str) -> pl.DataFrame:
        table = self.table(name)
        assert table is not None
        return table
