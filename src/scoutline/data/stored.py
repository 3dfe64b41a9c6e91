"""The stored tables of one dataset, as they were when it was opened."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from importlib import import_module
from typing import Any

import polars as pl

from scoutline.data.credits import credit_for
from scoutline.domain import progress, schema, seasons
from scoutline.domain.errors import NotFoundError, UnsupportedError
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed
from scoutline.profiles.percentiles import regular_minutes_by_season
from scoutline.store.datasets import DatasetStore, Draft, Snapshot

_KIND_NAMES = {"tables": "season tables", "attributes": "game ratings", "shots": "shots only"}


class DatasetView:
    def __init__(self, store: DatasetStore, name: str, snapshot: Snapshot | None = None) -> None:
        self.store = store
        self.name = name
        self._open(snapshot)

    def _open(self, snapshot: Snapshot | None = None) -> None:
        self.snapshot = snapshot or self.store.open(self.name)
        manifest = self.snapshot.manifest
        self.kind, self.source = manifest.kind, manifest.source
        self.made_up = self.source == "simulated"
        self.credit = credit_for(self.source)
        self.cache = self.snapshot.storage.cache(manifest.revision())

    @contextmanager
    def change(self) -> Iterator[Draft]:
        """Change the dataset. Afterwards this object shows the new state."""
        with self.store.change(self.name) as draft:
            if not draft.manifest.source:
                raise NotFoundError(f"Dataset '{self.name}' has been removed since it was opened.")
            yield draft
        self.__dict__ = {"store": self.store, "name": self.name}
        self._open()

    def require_events(self, what: str) -> None:
        if self.kind != "events":
            raise UnsupportedError(
                f"{what} needs match events, and dataset '{self.name}' holds {_KIND_NAMES[self.kind]}. "
                "Import Wyscout, StatsBomb or Opta events to unlock it."
            )

    @cached_property
    def imported_profiles(self) -> pl.DataFrame:
        return self.cache.frame("profiles", self._build_profiles)

    @cached_property
    def catalogue(self) -> Catalogue:
        """Every metric that this dataset could have: ours, and those of its own tables."""
        own: list[dict[str, Any]] = self.snapshot.manifest.facts.get("metrics", [])
        return Catalogue([*METRICS, *(Metric(**fields) for fields in own)])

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

        self.require_events("This")
        unrecorded = self.snapshot.manifest.facts["unrecorded"]
        return season_lines(self.per_part("lines", match_lines), self.match_table, self._players, unrecorded)

    def per_part(self, name: str, build: Callable[[MatchData], pl.DataFrame]) -> pl.DataFrame:
        """
        Run `build` on each stored batch of matches and join the results, which need a `match_id` column.
        They are cached by batch: memory stays flat, and a new match costs one small batch.
        """
        storage, parts = self.snapshot.storage, list(self.snapshot.manifest.parts)
        slow = sum(not storage.cache(part).has(name) for part in parts) > 1
        live = self._stored_matches.select("part", "match_id").partition_by("part", as_dict=True)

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
        played = self.cache.frame("played", lambda: self.lines.select("player_id", "season", "match_id"))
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
        stored = self.snapshot.table("matches")
        return schema.MATCHES.to_frame() if stored is None else stored

    @cached_property
    def _players(self) -> pl.DataFrame:
        stored = self.snapshot.table("players")
        players = schema.PLAYERS.to_frame() if stored is None else stored
        return players.with_columns(pl.coalesce("player", "full_name"))

    def _part(self, part: str) -> MatchData:
        stored = self.snapshot.manifest.parts[part]
        return MatchData(
            players=self._players,
            warnings=(),
            **{t: self.snapshot.storage.get_frame(f) for t, f in stored.items()},
        )

    def _build_profiles(self) -> pl.DataFrame:
        if self.kind == "events":
            from scoutline.profiles.events import event_profiles

            return event_profiles(self.lines, self._players)
        importer = import_module(f"scoutline.data.importing.{'shots' if self.kind == 'shots' else 'tables'}")
        profiles: pl.DataFrame = importer.profiles(self.snapshot)
        return profiles
